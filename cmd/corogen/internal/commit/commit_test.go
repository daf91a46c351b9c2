package commit

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/lower"
)

func TestApply(t *testing.T) {
	before := map[string]string{"stale.go": "old", "orphan.go": "orphan"}
	tests := []struct {
		name, last string
		want       map[string]string
		fails      bool
	}{
		{"all changes are made", "z.go", map[string]string{"stale.go": "new", "missing.go": "new", "z.go": "new"}, false},
		{"a file cannot be staged", "gone/z.go", before, true},
		{"a file cannot be moved in", "occupied", before, true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.MkdirAll(filepath.Join("occupied", "child"), 0o777))
			for name, text := range before {
				must(t, os.WriteFile(name, []byte(text), 0o666))
			}
			err := Apply([]lower.Change{
				{Path: "missing.go", New: []byte("new")},
				{Path: "orphan.go", Old: []byte("orphan")},
				{Path: "stale.go", Old: []byte("old"), New: []byte("new")},
				{Path: test.last, New: []byte("new")},
			})
			if !test.fails {
				must(t, err)
			} else if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+test.last+": ") {
				t.Errorf("got error %v, want one that names %s", err, test.last)
			}
			if got := readFiles(t); !maps.Equal(got, test.want) {
				t.Errorf("got files %v, want %v", got, test.want)
			}
		})
	}
}

func TestRemoveLeftovers(t *testing.T) {
	t.Chdir(t.TempDir())
	old, inUse, longAgo := tempName(), tempName(), time.Now().Add(-time.Hour)
	want := map[string]string{inUse: "", ".corogen-notes.tmp": "", "level.tmp": "", old + ".bak": ""}
	for _, name := range append(slices.Collect(maps.Keys(want)), old) {
		must(t, os.WriteFile(name, nil, 0o666))
		if name != inUse {
			must(t, os.Chtimes(name, longAgo, longAgo))
		}
	}
	RemoveLeftovers([]string{"gone", "."})
	if got := readFiles(t); !maps.Equal(got, want) {
		t.Errorf("got files %v, want %v", got, want)
	}
}

func readFiles(t *testing.T) map[string]string {
	entries, err := os.ReadDir(".")
	must(t, err)
	files := make(map[string]string)
	for _, entry := range entries {
		if !entry.IsDir() {
			text, err := os.ReadFile(entry.Name())
			must(t, err)
			files[entry.Name()] = string(text)
		}
	}
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
