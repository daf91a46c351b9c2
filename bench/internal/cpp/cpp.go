// Package cpp builds the C++ form of the workloads.
package cpp

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed src
var source embed.FS

// flags are the compiler's. The last two make its arithmetic Go's: no fused
// multiply-add, and no errno from sqrt.
var flags = []string{"-std=c++20", "-O2", "-ffp-contract=off", "-fno-math-errno"}

// Build compiles the workloads as a program for package remote, and leaves their source
// beside it. Without g++ its error is exec.ErrNotFound.
func Build(program string) error {
	dir := program + ".source"
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, source)); err != nil {
		return err
	}
	cmd := exec.Command("g++", append(flags, "-o", program, filepath.Join(dir, "src", "peers.cpp"))...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("g++: %w\n%s", err, out)
	}
	return nil
}
