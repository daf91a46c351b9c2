package load

import (
	"go/token"

	"github.com/corogen/corogen/lower/internal/typed"
)

// A Package is what the compiler is given, with stub constructors in the place of earlier output.
type Package struct {
	typed.Package

	unit  *unit
	twins []*unit // the package in the other builds that its Facts compare
}

// Withholds reports whether pos is in a task that Files leave out, because it or a
// task that it uses is refused or ill-typed. The compiler sees a plain function there.
func (p *Package) Withholds(pos token.Position) bool {
	for _, f := range p.unit.files {
		for _, m := range f.marked {
			if !m.unfit {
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
