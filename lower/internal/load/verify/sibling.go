package verify

import (
	"bytes"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/runtime/abi/fingerprint"
)

// InStep refuses to leave an earlier output of dir as it is while one that it relies on
// changes or goes, or if it copies an iterator that has changed in one of the included
// files. outputs holds all that was generated, by path.
func InStep(dir *source.Dir, outputs map[string][]byte, included map[*source.File]bool) (refusals []diag.Diagnostic) {
	var untouched []*source.File
	changed := dir.Orphans()
	for _, output := range dir.Outputs {
		switch content, generated := outputs[output.Path]; {
		case generated && !bytes.Equal(content, output.Text):
			changed = append(changed, output)
		case !generated && !slices.Contains(changed, output):
			untouched = append(untouched, output)
		}
	}
	for _, output := range untouched {
		for _, other := range changed {
			if reliesOn(dir, output, other) {
				refusals = append(refusals, diag.Errorf(token.Position{Filename: output.SourcePath(), Line: 1, Column: 1},
					"%s relies on %s, which would change without it", filepath.Base(output.Path), filepath.Base(other.Path)).
					WithFix("generate the two together, by naming their package or both of their sources"))
			}
		}
		for _, src := range dir.Sources {
			if included[src] && src.Path != output.SourcePath() && copiesEarlier(output, src) {
				refusals = append(refusals, diag.Errorf(token.Position{Filename: output.SourcePath(), Line: 1, Column: 1},
					"%s holds an iterator of %s, which has changed", filepath.Base(output.Path), filepath.Base(src.Path)).
					WithFix("generate the two together, by naming their package or both of their sources"))
			}
		}
	}
	return refusals
}

// stamp matches the file and the fingerprint in a call of abi.Stamp.
var stamp = regexp.MustCompile(`(?m)^var _ = \w+\.Stamp\("[^"]*", (".*"), (0x[0-9a-f]{8})\)`)

// copiesEarlier reports whether output was made from a declaration that src no longer has.
func copiesEarlier(output, src *source.File) bool {
	current := sync.OnceValue(func() []fingerprint.Declaration { return fingerprint.Of(src.Text) })
	for _, match := range stamp.FindAllSubmatch(output.Text, -1) {
		sum, _ := strconv.ParseUint(string(match[2]), 0, 32) // the pattern admits only such numbers
		if string(match[1]) == strconv.Quote(filepath.Base(src.Path)) &&
			!slices.ContainsFunc(current(), func(d fingerprint.Declaration) bool { return d.Sum == uint32(sum) }) {
			return true
		}
	}
	return false
}

// reliesOn reports whether one output mentions a frame or a plain copy that another declares.
func reliesOn(dir *source.Dir, output, other *source.File) bool {
	if output.IsTest() != other.IsTest() || output.ConstraintText() != other.ConstraintText() {
		return false
	}
	private := make(map[string]bool)
	for name, isMethod := range source.Declarations(other.Parsed().Syntax) {
		private[name] = name != "_" && !dir.Reserved()[name] && (!isMethod || strings.HasPrefix(name, task.PlainPrefix))
	}
	for name, isMethod := range source.Declarations(output.Parsed().Syntax) {
		private[name] = private[name] && isMethod // separate programs may use the same names
	}
	for n := range ast.Preorder(output.Parsed().Syntax) {
		if ident, ok := n.(*ast.Ident); ok && private[ident.Name] {
			return true
		}
	}
	return false
}
