package load

import (
	"cmp"
	"slices"

	"github.com/corogen/corogen/lower/internal/twin"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A task file has one output, whichever targets include it, and every host must
// write the same. If its survey finds nothing that varies with the build, any target
// gives that output and the first serves. Otherwise a frame's layout may depend on
// the target, so the file is generated under a canonical one: linux/amd64 without
// tags, or the nearest to that which includes the file.

// A claim is a Package's offer to generate one of its files.
type claim struct {
	pkg    *Package
	file   *typed.File
	survey *twin.Survey
}

// claim has p offer to generate file, which is src.
func (g *graph) claim(p *Package, file *typed.File, src *source) {
	u := p.unit
	c := claim{p, file, u.survey(src)}
	g.claims[src] = append(g.claims[src], c)
	if c.survey.Varies() && !u.dir.partial {
		u.dir.varies = true
		u.dir.variesByToolchain = u.dir.variesByToolchain || u.library.toolchainMatters
	}
}

// canonicalFor returns the target under which to generate src, whose directory varies.
func (l *loader) canonicalFor(host *host, src *source) (target, bool) {
	u, expr := l.claims[src][0].pkg.unit, src.constraint()
	t, ok := host.canonicalFor(expr)
	if !ok || !u.dir.variesByToolchain {
		return t, ok
	}
	b := t.build()
	if expr != nil {
		for _, tag := range u.library.FreeTags(expr) {
			if isToolchainTag(tag) && !b.Has(tag) && !u.library.Satisfies(b, expr) {
				b = b.Toggle(tag)
			}
		}
	}
	return targetOf(b), true
}

func (c claim) target() target { return c.pkg.unit.graph.target }

// loadCanonical loads the directories that vary under their files' canonical targets.
func (l *loader) loadCanonical() error {
	var wanted targetDirs
	for _, dir := range l.sortedDirs() {
		for _, src := range dir.sources {
			if !dir.varies || l.claims[src] == nil {
				continue
			}
			host, err := l.host()
			if err != nil {
				return err
			}
			t, ok := l.canonicalFor(host, src)
			if ok && !slices.ContainsFunc(l.claims[src], func(c claim) bool { return host.same(c.target(), t) }) {
				wanted.add(t, dir.path)
			}
		}
	}
	return l.loadEach(wanted)
}

// assignOutputs gives each task file to one Package, and reports the errors of those
// that are ill-typed under every target.
func (l *loader) assignOutputs() {
	for src, errors := range l.pending {
		claims := l.claims[src]
		if sound := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.pkg.unit.hasUnfit() }); len(sound) > 0 {
			claims = sound
		} else {
			l.report(errors...)
		}
		if len(claims) > 0 {
			owner := l.mostCanonical(src, claims)
			owner.file.Output, l.owners[src] = src.outputPath(), owner.target()
		}
	}
}

func (l *loader) mostCanonical(src *source, claims []claim) claim {
	if !claims[0].pkg.unit.dir.varies {
		return claims[0]
	}
	host, _ := l.host() // loadCanonical has seen the error
	canonical, _ := l.canonicalFor(host, src)
	rank := func(c claim) int {
		if host.same(c.target(), canonical) {
			return -1
		}
		return host.portIndex(c.target())
	}
	return slices.MinFunc(claims, func(a, b claim) int { return cmp.Compare(rank(a), rank(b)) })
}

func (u *unit) hasUnfit() bool {
	return slices.ContainsFunc(u.files, (*unitFile).hasUnfit)
}

func (f *unitFile) hasUnfit() bool {
	return slices.ContainsFunc(f.marked, func(m *markedFunc) bool { return m.unfit })
}
