package typed

import (
	"go/ast"
	"path/filepath"

	"github.com/corogen/corogen/runtime/abi/fingerprint"
)

// A Stamp says that a file of the package has a top-level declaration with a certain fingerprint.
type Stamp struct {
	File string // without its directory
	Sum  uint32
}

// Fingerprints returns those of the file's declarations.
func (f *File) Fingerprints() []fingerprint.Declaration {
	if f.fingerprints == nil {
		f.fingerprints = fingerprint.Of(f.Text)
	}
	return f.fingerprints
}

// Stamps returns the stamps of a declaration. There is one, unless a line ends in it outside all brackets.
func (p *Package) Stamps(decl *ast.FuncDecl) (stamps []Stamp) {
	first, last := p.Fset.PositionFor(decl.Pos(), false), p.Fset.PositionFor(decl.End(), false)
	for _, file := range p.Files {
		if file.Path == first.Filename {
			for _, sum := range fingerprint.Between(file.Fingerprints(), first.Line, last.Line) {
				stamps = append(stamps, Stamp{filepath.Base(file.Path), sum})
			}
		}
	}
	return stamps
}
