// Package stale tells a developer that the program was built from stale output.
//
// go build does not generate, so after an edit of guard.go the old body of Guard.Patrol would
// run without a word. To catch that, guard_coro.go gives the fingerprint of each task as the
// package is initialized. If guard.go lies where it lay for the compiler, and has no
// declaration with that fingerprint, the output is stale.
//
// When in doubt the package is silent: under -trimpath, on a machine without the source, and if
// the source was saved after the program was built. A program that was stripped for shipping
// prints nothing either. All its work is over before main begins.
package stale

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/abi/fingerprint"
)

// Packages are initialized one at a time, so these need no lock.
var (
	// output is the generated file that is being initialized, or "" if its place is unknown.
	output string
	// reported is the output that the latest message is about.
	reported string
	// sums has the fingerprints of the source file that was read last, or nil if it cannot be judged.
	sums map[uint32]bool

	sources, messages []string
)

// Messages returns what Check has found, also in a stripped program.
func Messages() []string { return messages }

// Sources returns the paths of the files that Check has looked for.
func Sources() []string { return sources }

// Check prints a message, once for each output, if the named file beside it has no declaration
// with the given sum. Caller is the file from which generated code calls. Below a line directive
// that is a bare name on Go 1.26, but an output's first call comes before any directive.
func Check(caller, task, source string, sum uint32) {
	if filepath.IsAbs(caller) {
		output = filepath.FromSlash(caller)
	} else if strings.Contains(caller, "/") {
		output = ""
	}
	if output == "" || output == reported {
		return
	}
	if path := filepath.Join(filepath.Dir(output), source); len(sources) == 0 || path != sources[len(sources)-1] {
		sums, sources = readSums(path), append(sources, path)
	}
	if sums == nil || sums[sum] {
		return
	}
	message := fmt.Sprintf("%s is stale: %s has changed in %s since it was generated\n\tfix: run go generate, or go tool corogen, in %s",
		output, task, source, filepath.Dir(output))
	messages, reported = append(messages, message), output
	if !isStripped() {
		fmt.Fprintln(os.Stderr, "corogen:", message)
	}
}

// isStripped reports whether the program was linked with an explicit -s, as one is for shipping.
// go run and go test also strip, but do not record a flag.
func isStripped() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-ldflags" && slices.Contains(strings.Fields(s.Value), "-s")
	})
}

func readSums(path string) map[uint32]bool {
	text, err := os.ReadFile(path)
	if err != nil || isNewerThanProgram(path) {
		return nil
	}
	sums := map[uint32]bool{}
	for _, d := range fingerprint.Of(text) {
		sums[d.Sum] = true
	}
	return sums
}

// isNewerThanProgram reports whether the file may not be the one that the program was built from.
func isNewerThanProgram(path string) bool {
	program, err := os.Executable()
	// go run may take an old program from a directory of its cache, but only one of the same source.
	if err != nil || strings.HasSuffix(filepath.Dir(program), "-d") {
		return false
	}
	built, programErr := os.Stat(program)
	saved, err := os.Stat(path)
	return programErr == nil && err == nil && saved.ModTime().After(built.ModTime())
}
