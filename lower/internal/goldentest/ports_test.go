package goldentest

import (
	"flag"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/scratch"
)

var platforms = flag.Bool("platforms", false, "run TestOtherPlatforms, which needs node")

// TestOtherPlatforms runs the programs that depend on how gc lays out function values and
// method tables. Their output is generated here, as a user's is.
func TestOtherPlatforms(t *testing.T) {
	if !*platforms {
		t.Skip("it needs -platforms")
	}
	names := []string{"borrowed-stacks", "dynamic-calls", "function-values", "iterators"}
	cases, module := readCases(t, "programs"), scratch.New(t)
	for _, name := range names {
		scratch.WriteTree(t, module.Path(name), cases[name])
	}
	module.Corogen("./...").Must(t)
	node := filepath.Join(strings.TrimSpace(module.Go("env", "GOROOT").Must(t).Stdout), "lib", "wasm", "go_js_wasm_exec")

	for _, port := range []struct{ system, arch, runner string }{{"linux", "386", ""}, {"js", "wasm", node}} {
		t.Run(port.arch, func(t *testing.T) {
			if port.runner == "" && runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
				t.Skip("this host cannot run it")
			}
			t.Setenv("GOOS", port.system)
			t.Setenv("GOARCH", port.arch)
			for _, name := range names {
				result := module.Go("run", "-exec="+port.runner, "-ldflags=-s -w", "./"+name)
				compare(t, "the output of "+name, cases[name]["want.txt"], result.Must(t).Output())
			}
		})
	}
}
