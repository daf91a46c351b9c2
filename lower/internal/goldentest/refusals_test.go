package goldentest

import (
	"maps"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/scratch"
)

func TestRefusals(t *testing.T) {
	t.Parallel()
	cases, base := readCases(t, "refusals"), scratch.New(t)
	for _, name := range sortedKeys(cases) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, module := cases[name], moduleFor(t, base, goVersion(cases[name]))
			scratch.WriteTree(t, module.Path(name), source)

			result := module.Corogen(append(strings.Fields(source["flags"]), "./...")...)
			if result.Status != 1 {
				t.Errorf("exit status %d, want 1\n%s", result.Status, result.Output())
			}
			if after := scratch.ReadTree(t, module.Path(name)); !maps.Equal(after, source) {
				t.Errorf("corogen changed the directory, which now has %v", sortedKeys(after))
			}
			refusals := parseDiagnostics(result.Stderr)
			checkMarkedLines(t, name, source, "// refused", refusals)
			if name != "type-error" { // those are in the words of go/types
				checkFixes(t, refusals)
			}
			checkGolden(t, "refusals/"+name, scratch.Tree{"errors.txt": result.Output()})
		})
	}
}
