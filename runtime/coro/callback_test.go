//go:build cgo && unix

package coro_test

import (
	"os/exec"
	"testing"
)

// A test file cannot use cgo, so this is a program of its own.
func TestSameThreadInCallbacksAndUnderNestedLocks(t *testing.T) {
	out, err := exec.Command("go", "run", "./testdata/callback").CombinedOutput()
	if err != nil || string(out) != "done\n" {
		t.Errorf("%v\n%s", err, out)
	}
}
