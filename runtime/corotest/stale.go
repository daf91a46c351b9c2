package corotest

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/corogen/corogen/runtime/internal/stale"
)

// CheckGenerated fails the test, with a diff, if corogen's output for the package
// under test is stale, missing or orphaned:
//
//	func TestGenerated(t *testing.T) { corotest.CheckGenerated(t) }
//
// It runs "corogen check" with the tool that go.mod names, or else the one on PATH.
func CheckGenerated(t testing.TB) {
	t.Helper()
	check(t)
}

// CheckGeneratedStrict is [CheckGenerated] with -strict: it also fails on code that would run on a fiber.
func CheckGeneratedStrict(t testing.TB) {
	t.Helper()
	check(t, "-strict")
}

var lookAtSources = sync.OnceFunc(func() {
	for _, path := range stale.Sources() {
		_, _ = os.Stat(path) // go test records the path, whatever the result
	}
})

// checkStamps fails the test if the program was built from stale output.
func checkStamps(t testing.TB) {
	t.Helper()
	// The linker drops a task's own function, so an edit of it leaves the test's binary as it was, and
	// go test would reuse the last result. It does not if a file that a test has looked at has changed.
	lookAtSources()
	for _, message := range stale.Messages() {
		t.Errorf("corotest: %s", message)
	}
}

func check(t testing.TB, flags ...string) {
	t.Helper()
	// go test reuses a result until a file that the test has read changes, and
	// cannot see what a child process reads.
	if _, err := os.ReadDir("."); err != nil {
		t.Errorf("corotest: %v", err)
	}
	command := append([]string{"go", "tool", "corogen", "check"}, flags...)
	if _, err := exec.LookPath("corogen"); err == nil && exec.CommandContext(t.Context(), "go", "tool", "-n", "corogen").Run() != nil {
		command = command[2:]
	}
	if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", strings.Join(command, " "), err, out)
	}
}
