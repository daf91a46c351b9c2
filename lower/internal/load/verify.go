package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
)

// maxFaults bounds the messages about one package's output, which tend to have one cause.
const maxFaults = 5

// Verify type-checks p with outputs, by path, in the place of its stubs, and
// refuses every error that is new. The outputs of other Packages count too: a
// file is generated once, but must compile with the tests and for every target.
// It also returns the types that result, or nil if p has no output.
// It is safe to call concurrently on different Packages.
func (p *Package) Verify(outputs map[string][]byte) (generated *types.Package, faults []diag.Diagnostic) {
	generated, faults = p.unit.verify(outputs)
	for _, other := range p.twins {
		if len(faults) == 0 {
			_, faults = other.verify(outputs)
		}
	}
	return generated, faults
}

func (u *unit) verify(outputs map[string][]byte) (generated *types.Package, faults []diag.Diagnostic) {
	g := u.graph
	fix := "this is corogen's fault, please report it; until then, try spelling this part of the task another way"
	replaced := make(map[*unitFile]*ast.File)
	for _, f := range u.files {
		if content, ok := outputs[f.outputPath()]; ok {
			syntax, syntaxErrors := parse(g.sources.fset, f.outputPath(), content)
			replaced[f] = syntax
			faults = append(faults, syntaxErrors...)
			if (u.dir.varies || g.forComparison) && g.owners[f.source] != g.target {
				fix = "one output serves every build, so give the value a type that has the same name in each, or write the task once for each build"
			}
		}
	}
	if len(replaced) > 0 && len(faults) == 0 {
		generated, faults = u.newErrors(replaced)
	}
	faults = faults[:min(len(faults), maxFaults)]
	for i, fault := range faults {
		faults[i] = diag.Errorf(fault.Pos, "corogen's output would not compile%s: %s", g.target.describe(), fault.Cause).
			WithFix("%s", fix)
	}
	return generated, faults
}

func (u *unit) newErrors(replaced map[*unitFile]*ast.File) (*types.Package, []diag.Diagnostic) {
	known := make(map[token.Pos]bool)
	for _, e := range u.typeErrors {
		known[e.Pos] = true
	}
	generated, errs := u.typeCheck(func(f *unitFile) *ast.File {
		if output := replaced[f]; output != nil {
			return output
		}
		return f.stub
	}, nil, true)

	var ds []diag.Diagnostic
	for _, e := range errs {
		// Output is not expected to compile where its source does not.
		excused := slices.ContainsFunc(u.files, func(f *unitFile) bool {
			return replaced[f] != nil && within(replaced[f], e.Pos) && f.hasUnfit()
		})
		if known[e.Pos] || excused {
			continue
		}
		d := u.diagnostic(e)
		// A line directive leads back to the source, which is the place to show.
		if physical := e.Fset.PositionFor(e.Pos, false); physical.Filename != d.Pos.Filename {
			d.Cause += " (" + diag.Brief(physical) + ")"
			d.Pos.Column = max(d.Pos.Column, 1)
		}
		ds = append(ds, d)
	}
	return generated, ds
}
