package source

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/corogen/corogen/lower/internal/load/target"
)

func TestConstraintAndTarget(t *testing.T) {
	mac := &target.Host{Target: target.Target{GOOS: "darwin", GOARCH: "arm64", Cgo: true, Tags: "steam"}, ReleaseTags: []string{"go1.21"}}
	tests := []struct{ name, header, constraint, target string }{
		{"g.go", "", "", ""},
		{"windows.go", "", "", ""},
		{"g_unix.go", "", "", ""},
		{"g_windows_helper.go", "", "", ""},
		{"g_windows.go", "", "windows", "windows/amd64 cgo=true steam"},
		{"g_windows_test.go", "", "windows", "windows/amd64 cgo=true steam"},
		{"g_windows.pb.go", "", "windows", "windows/amd64 cgo=true steam"},
		{"g_linux_arm64.go", "", "linux && arm64", "linux/arm64 cgo=true steam"},
		{"g_arm64_linux.go", "", "linux", "linux/amd64 cgo=true steam"},
		{"linux_amd64.go", "", "amd64", "linux/amd64 cgo=true steam"},
		{"g_js.go", "//go:build js && wasm", "js && wasm", "js/wasm cgo=false steam"},
		{"g_linux.go", "//go:build a || b", "(a || b) && linux", "linux/amd64 cgo=true steam,a"},
		{"g.go", "// +build a,b c", "(a && b) || c", "darwin/arm64 cgo=true steam,c"},
		{"g.go", "//go:build !unix", "!unix", "windows/amd64 cgo=true steam"},
		{"g.go", "//go:build !steam && !cgo", "!steam && !cgo", "darwin/arm64 cgo=false "},
		{"g.go", "//go:build go1.21", "go1.21", "darwin/arm64 cgo=true steam"},
		{"g.go", "//go:build !go1.21", "!go1.21", ""},
		{"g.go", "//go:build ignore", "ignore", ""},
		{"g_windows.go", "//go:build linux", "linux && windows", ""},
	}
	for _, test := range tests {
		path := filepath.Join(t.TempDir(), test.name)
		if err := os.WriteFile(path, []byte(test.header+"\n\npackage p\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		var constraint, chosen string
		if expr := NewSet().Get(path).Constraint(); expr != nil {
			constraint = expr.String()
			if found, ok := mac.Near(target.Target{}, expr); ok {
				chosen = fmt.Sprintf("%s/%s cgo=%t %s", found.GOOS, found.GOARCH, found.Cgo, found.Tags)
			}
		}
		if constraint != test.constraint || chosen != test.target {
			t.Errorf("%s with %q: got %q for %q, want %q for %q", test.name, test.header, constraint, chosen, test.constraint, test.target)
		}
	}
}
