package goldentest

import (
	"context"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/corogen/corogen/lower/internal/scratch"
)

// builds maps the directory of each build's binaries to its flag.
var builds = map[string]string{"lowered": "-tags=", "fibers": scratch.FiberTag}

func TestPrograms(t *testing.T) {
	t.Parallel()
	cases, base := readCases(t, "programs"), scratch.New(t)
	byVersion := map[string]map[string]scratch.Tree{}
	for name, source := range cases {
		version := goVersion(source)
		if byVersion[version] == nil {
			byVersion[version] = map[string]scratch.Tree{}
		}
		byVersion[version][name] = source
	}
	for _, version := range sortedKeys(byVersion) {
		t.Run("go"+version, func(t *testing.T) {
			t.Parallel()
			testPrograms(t, byVersion[version], func() *scratch.Module { return moduleFor(t, base, version) })
		})
	}
}

// testPrograms puts all programs in one module, so that each tool runs once.
func testPrograms(t *testing.T, cases map[string]scratch.Tree, newModule func() *scratch.Module) {
	module := newModule()
	var tested []string
	for name, source := range cases {
		scratch.WriteTree(t, module.Path(name), source)
		if slices.ContainsFunc(sortedKeys(source), func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
			tested = append(tested, name)
		}
	}
	notes := parseDiagnostics(module.Corogen("./...").Must(t).Stderr)
	output := scratch.ReadTree(t, module.Dir)
	frames := readFrames(t, module)
	builds := maps.Clone(builds)
	if testing.Short() && !*update {
		delete(builds, "fibers") // linking is most of this test's time
	}
	for dir, tags := range builds {
		module.Build("_bin/"+dir, tags, "./...").Must(t)
	}
	findings := lint(t, newModule(), output)
	fromWindows := generateFromWindowsText(t, newModule(), cases)

	for _, name := range sortedKeys(cases) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, golden := cases[name], scratch.Tree{"frames.txt": frames.table(name)}
			for dir, tags := range builds {
				ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
				defer cancel()
				result := module.Run(ctx, module.Path("_bin/"+dir+"/"+name))
				compare(t, "the output of the "+dir+" build", source["want.txt"], result.Must(t).Output())
				if slices.Contains(tested, name) {
					module.Go("test", tags, "-vet=off", "-ldflags=-s -w", "./"+name+"/...").Must(t)
				}
			}
			if want, ok := source["want-other.txt"]; ok {
				for _, tags := range builds {
					compare(t, "the output with "+tags+",other", want, module.Go("run", tags+",other", "-ldflags=-s -w", "./"+name).Must(t).Output())
				}
			}
			for path, text := range output {
				file, ours := strings.CutPrefix(path, name+"/")
				if !ours {
					continue
				}
				if original, ok := source[file]; ok {
					compare(t, "the source file "+file, original, text)
					continue
				}
				formatted, _ := format.Source([]byte(text)) // it compiled, so it parses
				compare(t, "gofmt's "+file, text, string(formatted))
				compare(t, file+" from source with a BOM and CRLF", text, fromWindows[path])
				golden[file+".golden"] = text // the suffix hides it from the go command
			}
			for _, finding := range within(name, findings) {
				t.Errorf("in generated code only: %s", finding.text)
			}
			for kind, marker := range map[string]string{": note: ": "// fiber", ": warning: ": "// warned"} {
				ofKind := slices.DeleteFunc(within(name, notes), func(d diagnostic) bool { return !strings.Contains(d.text, kind) })
				checkMarkedLines(t, name, source, marker, ofKind)
			}
			checkFixes(t, within(name, notes))
			for _, note := range within(name, notes) {
				golden["notes.txt"] += note.text
			}
			checkGolden(t, name, golden)
		})
	}
}

func within(dir string, diagnostics []diagnostic) []diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d diagnostic) bool { return !strings.HasPrefix(d.file, dir+"/") })
}

// generateFromWindowsText returns the module's files after corogen ran on the
// cases as some Windows editors would save them.
func generateFromWindowsText(t *testing.T, module *scratch.Module, cases map[string]scratch.Tree) scratch.Tree {
	for name, source := range cases {
		for file, text := range source {
			module.Write(name+"/"+file, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
		}
	}
	module.Corogen("./...").Must(t)
	return scratch.ReadTree(t, module.Dir)
}

type frameReport []struct {
	Package, Task string
	Size          int
	Fiber         bool
	Fields        []struct {
		Name, Type string
		Size       int
	}
}

func readFrames(t *testing.T, module *scratch.Module) (frames frameReport) {
	report := module.Corogen("frames", "-json", "-arch", "amd64", "./...").Must(t).Stdout
	if err := json.Unmarshal([]byte(report), &frames); err != nil {
		t.Fatal(err)
	}
	return frames
}

// table lists the size and fields of each frame of one program.
func (frames frameReport) table(program string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, frame := range frames {
		subPackage, ours := strings.CutPrefix(frame.Package+"/", scratch.ModulePath+"/"+program+"/")
		switch {
		case !ours:
		case frame.Fiber:
			fmt.Fprintf(w, "%s%s: fiber\n", subPackage, frame.Task)
		default:
			fmt.Fprintf(w, "%s%s: %d bytes\n", subPackage, frame.Task, frame.Size)
			for _, field := range frame.Fields {
				fmt.Fprintf(w, "\t%s\t%s\t%d\n", field.Name, field.Type, field.Size)
			}
		}
	}
	w.Flush()
	return text.String()
}
