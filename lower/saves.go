package lower

import (
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/manifest"
)

// Saves is what the save files of the packages that have //coro:state can hold.
type Saves struct{ sources []manifest.Source }

// Packages returns the import paths of those packages.
func (s *Saves) Packages() []string {
	return convert(manifest.Build(s.sources, nil).Packages, func(p manifest.Package) string { return p.Path })
}

// JSON returns the description to keep with a release. It depends only on the source.
func (s *Saves) JSON() []byte { return manifest.Build(s.sources, nil).JSON() }

// Against tells what becomes of the saves of an earlier release, whose JSON is given. An Error is a
// wait, field, type or function that would no longer load, a Warning a value that may be
// lost, and a Note a wait that would restart. The error is for JSON that cannot be read.
func (s *Saves) Against(release []byte) ([]Diagnostic, error) {
	old, err := manifest.Parse(release)
	if err != nil {
		return nil, err
	}
	return convert(diag.Sorted(manifest.Build(s.sources, old).Against(old)), publicDiagnostic), nil
}
