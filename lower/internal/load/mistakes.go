package load

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/mistake"
	"github.com/corogen/corogen/lower/internal/task"
)

// findMistakes adds the warnings about each package. A warning at the place of a type
// error is about the same thing, so it only gives that error its fix.
func (l *loader) findMistakes() {
	for _, p := range l.program.Packages {
		for _, warning := range mistake.Find(p.forMistakes()) {
			i := slices.IndexFunc(l.program.Diagnostics, func(d diag.Diagnostic) bool { return d.Pos == warning.Pos && d.Severity == diag.Error })
			if i < 0 {
				l.report(warning)
			} else if l.program.Diagnostics[i].Fix == "" {
				l.program.Diagnostics[i].Fix = warning.Fix
			}
		}
	}
}

func (p *Package) forMistakes() *mistake.Package {
	return &mistake.Package{
		Fset: p.Fset, Types: p.Types, Info: p.Info, Files: p.syntax(), IsTask: p.IsTask,
		State: slices.ContainsFunc(p.dir.Sources, (*source.File).OptsIn),
		WasGenerated: func(fn *types.Func) bool {
			sources := p.unit.Graph.Sources
			output := sources.Get(sources.Get(p.Fset.PositionFor(fn.Pos(), false).Filename).OutputPath())
			return output.ReadError == nil && slices.ContainsFunc(output.Parsed().Syntax.Decls, func(decl ast.Decl) bool {
				constructor, ok := decl.(*ast.FuncDecl)
				return ok && constructor.Name.Name == task.ConstructorName(fn)
			})
		},
	}
}

func (p *Package) syntax() (files []*ast.File) {
	for _, file := range p.Files {
		files = append(files, file.Syntax)
	}
	return files
}

// Unsilenced removes from ds the warnings that the source asks to ignore.
func (p *Program) Unsilenced(ds []diag.Diagnostic) []diag.Diagnostic {
	for _, pkg := range p.Packages {
		ds = mistake.Unsilenced(pkg.Fset, pkg.syntax(), ds)
	}
	return ds
}
