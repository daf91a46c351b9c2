package load

import (
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/target"
	"github.com/corogen/corogen/lower/internal/load/triage"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/load/verify"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A Package is what the compiler is given, with stub constructors in the place of earlier output.
type Package struct {
	typed.Package

	unit    *typecheck.Unit
	verdict *triage.Verdict
	dir     *directory
	others  []*typecheck.Unit // the package in the other builds that its Facts compare
	owners  map[*source.File]target.Target
}

// inUncompilableTask is the Withholds of p.
func (p *Package) inUncompilableTask(pos token.Position) bool {
	for _, f := range p.unit.Files {
		for _, m := range f.Marked {
			if !p.verdict.Uncompilable[m] {
				continue
			}
			start, end := p.Fset.Position(m.Decl.Pos()), p.Fset.Position(m.Decl.End())
			if pos.Filename == start.Filename && start.Offset <= pos.Offset && pos.Offset < end.Offset {
				return true
			}
		}
	}
	return false
}

// Verify type-checks p with outputs, by path, in the place of its stubs, and refuses every
// error that is new, here or in the other builds that were compared. The outputs of other
// Packages count too. It also returns the types that result, or nil if p has no output.
// It is safe to call concurrently on different Packages.
func (p *Package) Verify(outputs map[string][]byte) (generated *types.Package, faults []diag.Diagnostic) {
	generated, faults = verify.Compiles(p.unit, p.verdict, outputs, func(src *source.File) bool {
		return p.dir.varies && p.owners[src] != p.unit.Graph.Target
	})
	for _, other := range p.others {
		if len(faults) == 0 {
			_, faults = verify.Compiles(other, triage.Errors(other), outputs, func(src *source.File) bool { return p.owners[src] != other.Graph.Target })
		}
	}
	return generated, faults
}
