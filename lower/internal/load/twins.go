package load

// Once each task file has its owner, the builds in which it may mean something else are
// type-checked too. Package twin says which those are, and package facts compares them.
// They are checked from source, with no C compiler, so that they look the same on every host.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/twin"
	"github.com/corogen/corogen/lower/internal/typing"
)

// maxCombinations bounds the builds that are tried for one file when its questions interact.
const maxCombinations = 16

// survey finds what the tasks of src depend on in u.
func (u *unit) survey(src *source) *twin.Survey {
	if u.library == nil {
		u.library = u.graph.newLibrary(u.meta)
	}
	return twin.Take(twin.Space{Library: u.library, File: u.graph.indexOf(u.meta).files[src]}, u.info)
}

// An exploration looks for the builds that one task file needs to have examined.
type exploration struct {
	claim
	src   *source
	start twin.Build

	questions []*twin.Question
	answered  map[[2]string]bool  // by question and answer
	wanted    map[twin.Build]bool // true until it is loaded
	loaded    []*unit
	failure   error

	triedCombinations bool
	present           map[*ast.File]bool // the files that every build of it includes
}

// findFacts gives each task file its Facts.
func (l *loader) findFacts() error {
	var explorations []*exploration
	for _, dir := range l.sortedDirs() {
		for _, src := range dir.sources {
			for _, c := range l.claims[src] {
				e := &exploration{claim: c, src: src, answered: make(map[[2]string]bool), wanted: make(map[twin.Build]bool)}
				if err := l.begin(e); err != nil {
					return err
				}
				explorations = append(explorations, e)
			}
		}
	}
	loaded := make(map[twinKey]*unit)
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
			if err := l.loadTwins(b, wanted[b], loaded); err != nil {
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

// begin asks for the first builds, if e's Package generates the file.
func (l *loader) begin(e *exploration) error {
	if e.file.Output == "" || len(e.survey.Questions) == 0 {
		return nil
	}
	host, err := l.host()
	if err != nil {
		return err
	}
	e.start = host.spellOut(e.target()).build()
	e.start.Tested = e.pkg.unit.meta.ForTest
	e.wanted[e.start] = false
	for _, q := range e.survey.Questions {
		e.ask(q, e.start)
	}
	return nil
}

// ask wants a build for each answer to q that has none yet. The build from has raised q.
func (e *exploration) ask(q *twin.Question, from twin.Build) {
	e.questions = append(e.questions, q)
	answers, err := e.survey.Answers(q, from)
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
	answers, err := e.survey.Answers(twin.Joint(e.questions), e.start)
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
func (e *exploration) examine(u *unit, b twin.Build) {
	if u == nil || u.file(e.src) == nil {
		return
	}
	e.loaded = append(e.loaded, u)
	for _, q := range u.survey(e.src).Questions {
		e.ask(q, b)
	}
	if !e.triedCombinations && len(u.illTyped(e.src)) > 0 {
		e.tryCombinations()
	}
}

// A twinKey identifies a package in one build.
type twinKey struct {
	twin.Build
	path string
}

func (e *exploration) key(b twin.Build) twinKey { return twinKey{b, e.pkg.unit.meta.PkgPath} }

// loadTwins type-checks the packages of explorations as b includes them, and adds them to loaded.
func (l *loader) loadTwins(b twin.Build, explorations []*exploration, loaded map[twinKey]*unit) error {
	var patterns []string
	missing := make(map[string]bool)
	for _, e := range explorations {
		meta := e.pkg.unit.meta
		if _, known := loaded[e.key(b)]; known || missing[meta.PkgPath] {
			continue
		}
		missing[meta.PkgPath], loaded[e.key(b)] = true, nil
		if isFileList(meta) {
			patterns = append(patterns, meta.GoFiles...)
		} else {
			patterns = append(patterns, meta.Dir)
		}
		if tested := e.pkg.unit.dependency(b.Tested); tested != nil && !isFileList(meta) {
			patterns = append(patterns, tested.Dir)
		}
	}
	if patterns == nil {
		return nil
	}
	g := &graph{loader: l, target: targetOf(b), forComparison: true}
	listed, err := g.list(metadata, patterns)
	if err != nil {
		return err
	}
	var roots []*packages.Package
	for meta := range packages.Postorder(listed) {
		if missing[meta.PkgPath] && meta.ForTest == b.Tested && len(meta.GoFiles) > 0 {
			roots = append(roots, meta)
		}
	}
	g.link(roots)
	if err := g.readExportData(); err != nil {
		return err
	}
	g.checkAll()
	g.watch()
	for _, u := range g.roots {
		if u.hasBodies() {
			u.judge() // for the tasks that Verify must excuse; the owner reports the errors
			loaded[twinKey{b, u.meta.PkgPath}] = u
		}
	}
	return nil
}

// conclude joins the builds that were loaded.
func (e *exploration) conclude() {
	u := e.pkg.unit
	var tasks []*ast.FuncDecl
	for _, t := range e.file.Tasks {
		tasks = append(tasks, t.Decl)
	}
	var others []*facts.Build
	cgoFiles := sync.OnceValue(u.cgoFiles)
	for _, other := range e.loaded {
		b := other.asBuild(e.src)
		b.OtherC = slices.ContainsFunc(other.cgoFiles(), func(src *source) bool { return !slices.Contains(cgoFiles(), src) })
		others = append(others, b)
		if !slices.Contains(e.pkg.twins, other) {
			e.pkg.twins = append(e.pkg.twins, other)
		}
	}
	view := &typing.View{Package: u.types, Redefined: e.survey.Redefined, Exported: sync.OnceValue(e.exportedAliases)}
	e.present = make(map[*ast.File]bool)
	for _, f := range e.pkg.Files {
		e.present[f.Syntax] = e.file.Implies(f)
	}
	e.file.Facts = facts.Join(tasks, view, u.asBuild(e.src), others, e.present)
	e.file.Facts.Unknown = e.failure
}

// exportedAliases returns those of the packages that every build of the file imports.
func (e *exploration) exportedAliases() (aliases []*types.Alias) {
	u := e.pkg.unit
	var paths []string
	for _, f := range u.files {
		for _, spec := range f.syntax.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil && e.present[f.syntax] {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		pkg, err := u.Import(path)
		if err != nil {
			continue
		}
		for _, name := range pkg.Scope().Names() {
			if alias, ok := pkg.Scope().Lookup(name).Type().(*types.Alias); ok && alias.Obj() == pkg.Scope().Lookup(name) &&
				alias.Obj().Exported() && e.survey.IsUniversal(alias.Obj()) {
				aliases = append(aliases, alias)
			}
		}
	}
	return aliases
}

// file returns src as a file of u, or nil.
func (u *unit) file(src *source) *unitFile {
	if i := slices.IndexFunc(u.files, func(f *unitFile) bool { return f.source == src }); i >= 0 {
		return u.files[i]
	}
	return nil
}

// cgoFiles returns those of u and of what it depends on, but for the standard library.
func (u *unit) cgoFiles() (files []*source) {
	for meta := range packages.Postorder([]*packages.Package{u.meta}) {
		for _, path := range meta.GoFiles {
			if !isStandard(meta) && u.graph.sources.get(path).usesCgo() {
				files = append(files, u.graph.sources.get(path))
			}
		}
	}
	return files
}

// illTyped returns the tasks of src that have type errors in u.
func (u *unit) illTyped(src *source) map[*ast.FuncDecl]bool {
	tasks := make(map[*ast.FuncDecl]bool)
	for _, m := range u.file(src).marked {
		if len(u.errorsWithin(m.Decl)) > 0 {
			tasks[m.Decl] = true
		}
	}
	return tasks
}

// asBuild describes u for the comparison of src.
func (u *unit) asBuild(src *source) *facts.Build {
	name := u.graph.target.describe()
	if u.meta.ForTest != "" {
		name += " in tests"
	}
	own := func() (arrays facts.Arrays) {
		for _, f := range u.files {
			arrays.Add(f.syntax, u.info)
			if f.stub != nil {
				arrays.Add(f.stub, u.info)
			}
		}
		return arrays
	}
	// A length in a file that some builds lack says nothing about those builds.
	imported := func() (arrays facts.Arrays) {
		for _, dep := range u.graph.order {
			for _, f := range dep.files {
				if dep != u && dep.info.Types != nil && f.constraintWithCgo() == nil {
					arrays.Add(f.syntax, dep.info)
				}
			}
		}
		return arrays
	}
	return &facts.Build{
		Name: name[min(1, len(name)):], Package: u.types, Info: u.info, IsTask: u.graph.isTask, IllTyped: u.illTyped(src),
		Arrays:   func() facts.Arrays { return u.arrays.get("own", own) },
		Imported: func() facts.Arrays { return u.arrays.get("imported", imported) },
	}
}
