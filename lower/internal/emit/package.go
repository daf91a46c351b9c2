package emit

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/dave/dst/decorator"

	"github.com/corogen/corogen/lower/internal/catalog"
	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A Package holds what the generated files of one package share.
type Package struct {
	*typed.Package
	// Catalog is what to tell saves, or nil if the package has no //coro:state. It rests on the
	// names of frames, so it is set after NewPackage.
	Catalog *catalog.Package

	plan    *frame.Plan
	private *names.Scope // the package-level names that only generated code uses
	frames  map[*task.Task]string
	lowered map[*task.Task]*ir.Task
	derived map[string]string

	hosted      map[*ir.Task][]*ir.Task // the iterators that are written after each task
	started     map[*task.Task]bool     // those that a loop starts
	decorations map[*ast.File]decorator.Map
}

// NewPackage names the frames of p's tasks, and of the iterators among tasks that they need.
func NewPackage(p *typed.Package, tasks []*ir.Task, plan *frame.Plan) *Package {
	pkg := &Package{
		Package:     p,
		plan:        plan,
		private:     names.NewScope(),
		frames:      map[*task.Task]string{},
		lowered:     map[*task.Task]*ir.Task{},
		derived:     map[string]string{},
		hosted:      map[*ir.Task][]*ir.Task{},
		started:     map[*task.Task]bool{},
		decorations: map[*ast.File]decorator.Map{},
	}
	localTypes := map[string]bool{}
	for _, t := range tasks {
		pkg.lowered[t.Task] = t
		for _, name := range t.LocalTypes {
			localTypes[name] = true
		}
	}
	pkg.private.Avoid = func(name string) bool { return p.Declared[name] || localTypes[name] }

	// Files that are in every build come first, so that all builds agree on their names.
	optional := func(f *typed.File) (rank int) {
		if f.IsTest() {
			rank += 2
		}
		return rank + min(len(f.Constraint), 1)
	}
	files := slices.Clone(p.Files)
	slices.SortStableFunc(files, func(a, b *typed.File) int { return cmp.Compare(optional(a), optional(b)) })
	for _, file := range files {
		for _, t := range file.Tasks {
			pkg.frames[t] = pkg.private.Claim(frameBase(t))
			pkg.derive(tableBase(pkg.frames[t]))
		}
	}
	pkg.placeIterators(tasks)
	return pkg
}

// frameBase turns "Guard.patrol" into "guardPatrolFrame".
func frameBase(t *task.Task) string {
	receiver, name, isMethod := strings.Cut(t.Name, ".")
	if isMethod {
		receiver += names.Exported(name)
	}
	return names.Unexported(receiver) + "Frame"
}

// derive returns the private name that is made from base, the same one each time.
func (p *Package) derive(base string) string {
	if p.derived[base] == "" {
		p.derived[base] = p.private.Claim(base)
	}
	return p.derived[base]
}

// FrameName returns the name of fn's struct.
func (p *Package) FrameName(fn *ir.Func) string {
	if fn.Index == 0 {
		return p.frames[fn.Task.Task]
	}
	return p.derive(fmt.Sprintf("%s_func%d", p.frames[fn.Task.Task], fn.Index))
}

func (p *Package) constructorName(literal *ir.Func) string {
	return p.derive(p.FrameName(literal) + "Task")
}

func (p *Package) sharedName(t *ir.Task) string { return p.derive(p.frames[t.Task] + "_code") }

func (p *Package) tableName(fn *ir.Func) string { return p.derive(tableBase(p.FrameName(fn))) }

func tableBase(frame string) string { return strings.TrimSuffix(frame, "Frame") + "Table" }
