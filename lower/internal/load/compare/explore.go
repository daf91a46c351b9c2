package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/target"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/twin"
)

// maxCombinations bounds the builds that are tried for one file when its questions interact.
const maxCombinations = 16

// An exploration looks for the builds that one task file needs to have examined.
type exploration struct {
	*File
	comparer *Comparer
	start    twin.Build

	questions []*twin.Question
	answered  map[[2]string]bool  // by question and answer
	wanted    map[twin.Build]bool // true until it is loaded
	failure   error

	triedCombinations bool
}

// FindFacts gives each of the files its Facts.
func (c *Comparer) FindFacts(files []*File) error {
	var explorations []*exploration
	for _, file := range files {
		e := &exploration{File: file, comparer: c, answered: make(map[[2]string]bool), wanted: make(map[twin.Build]bool)}
		if err := e.begin(); err != nil {
			return err
		}
		explorations = append(explorations, e)
	}
	loaded := make(map[twinKey]*typecheck.Unit)
	for {
		wanted := make(map[twin.Build][]*exploration)
		for _, e := range explorations {
			for b, pending := range e.wanted {
				if pending {
					wanted[b], e.wanted[b] = append(wanted[b], e), false
				}
			}
		}
		if len(wanted) == 0 {
			break
		}
		for _, b := range slices.SortedFunc(maps.Keys(wanted), func(a, b twin.Build) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
			if err := c.loadTwins(b, wanted[b], loaded); err != nil {
				return err
			}
			for _, e := range wanted[b] {
				e.examine(loaded[e.key(b)], b)
			}
		}
	}
	for _, e := range explorations {
		e.conclude()
	}
	return nil
}

// begin asks for the first builds, if the file is generated from e's.
func (e *exploration) begin() error {
	if e.Output == "" || len(e.Survey.Questions) == 0 {
		return nil
	}
	host, err := e.comparer.command.Host()
	if err != nil {
		return err
	}
	e.start = host.SpellOut(e.Unit.Graph.Target).Build()
	e.start.Tested = e.Unit.Meta.ForTest
	e.wanted[e.start] = false
	for _, q := range e.Survey.Questions {
		e.ask(q, e.start)
	}
	return nil
}

// ask wants a build for each answer to q that has none yet. The build from has raised q.
func (e *exploration) ask(q *twin.Question, from twin.Build) {
	e.questions = append(e.questions, q)
	answers, err := e.Survey.Answers(q, from)
	if err != nil {
		e.failure = cmp.Or(e.failure, err)
		return
	}
	key := q.Key()
	for answer, b := range answers {
		if !e.answered[[2]string{key, answer}] {
			e.answered[[2]string{key, answer}] = true
			e.want(b)
		}
	}
}

func (e *exploration) want(b twin.Build) {
	if _, known := e.wanted[b]; !known {
		e.wanted[b] = true
	}
}

// tryCombinations wants builds that change several answers at once. Twins under two tags
// may compile only if both are set, as when one's result is added to the other's.
func (e *exploration) tryCombinations() {
	e.triedCombinations = true
	answers, err := e.Survey.Answers(twin.Joint(e.questions), e.start)
	if err != nil {
		return // each question on its own has been answered
	}
	limit := len(e.wanted) + maxCombinations
	for _, b := range answers {
		if len(e.wanted) == limit {
			return
		}
		e.want(b)
	}
}

// examine surveys the file in another build. u is nil if that build turns out to lack it.
func (e *exploration) examine(u *typecheck.Unit, b twin.Build) {
	if u == nil || u.File(e.Source) == nil {
		return
	}
	e.Others = append(e.Others, u)
	for _, q := range e.comparer.Survey(u, e.Source).Questions {
		e.ask(q, b)
	}
	if !e.triedCombinations && len(illTyped(u, e.Source)) > 0 {
		e.tryCombinations()
	}
}

// A twinKey identifies a package in one build.
type twinKey struct {
	twin.Build
	path string
}

func (e *exploration) key(b twin.Build) twinKey { return twinKey{b, e.Unit.Meta.PkgPath} }

// loadTwins type-checks the packages of explorations as b includes them, and adds them to loaded.
func (c *Comparer) loadTwins(b twin.Build, explorations []*exploration, loaded map[twinKey]*typecheck.Unit) error {
	var patterns []string
	missing := make(map[string]bool)
	for _, e := range explorations {
		meta := e.Unit.Meta
		if _, known := loaded[e.key(b)]; known || missing[meta.PkgPath] {
			continue
		}
		missing[meta.PkgPath], loaded[e.key(b)] = true, nil
		if golist.IsFileList(meta) {
			patterns = append(patterns, meta.GoFiles...)
		} else {
			patterns = append(patterns, meta.Dir)
		}
		if tested := e.Unit.Dependency(b.Tested); tested != nil && !golist.IsFileList(meta) {
			patterns = append(patterns, tested.Dir)
		}
	}
	if patterns == nil {
		return nil
	}
	lister := c.command.Under(target.Of(b))
	listed, err := lister.List(patterns)
	if err != nil {
		return err
	}
	var roots []*packages.Package
	for meta := range packages.Postorder(listed) {
		if missing[meta.PkgPath] && meta.ForTest == b.Tested && len(meta.GoFiles) > 0 {
			roots = append(roots, meta)
		}
	}
	g, err := c.checker.Check(lister, roots, typecheck.ForDependencies)
	if err != nil {
		return err
	}
	for _, u := range g.Roots {
		if u.HasBodies() {
			loaded[twinKey{b, u.Meta.PkgPath}] = u
		}
	}
	return nil
}
