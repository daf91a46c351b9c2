// Package analyzer gives corogen's checks to go vet, golangci-lint and editors.
//
// [Analyzer] runs the stages of generation on the package that it is handed, and writes nothing.
// The corogen command has it built in:
//
//	go vet -vettool=$(go tool -n corogen) ./...
//
// It sees one build of one package. So it lacks the notes about what other builds declare
// differently, and it calls output stale only if a task has changed, not if one has moved.
// corogen check is exact about both.
package analyzer

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/compile"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/mistake"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// Analyzer reports corogen's refusals, notes and warnings, and generated files that are stale.
// Each diagnostic's Category is "refusal", "note", "warning" or "stale".
var Analyzer = &analysis.Analyzer{
	Name: "corogen",
	Doc: `check the functions marked //coro:task

It reports what corogen would refuse, code that would run on a fiber, likely mistakes
such as a Task that is dropped, and generated files that are stale.`,
	Run:              run,
	RunDespiteErrors: true, // a constructor is undefined until its task has been generated
}

// An input is the package of a pass, in the compiler's terms.
type input struct {
	typed.Package
	pass    *analysis.Pass
	outputs map[string]*ast.File // by path
	marked  map[*types.Func]bool
	state   bool
	found   []diag.Diagnostic
}

func run(pass *analysis.Pass) (any, error) {
	in := &input{pass: pass, outputs: map[string]*ast.File{}, marked: map[*types.Func]bool{}}
	in.Package = typed.Package{
		Fset: pass.Fset, Info: pass.TypesInfo, Types: pass.Pkg, Sizes: pass.TypesSizes, IsTask: in.isTask,
		Coro: imported(pass.Pkg, task.CoroPath), ABI: imported(pass.Pkg, task.ABIPath),
	}
	if err := in.readFiles(); err != nil {
		return nil, err
	}
	in.checkTasks()
	var files []*ast.File
	for _, file := range in.Files {
		files = append(files, file.Syntax)
	}
	if in.Coro != nil || in.state || len(pass.TypeErrors) > 0 || slices.ContainsFunc(pass.Pkg.Imports(), usesCoro) {
		in.found = append(in.found, mistake.Find(&mistake.Package{
			Fset: in.Fset, Types: in.Types, Info: in.Info, Files: files, IsTask: in.isTask, State: in.state, WasGenerated: task.HasConstructor,
		})...)
	}
	for _, d := range diag.Sorted(mistake.Unsilenced(in.Fset, files, in.found)) {
		in.report(d)
	}
	in.reportStale()
	return nil, nil
}

// imported returns pkg or its direct import with the given path, or nil. Other packages may be incomplete.
func imported(pkg *types.Package, path string) *types.Package {
	for _, candidate := range append([]*types.Package{pkg}, pkg.Imports()...) {
		if candidate.Path() == path {
			return candidate
		}
	}
	return nil
}

func usesCoro(pkg *types.Package) bool { return imported(pkg, task.CoroPath) != nil }

// isTask goes by the constructor in other packages, whose comments a pass does not have.
func (in *input) isTask(fn *types.Func) bool {
	return in.marked[fn] || (fn.Pkg() != in.Types || in.Types == in.Coro) && fn.Pkg() != nil && task.HasConstructor(fn)
}

func (in *input) readFiles() error {
	present := map[*ast.File]bool{}
	for _, syntax := range in.pass.Files {
		path := in.Fset.File(syntax.FileStart).Name()
		if source.IsOutputName(path) && hasHeader(syntax) {
			in.outputs[path] = syntax
			continue
		}
		src := source.Of(path, syntax)
		file := &typed.File{Path: path, Syntax: syntax, Constraint: src.ConstraintText()}
		present[syntax], in.Files = true, append(in.Files, file)
		optsIn := task.ScanState(in.Fset, syntax).OptIn.IsValid()
		in.state = in.state || optsIn
		if in.readTasks(file) || optsIn {
			file.Output, file.Facts = src.OutputPath(), facts.OneBuild(in.Types, in.Info, present)
		}
		if in.Coro != nil {
			var err error
			if file.Text, err = in.pass.ReadFile(path); err != nil && file.Output != "" {
				return err
			}
		}
	}
	return nil
}

func hasHeader(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < file.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return c.Text == task.Header })
	})
}

// readTasks reports whether the file marks any function.
func (in *input) readTasks(file *typed.File) bool {
	marks, refusals := task.Scan(in.Fset, file.Syntax)
	in.found = append(in.found, refusals...)
	for _, mark := range marks {
		fn, ok := in.Info.Defs[mark.Decl.Name].(*types.Func)
		if !ok || mark.Refused {
			continue
		}
		t, refusals := task.New(in.Fset, mark, fn)
		in.found = append(in.found, refusals...)
		if t != nil {
			in.marked[fn], file.Tasks = true, append(file.Tasks, t)
		}
	}
	return len(marks) > 0
}

// checkTasks runs the compiler, which needs every task to be well typed.
func (in *input) checkTasks() {
	for _, e := range in.pass.TypeErrors {
		if in.outputs[in.Fset.File(e.Pos).Name()] == nil {
			return
		}
	}
	switch {
	case in.ABI != nil && in.Coro != nil && in.ABI.Scope().Lookup(task.ABIVersion) != nil:
		in.found = append(in.found, compile.Package(&in.Package, nil).Diagnostics...)
	case in.Coro != nil || in.state: // without output nothing imports abi, which the later stages need
		in.found = append(in.found, check.Check(&in.Package).Diagnostics...)
	}
}
