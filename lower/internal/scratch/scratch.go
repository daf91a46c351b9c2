// Package scratch gives tests a throwaway module that depends on this checkout,
// and runs corogen and the go command in it as a user would.
package scratch

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// ModulePath is the path of every scratch module.
const ModulePath = "example"

// FiberTag is the build flag that runs every task's source on a fiber.
const FiberTag = "-tags=corofibers"

// Root returns the directory of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// A Module is a directory with a go.mod, removed when its test ends.
type Module struct {
	Dir     string
	t       testing.TB
	corogen string
}

// New builds corogen and returns an empty module.
func New(t testing.TB) *Module {
	t.Helper()
	observeSources(t)
	checkout := &Module{Dir: Root(), t: t, corogen: filepath.Join(t.TempDir(), "corogen.exe")}
	checkout.Go("build", "-o", checkout.corogen, "./cmd/corogen").Must(t)
	return checkout.Fresh(t)
}

// Existing returns the module in dir, for the go command alone. It outlives the test.
func Existing(t testing.TB, dir string) *Module {
	t.Helper()
	observeSources(t)
	return &Module{Dir: dir, t: t}
}

// observeSources makes the test cache depend on the tool and the runtime, which
// the tests run but do not import.
func observeSources(t testing.TB) {
	for _, dir := range []string{"cmd", "lower", "runtime"} {
		err := filepath.WalkDir(filepath.Join(Root(), dir), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Fresh returns another empty module, for test t, without building corogen again.
func (m *Module) Fresh(t testing.TB) *Module {
	t.Helper()
	fresh := &Module{Dir: t.TempDir(), t: t, corogen: m.corogen}
	fresh.SetGoVersion("1.26.0")
	return fresh
}

// SetGoVersion writes go.mod with the given go line.
func (m *Module) SetGoVersion(version string) {
	m.t.Helper()
	m.Write("go.mod", fmt.Sprintf(`module %s

go %s

require github.com/corogen/corogen v0.0.0

replace github.com/corogen/corogen => %q
`, ModulePath, version, Root()))
}

// Path returns the absolute form of a slash-separated name in the module.
func (m *Module) Path(name string) string { return filepath.Join(m.Dir, filepath.FromSlash(name)) }

// Write creates or replaces a file.
func (m *Module) Write(name, text string) {
	m.t.Helper()
	WriteTree(m.t, m.Dir, Tree{name: text})
}

// Corogen runs corogen in the module's root.
func (m *Module) Corogen(args ...string) Result { return m.Run(m.t.Context(), m.corogen, args...) }

// Go runs the go command in the module's root.
func (m *Module) Go(args ...string) Result { return m.Run(m.t.Context(), "go", args...) }

// Build links the main packages that args name into the directory bin. It leaves
// out debugging information, which is half the cost.
func (m *Module) Build(bin string, args ...string) Result {
	flags := []string{"build", "-buildvcs=false", "-gcflags=-dwarf=false", "-ldflags=-s -w", "-o", m.Path(bin) + string(filepath.Separator)}
	return m.Go(append(flags, args...)...)
}

// BuildOnce links the module's own package, and then removes that from the build cache. A fuzzer's
// takes some 50 MB and is never needed again, so a long run would leave gigabytes there.
func (m *Module) BuildOnce(binary string, flags ...string) Result {
	// Without inlining it compiles in half the time. The fuzzers avoid what inlining could change.
	flags = slices.Concat(flags, []string{"-buildvcs=false", "-gcflags=-l -dwarf=false", "-ldflags=-s -w"})
	result := m.Go(slices.Concat([]string{"build", "-o", binary}, flags)...)
	if result.Status == 0 {
		// With any other flags, even the linker's, go list would compile it again.
		listed := m.Go(slices.Concat([]string{"list", "-export", "-f={{.Export}}"}, flags)...).Must(m.t)
		os.Remove(strings.TrimSpace(listed.Stdout))
	}
	return result
}

// Run runs a program in the module's root. File names in its output are relative to that root.
func (m *Module) Run(ctx context.Context, program string, args ...string) Result {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = m.Dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOGC=800") // a quarter off the time to compile
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Exited()) {
		fmt.Fprintln(&stderr, err)
	}
	relative := strings.NewReplacer(m.Dir+string(os.PathSeparator), "")
	return Result{
		Command: filepath.Base(program) + " " + strings.Join(args, " "),
		Stdout:  relative.Replace(stdout.String()),
		Stderr:  relative.Replace(stderr.String()),
		Status:  cmd.ProcessState.ExitCode(),
	}
}

// A Result is what a command did.
type Result struct {
	Command        string
	Stdout, Stderr string
	Status         int // -1 if it did not start or was killed
}

// Output returns all that the command printed.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Must ends the test unless the command succeeded.
func (r Result) Must(t testing.TB) Result {
	t.Helper()
	if r.Status != 0 {
		t.Fatalf("%s: exit status %d\n%s", r.Command, r.Status, r.Output())
	}
	return r
}
