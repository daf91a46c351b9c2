package fuzz

import (
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"
)

// A cut replaces a span of the source with a shorter text.
type cut struct {
	from, to int
	with     string
}

// Reduce returns the smallest program that it finds, within about limit, that fails at the
// same stage. A build costs far more than a program in it, so rather than shrink one step
// at a time, each round tries every cut in one batch, then the good cuts together in another.
func (r *Runner) Reduce(failure Failure, limit time.Duration) Failure {
	wellTyped := r.typeChecker()
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		base := failure
		// try keeps the smallest failure, and returns the sets of cuts that fail, smallest program first.
		try := func(sets [][]cut) (failing [][]cut) {
			var candidates []Program
			cutsOf := map[string][]cut{}
			for _, set := range sets {
				candidate := base.Program
				candidate.Source = applyCuts(base.Source, set)
				if cutsOf[candidate.Source] == nil && len(candidate.Source) < len(base.Source) && wellTyped(candidate) {
					cutsOf[candidate.Source] = set
					candidates = append(candidates, candidate)
				}
			}
			if len(candidates) == 0 {
				return nil
			}
			slices.SortStableFunc(candidates, func(a, b Program) int { return cmp.Compare(len(a.Source), len(b.Source)) })
			for _, f := range r.Check(candidates[:min(len(candidates), maxCandidates)]) {
				if f.Stage == base.Stage {
					failing = append(failing, cutsOf[f.Source])
					if len(f.Source) < len(failure.Source) {
						failure = f
					}
				}
			}
			return failing
		}
		good := try(slices.Collect(slices.Chunk(possibleCuts(base.Source), 1)))
		if len(good) == 0 {
			break
		}
		var together [][]cut
		var kept []cut
		for _, set := range good {
			candidate := base.Program
			candidate.Source = applyCuts(base.Source, slices.Concat(kept, set))
			if wellTyped(candidate) {
				kept = slices.Concat(kept, set)
				together = append(together, kept)
			}
		}
		try(together)
	}
	return failure
}

const maxCandidates = 150

var blankLines = regexp.MustCompile(`\n\s*\n(\t|})`)

// applyCuts makes the cuts that do not overlap an earlier one in the text.
func applyCuts(source string, cuts []cut) string {
	cuts = slices.SortedStableFunc(slices.Values(cuts), func(a, b cut) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	at := 0
	for _, c := range cuts {
		if c.from >= at {
			text.WriteString(source[at:c.from] + c.with)
			at = c.to
		}
	}
	text.WriteString(source[at:])
	formatted, err := format.Source([]byte(text.String()))
	if err != nil {
		return source
	}
	return blankLines.ReplaceAllString(string(formatted), "\n$1")
}

// possibleCuts drops a task, statement or clause, or replaces a statement or an
// expression with a part of it. It leaves in what makes a program end.
func possibleCuts(source string) []cut {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
	if err != nil {
		return nil
	}
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	text := func(n ast.Node) string { return source[offset(n.Pos()):offset(n.End())] }
	var cuts []cut
	replace := func(n ast.Node, with string) { cuts = append(cuts, cut{offset(n.Pos()), offset(n.End()), with}) }
	for _, decl := range file.Decls {
		task, ok := decl.(*ast.FuncDecl)
		if !ok || task.Doc == nil || task.Body == nil {
			continue
		}
		if task.Name.Name != prefix+"main" && strings.Count(source, task.Name.Name) == strings.Count(text(task), task.Name.Name) {
			cuts = append(cuts, cut{offset(task.Doc.Pos()), offset(task.End()), ""})
		}
		ast.Inspect(task.Body, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.IfStmt:
				if strings.Contains(text(n.Cond), "fuel()") {
					if !strings.HasPrefix(text(n.Cond), "!") {
						replace(n, "")
					}
					return false
				}
				replace(n, text(n.Body))
			case *ast.ForStmt:
				replace(n, text(n.Body))
			case *ast.RangeStmt:
				replace(n, text(n.Body))
			case *ast.LabeledStmt:
				replace(n, text(n.Stmt))
			case *ast.BlockStmt:
				replace(n, strings.Trim(text(n), "{}"))
			case *ast.CallExpr, *ast.ParenExpr, *ast.IndexExpr:
				if !strings.Contains(text(n), "fuel()") {
					for _, simple := range []string{"1", "gBool", "gString", "gPair", "gSlice", "gAny", "coro.SleepTask(1)"} {
						replace(n, simple)
					}
				}
			}
			if _, ok := n.(ast.Stmt); ok {
				replace(n, "")
			}
			return true
		})
	}
	return cuts
}

type importer map[string]*packages.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path].Types, nil }

// typeChecker returns a function that reports whether a program is valid Go.
func (r *Runner) typeChecker() func(Program) bool {
	r.install(nil)
	r.module.Corogen("./...").Must(r.t)
	config := &packages.Config{Dir: r.module.Dir, Mode: packages.LoadSyntax, Fset: token.NewFileSet()}
	loaded, err := packages.Load(config, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		r.t.Fatal("loading the support package: ", err)
	}
	support := loaded[0]
	var declarations []*ast.File
	for _, file := range support.Syntax {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				function.Body.List = []ast.Stmt{&ast.ForStmt{Body: &ast.BlockStmt{}}} // quick to check, and never returns
			}
		}
		declarations = append(declarations, file)
	}
	return func(program Program) bool {
		files := slices.Clone(declarations)
		for _, source := range []string{program.stubs, program.Source} {
			file, err := parser.ParseFile(config.Fset, "", source, 0)
			if err != nil {
				return false
			}
			files = append(files, file)
		}
		valid, start := true, files[len(files)-1].FileStart
		checker := types.Config{Importer: importer(support.Imports), Error: func(err error) {
			valid = valid && err.(types.Error).Pos < start // the emptied files have unused imports
		}}
		_, _ = checker.Check("main", config.Fset, files, nil)
		return valid
	}
}
