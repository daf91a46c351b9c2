package load

// A task file has one output, whichever targets include it, and every host must
// write the same. If its survey finds nothing that varies with the build, any target
// gives that output and the first serves. Otherwise a frame's layout may depend on
// the target, so the file is generated under a canonical one: linux/amd64 without
// tags, or the nearest to that which includes the file.

import (
	"cmp"
	"slices"

	"github.com/corogen/corogen/lower/internal/load/compare"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/target"
	"github.com/corogen/corogen/lower/internal/twin"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A claim is a Package's offer to generate one of its files.
type claim struct {
	pkg    *Package
	file   *typed.File
	survey *twin.Survey
}

func (c claim) target() target.Target { return c.pkg.unit.Graph.Target }

// claim has p offer to generate file, which is src.
func (l *loader) claim(p *Package, file *typed.File, src *source.File) {
	c := claim{p, file, l.comparer.Survey(p.unit, src)}
	l.claims[src] = append(l.claims[src], c)
	if dir := p.dir; c.survey.Varies() && !dir.partial {
		dir.varies = true
		dir.variesByToolchain = dir.variesByToolchain || l.comparer.ToolchainMatters(p.unit)
	}
}

// canonicalFor returns the target under which to generate src, a file of d, if d varies.
func (d *directory) canonicalFor(host *target.Host, src *source.File) (target.Target, bool) {
	t, ok := host.Canonical(src.Constraint(), d.floor)
	if ok && d.variesByToolchain {
		t = target.Of(t.Build())
	}
	return t, ok
}

// loadCanonical loads the directories that vary under their files' canonical targets.
func (l *loader) loadCanonical() error {
	var wanted targetDirs
	for _, dir := range l.sortedDirs() {
		for _, src := range dir.Sources {
			if !dir.varies || l.claims[src] == nil {
				continue
			}
			host, err := l.Host()
			if err != nil {
				return err
			}
			t, ok := dir.canonicalFor(host, src)
			if ok && !slices.ContainsFunc(l.claims[src], func(c claim) bool { return host.Same(c.target(), t) }) {
				wanted.add(t, dir.Path)
			}
		}
	}
	return l.loadEach(wanted)
}

// assignOutputs gives each task file to one Package, and reports the errors of those
// that are ill-typed under every target.
func (l *loader) assignOutputs() {
	for src, blocking := range l.pending {
		claims := l.claims[src]
		if sound := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.pkg.verdict.BlocksAny() }); len(sound) > 0 {
			claims = sound
		} else {
			l.report(blocking...)
		}
		if len(claims) > 0 {
			owner := l.mostCanonical(src, claims)
			owner.file.Output, l.owners[src] = src.OutputPath(), owner.target()
		}
	}
}

func (l *loader) mostCanonical(src *source.File, claims []claim) claim {
	dir := claims[0].pkg.dir
	if !dir.varies {
		return claims[0]
	}
	host, _ := l.Host() // loadCanonical has seen the error
	canonical, _ := dir.canonicalFor(host, src)
	rank := func(c claim) int {
		if host.Same(c.target(), canonical) {
			return -1
		}
		return host.PortIndex(c.target())
	}
	return slices.MinFunc(claims, func(a, b claim) int { return cmp.Compare(rank(a), rank(b)) })
}

// findFacts gives each task file its Facts, and each Package the other builds that they come from.
func (l *loader) findFacts() error {
	var claims []claim
	var files []*compare.File
	for _, dir := range l.sortedDirs() {
		for _, src := range dir.Sources {
			for _, c := range l.claims[src] {
				claims = append(claims, c)
				files = append(files, &compare.File{File: c.file, Package: &c.pkg.Package, Unit: c.pkg.unit, Source: src, Survey: c.survey})
			}
		}
	}
	if err := l.comparer.FindFacts(files); err != nil {
		return err
	}
	for i, c := range claims {
		for _, other := range files[i].Others {
			if !slices.Contains(c.pkg.others, other) {
				c.pkg.others = append(c.pkg.others, other)
			}
		}
	}
	return nil
}
