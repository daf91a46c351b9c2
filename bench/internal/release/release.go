// Package release builds today's workloads with the released compiler and runtime.
package release

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/corogen/corogen/bench/internal/scene"
)

// Commit is the release.
const Commit = "5873318"

// ErrMissing means that the release cannot be had, as in a shallow clone.
var ErrMissing = errors.New("git does not have commit " + Commit)

// Checkout makes in dir the release's source, with today's workloads lowered by the
// release's compiler. It returns the module in which package peer builds.
func Checkout(dir string) (module string, err error) {
	top, err := exec.Command("git", "rev-parse", "--show-toplevel").Output()
	if err != nil {
		return "", ErrMissing
	}
	repository := strings.TrimSpace(string(top))
	archive, err := exec.Command("git", "-C", repository, "archive", "--format=zip", "-0", Commit,
		"go.mod", "go.sum", "cmd", "lower", "runtime", "bench/go.mod", "bench/go.sum").Output()
	if err != nil {
		return "", ErrMissing
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, files)); err != nil {
		return "", err
	}

	module = filepath.Join(dir, "bench")
	today := func(name string) fs.FS { return os.DirFS(filepath.Join(repository, "bench", "internal", name)) }
	for name, source := range map[string]fs.FS{
		"scene": scene.ReleasedSource, "peer": today("peer"), "remote": today("remote"), "stopwatch": today("stopwatch"),
	} {
		if err := os.CopyFS(filepath.Join(module, "internal", name), source); err != nil {
			return "", err
		}
	}
	// With -trimpath the build cache serves whatever dir is.
	generate := exec.Command("go", "tool", "corogen", "./internal/scene")
	generate.Dir, generate.Env = module, append(os.Environ(), "GOWORK=off", "GOFLAGS=-trimpath -buildvcs=false")
	if out, err := generate.CombinedOutput(); err != nil {
		return "", fmt.Errorf("the release's corogen: %w\n%s", err, out)
	}
	return module, nil
}
