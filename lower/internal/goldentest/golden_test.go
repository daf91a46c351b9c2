package goldentest

import (
	"cmp"
	"flag"
	"fmt"
	"go/build"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/corogen/corogen/lower/internal/scratch"
)

var (
	update = flag.Bool("update", false, "record golden/ from the cases that pass")
	only   = flag.String("cases", "", "run only the cases whose names match this expression")
)

// readCases returns the directories of testdata/kind, by name.
func readCases(t *testing.T, kind string) map[string]scratch.Tree {
	dir := filepath.Join(scratch.Root(), "testdata", kind)
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	selected, cases := regexp.MustCompile(*only), map[string]scratch.Tree{}
	for _, entry := range entries {
		if selected.MatchString(entry.Name()) {
			cases[entry.Name()] = scratch.ReadTree(t, filepath.Join(dir, entry.Name()))
		}
	}
	if len(cases) == 0 {
		t.Skip("no case is selected")
	}
	return cases
}

// goVersion returns the go line that a case needs.
func goVersion(source scratch.Tree) string {
	return cmp.Or(strings.TrimSpace(source["goversion"]), "1.26.0")
}

// moduleFor returns an empty module with the given go line, or skips t if the toolchain is older.
func moduleFor(t *testing.T, base *scratch.Module, goLine string) *scratch.Module {
	if !slices.Contains(build.Default.ReleaseTags, version.Lang("go"+goLine)) {
		t.Skipf("it needs Go %s", goLine)
	}
	module := base.Fresh(t)
	module.SetGoVersion(goLine)
	return module
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func compare(t *testing.T, what, want, got string) {
	t.Helper()
	if got != want {
		t.Errorf("%s differs:\n%s", what, udiff.Unified("want", "got", want, got))
	}
}

// checkGolden compares got with golden/name. It comes last in a test, so that
// nothing is recorded from a case that failed.
func checkGolden(t *testing.T, name string, got scratch.Tree) {
	t.Helper()
	if t.Failed() {
		return
	}
	dir := filepath.Join(scratch.Root(), "golden", filepath.FromSlash(name))
	if *update {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
		scratch.WriteTree(t, dir, got)
		return
	}
	want := scratch.ReadTree(t, dir)
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, file := range sortedKeys(both) {
		compare(t, "golden/"+name+"/"+file+" (make golden records it)", want[file], got[file])
	}
}

func TestEveryGoldenHasItsCase(t *testing.T) {
	for golden, testdata := range map[string]string{"golden": "testdata/programs", "golden/refusals": "testdata/refusals", "golden/ir": "testdata/programs"} {
		entries, err := os.ReadDir(filepath.Join(scratch.Root(), golden))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if _, err := os.Stat(filepath.Join(scratch.Root(), testdata, entry.Name())); err != nil && entry.Name() != "refusals" && entry.Name() != "ir" {
				t.Errorf("%s/%s is left over: %v", golden, entry.Name(), err)
			}
		}
	}
}

// A diagnostic is one message of a tool, with its indented continuation lines.
type diagnostic struct{ file, line, text string }

var diagnosticPattern = regexp.MustCompile(`(?m)^(?:\./)?([^\s:]+\.go):(\d+):\d+: .*\n(?:\t.*\n)*`)

func parseDiagnostics(output string) []diagnostic {
	var all []diagnostic
	for _, match := range diagnosticPattern.FindAllStringSubmatch(output, -1) {
		all = append(all, diagnostic{file: filepath.ToSlash(match[1]), line: match[2], text: match[0]})
	}
	return all
}

// checkMarkedLines checks that the diagnostics are on exactly those lines of the source
// in dir that end in marker. A directive, which can bear no marker, counts as the code below it.
func checkMarkedLines(t *testing.T, dir string, source scratch.Tree, marker string, diagnostics []diagnostic) {
	t.Helper()
	markOf, silent := map[string]string{}, map[string]bool{}
	for name, text := range source {
		mark := ""
		for i, line := range slices.Backward(strings.Split(text, "\n")) {
			position := fmt.Sprintf("%s/%s:%d", dir, name, i+1)
			if strings.HasSuffix(line, marker) {
				mark, silent[position] = position, true
			} else if line != "" && !strings.Contains(line, "coro:") {
				mark = ""
			}
			markOf[position] = mark
		}
	}
	for _, d := range diagnostics {
		mark := markOf[d.file+":"+d.line]
		if mark == "" {
			t.Errorf("on a line without %q:\n%s", marker, d.text)
		}
		delete(silent, mark)
	}
	for _, position := range sortedKeys(silent) {
		t.Errorf("%s has %q, but corogen says nothing there", position, marker)
	}
}

func checkFixes(t *testing.T, diagnostics []diagnostic) {
	t.Helper()
	for _, d := range diagnostics {
		if !strings.Contains(d.text, "\n\tfix: ") {
			t.Errorf("no fix is offered:\n%s", d.text)
		}
	}
}
