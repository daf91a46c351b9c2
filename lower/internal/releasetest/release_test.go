package releasetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/corogen/corogen/lower/internal/scratch"
)

// checksums has the sum of each release's files.
var checksums = map[string]string{
	"5873318": "a70f6ff8666495261197268bf555ccaf3057dbb74f75ea2e73a8498ded9b220c",
}

// eachRelease runs test on the directory and the files of each release.
func eachRelease(t *testing.T, test func(t *testing.T, dir string, files scratch.Tree)) {
	t.Parallel()
	for release := range checksums {
		t.Run(release, func(t *testing.T) {
			dir := filepath.Join(scratch.Root(), "testdata", "released", release)
			files := scratch.ReadTree(t, dir)
			for name, text := range files {
				files[name] = strings.ReplaceAll(text, "\r\n", "\n") // as git may check them out
			}
			test(t, dir, files)
		})
	}
}

func TestFilesAreUnchanged(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string, files scratch.Tree) {
		hash := sha256.New()
		for _, name := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(hash, "%q %q\n", name, files[name])
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)); got != checksums[filepath.Base(dir)] {
			t.Errorf("the files in %s have changed, and sum to %s; restore them from git", dir, got)
		}
	})
}

// TestProgramsRun links each release's programs as one binary, whose argument chooses among them.
func TestProgramsRun(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string, files scratch.Tree) {
		module := scratch.Existing(t, dir)
		for build, tags := range map[string]string{"lowered": "-tags=", "fibers": scratch.FiberTag} {
			binary := filepath.Join(t.TempDir(), "corpus.exe")
			module.Go("build", tags, "-buildvcs=false", "-gcflags=example/...=-dwarf=false", "-ldflags=-s -w", "-o", binary, ".").Must(t)
			for _, program := range programs(t, dir) {
				want, ok := files[program+"/want-"+build+".txt"]
				if !ok {
					want = files[program+"/want.txt"]
				}
				t.Run(build+"/"+program, func(t *testing.T) {
					ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
					defer cancel()
					if got := module.Run(ctx, binary, program).Must(t).Output(); got != want {
						t.Error(udiff.Unified("released", "today", want, got))
					}
				})
			}
		}
	})
}

func programs(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "api" {
			names = append(names, entry.Name())
		}
	}
	return names
}
