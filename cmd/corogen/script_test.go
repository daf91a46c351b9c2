package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "record what the scripts compare against")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"corogen": main}) }

// TestScripts runs testdata/script. Each script starts in a module named game
// that takes corogen from this checkout, which is $ROOT.
func TestScripts(t *testing.T) {
	root := checkout(t)
	// The scripts compile the runtime, on which the test cache must therefore depend.
	if err := filepath.WalkDir(filepath.Join(root, "runtime"), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	goEnv := readGoEnv(t, "GOCACHE", "GOMODCACHE", "GOPROXY", "GOHOSTOS", "GOHOSTARCH", "CGO_ENABLED")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(root, "testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       *update,
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(goEnv["GOMODCACHE"]), "/")+"/cache/download,"+goEnv["GOPROXY"])
			env.Setenv("GOSUMDB", "off")
			env.Setenv("GOGC", "400") // a quarter off the time to compile
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("GOPATH", filepath.Join(env.WorkDir, ".gopath"))
			env.Setenv("ROOT", root)
			env.Setenv("PATROL", filepath.Join(root, "testdata", "script", "patrol"))
			env.Values[snapshotKey{}] = new(snapshot)
			return writeModule(env.WorkDir, "game", root)
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "cgo":
				return goEnv["CGO_ENABLED"] == "1", nil
			case "root":
				return os.Geteuid() == 0, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module":       scriptModule,
			"status":       scriptStatus,
			"replace":      scriptReplace,
			"shift-copies": scriptShiftCopies,
			"snapshot":     scriptSnapshot,
			"unchanged":    scriptUnchanged,
			"eventually":   scriptEventually,
			"markers":      scriptMarkers,
			"sizeof":       scriptSizeof,
			"export":       scriptExport,
		},
	})
}

func checkout(tb testing.TB) string {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		tb.Fatal(err)
	}
	return root
}

func readGoEnv(t *testing.T, names ...string) (values map[string]string) {
	out, err := exec.Command("go", append([]string{"env", "-json"}, names...)...).Output()
	if err == nil {
		err = json.Unmarshal(out, &values)
	}
	if err != nil {
		t.Fatalf("go env: %v", err)
	}
	return values
}

func writeModule(dir, path, root string) error {
	const format = "module %s\n\ngo 1.26.0\n\nrequire github.com/corogen/corogen v0.0.0\n\nreplace github.com/corogen/corogen => %q\n"
	return os.WriteFile(filepath.Join(dir, "go.mod"), fmt.Appendf(nil, format, path, root), 0o666)
}

// module PATH writes a go.mod that takes corogen from the checkout.
func scriptModule(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(writeModule(ts.MkAbs("."), args[0], ts.Getenv("ROOT")))
}

// status N PROGRAM ARG... runs a program that must exit with status N.
func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// shift-copies FILE N writes N copies of a Go file, each a line further down than the last and with its number for COPY.
func scriptShiftCopies(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	for n := 1; n <= count; n++ {
		text := strings.Repeat("\n", n) + strings.ReplaceAll(ts.ReadFile(args[0]), "COPY", strconv.Itoa(n))
		ts.Check(os.WriteFile(ts.MkAbs(fmt.Sprintf("copy%d_%s", n, args[0])), []byte(text), 0o666))
	}
}

// replace FILE OLD NEW replaces every OLD. Both may have Go's escapes.
func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(text string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}

type (
	snapshotKey struct{}
	snapshot    map[string]string // each file's time and content
)

func takeSnapshot(ts *testscript.TestScript) snapshot {
	files := make(snapshot)
	ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			if strings.HasPrefix(entry.Name(), ".") {
				return filepath.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			files[path] = info.ModTime().String() + ts.ReadFile(path)
		}
		return err
	}))
	return files
}

// snapshot remembers the files below the current directory.
func scriptSnapshot(ts *testscript.TestScript, _ bool, _ []string) {
	*ts.Value(snapshotKey{}).(*snapshot) = takeSnapshot(ts)
}

// unchanged requires that no file was added, removed or touched since the snapshot.
func scriptUnchanged(ts *testscript.TestScript, _ bool, _ []string) {
	if !maps.Equal(*ts.Value(snapshotKey{}).(*snapshot), takeSnapshot(ts)) {
		ts.Fatalf("files have changed since the snapshot")
	}
}

// eventually REGEXP FILE waits until the file matches.
func scriptEventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		text, _ := os.ReadFile(ts.MkAbs(args[1]))
		if pattern.Match(text) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("%s never matched %s:\n%s", args[1], pattern, text)
		}
	}
}

// markers LOG FILE... requires one warning in the log for each line that ends in "// warned", and no other.
func scriptMarkers(ts *testscript.TestScript, _ bool, args []string) {
	log, marked := ts.ReadFile(args[0]), 0
	for _, name := range args[1:] {
		for i, line := range strings.Split(ts.ReadFile(name), "\n") {
			if strings.HasSuffix(line, "// warned") {
				marked++
				if !regexp.MustCompile(fmt.Sprintf(`%s:%d:\d+: warning: .*\n\tfix: `, filepath.Base(name), i+1)).MatchString(log) {
					ts.Fatalf("%s:%d has no warning:\n%s", name, i+1, log)
				}
			}
		}
	}
	if warnings := strings.Count(log, ": warning: "); warnings != marked {
		ts.Fatalf("%d warnings for %d marked lines:\n%s", warnings, marked, log)
	}
}

// sizeof PACKAGE FILE turns the last output of frames -json into a Go file that
// compiles only if unsafe.Sizeof agrees with it.
func scriptSizeof(ts *testscript.TestScript, _ bool, args []string) {
	var frames []struct {
		Type string
		Size int
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &frames))
	text := fmt.Appendf(nil, "package %s\n\nimport \"unsafe\"\n\n", args[0])
	for _, frame := range frames {
		text = fmt.Appendf(text, "var _ [%d]byte = [unsafe.Sizeof(%s{})]byte{}\n", frame.Size, frame.Type)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), text, 0o666))
}

// export DIR copies what it takes to build corogen from the checkout.
func scriptExport(ts *testscript.TestScript, _ bool, args []string) {
	root, dir := ts.Getenv("ROOT"), ts.MkAbs(args[0])
	for _, name := range []string{"cmd", "lower", "runtime"} {
		ts.Check(os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, name))))
	}
	for _, name := range []string{"go.mod", "go.sum", "LICENSE"} {
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(ts.ReadFile(filepath.Join(root, name))), 0o666))
	}
}
