// Package compile takes one loaded package through the stages of the compiler:
//
//	check    syntax and types  ->  suspensions, captures, refusals and most fibers
//	flatten  a checked task    ->  IR
//	opt      IR                ->  better IR, verified after each pass
//	frame    all tasks' IR     ->  layouts, and the remaining fibers
//	emit     layouts           ->  files, with package structure's help
//
// Each stage runs once, but see lostToValues and shrink. Only opt changes what an earlier one has handed on. A panic
// in any of them is corogen's fault, and becomes a diagnostic at the task that was in hand.
package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/catalog"
	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/emit"
	"github.com/corogen/corogen/lower/internal/flatten"
	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/opt"
	"github.com/corogen/corogen/lower/internal/optional"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Result is what becomes of one package.
type Result struct {
	Files       map[string][]byte // by path
	Frames      []report.Frame
	Diagnostics []diag.Diagnostic
	Catalog     *catalog.Package // nil unless the package has //coro:state
}

type compiler struct {
	*check.Package
	at token.Pos // the work in hand, to which a fault of corogen's own is put down

	files     []*typed.File // to be generated
	all       []*ir.Task
	iterators []*ir.Task // that the tasks may need
	tasks     map[*typed.File][]*ir.Task
	fibers    map[*ir.Task][]report.Reason // why each task runs on a fiber, if it does
	plan      *frame.Plan
	emitter   *emit.Package
}

// Package generates the files of p. If sizes is not nil it also describes the frames.
func Package(p *typed.Package, sizes types.Sizes) (result Result) {
	c := &compiler{}
	for _, file := range p.Files {
		if file.Output != "" {
			c.files, c.at = append(c.files, file), cmp.Or(c.at, file.Syntax.Package)
		}
	}
	fault := func(cause any) Result {
		return Result{Diagnostics: []diag.Diagnostic{diag.Errorf(p.Fset.Position(c.at), "corogen cannot lower this: %v", cause).
			WithFix("this is corogen's fault, please report it; until then, try spelling the task another way")}}
	}
	defer func() {
		if v := recover(); v != nil {
			result = fault(fmt.Sprintf("%v (in %s)", v, panicSite()))
		}
	}()

	notes, err := c.analyse(p)
	if lost := c.lostToValues(); err == nil && lost != nil {
		notes, err = c.analyse(p, lost...)
	}
	if err != nil {
		return fault(err)
	}
	result.Files = c.emit()
	result.Diagnostics = slices.Concat(c.Diagnostics, notes, c.checkBudgets(), c.LocalTypeWarnings(c.isLowered))
	if result.Catalog = c.emitter.Catalog; result.Catalog != nil {
		result.Diagnostics = append(result.Diagnostics, result.Catalog.Diagnostics...)
	}
	result.Diagnostics = c.reportable(result.Diagnostics)
	if sizes != nil {
		result.Frames = c.describe(sizes)
	}
	return result
}

// analyse runs the stages up to the frames' layouts, and returns the notes of the last.
func (c *compiler) analyse(p *typed.Package, withoutValues ...*ast.FuncDecl) ([]diag.Diagnostic, error) {
	c.Package = check.Check(p, withoutValues...)
	if err := c.layOut(); err != nil {
		return nil, err
	}
	harmless, err := c.shrink()
	if err == nil && !harmless { // no optimisation is worth a fiber or a refusal
		err = c.layOut()
	}
	if err != nil {
		return nil, err
	}
	return c.noteFibers(), nil
}

// lostToValues returns the tasks that may need a fiber only because their literals were lowered as
// function values. That is never worth a fiber, so the package is analysed once more without.
func (c *compiler) lostToValues() (lost []*ast.FuncDecl) {
	for _, t := range c.Tasks {
		if len(t.Values) > 0 && !c.isLowered(t) {
			lost = append(lost, t.Decl)
		}
	}
	return lost
}

var compilerLine = regexp.MustCompile(`lower/internal/(\w+/\w+\.go:\d+)`)

// panicSite returns the compiler's line that is panicking, for the bug report.
func panicSite() []byte {
	_, below, _ := bytes.Cut(debug.Stack(), []byte("\npanic("))
	return compilerLine.Find(below)
}

func (c *compiler) flatten() error {
	for _, checked := range c.Tasks {
		if checked.Refused() { // nothing will be written, so be quick
			c.files = slices.DeleteFunc(c.files, func(file *typed.File) bool { return file == checked.File })
		}
	}
	for _, checked := range c.Tasks {
		if !slices.Contains(c.files, checked.File) {
			continue
		}
		t, err := c.flattenTask(checked)
		if err != nil {
			return err
		}
		c.all, c.tasks[checked.File], c.fibers[t] = append(c.all, t), append(c.tasks[checked.File], t), checked.Fibers
	}
	for _, checked := range c.Iterators() {
		it, err := c.flattenTask(checked)
		if err != nil {
			return err
		}
		c.iterators = append(c.iterators, it)
	}
	return nil
}

func (c *compiler) flattenTask(checked *check.Task) (*ir.Task, error) {
	c.at = checked.Decl.Name.Pos()
	t := flatten.Task(checked, c.Package.Package)
	t.Choice = optional.Of(checked.File.Syntax)
	return t, opt.Task(t)
}

// layOut builds the IR, and plans its frames.
func (c *compiler) layOut() error {
	c.all, c.iterators = nil, nil
	c.tasks, c.fibers = map[*typed.File][]*ir.Task{}, map[*ir.Task][]report.Reason{}
	if err := c.flatten(); err != nil {
		return err
	}
	c.plan = frame.NewPlan(slices.Concat(c.all, c.iterators))
	return nil
}

// noteFibers returns a note for each task that turns out to need a fiber.
func (c *compiler) noteFibers() (notes []diag.Diagnostic) {
	for _, t := range c.all {
		if obstacle := c.plan.Obstacle(t); obstacle != nil {
			reason := report.Reason{Pos: c.Fset.Position(obstacle.Pos), Cause: obstacle.Cause, Fix: obstacle.Fix}
			note := check.FiberNote
			if t.Stateful {
				note = check.FiberRefusal
			}
			c.fibers[t], notes = []report.Reason{reason}, append(notes, note(t.Name, reason))
		}
	}
	return append(notes, c.noteBorrowingLoops()...)
}

// noteBorrowingLoops returns a note for each loop whose iterator turns out to need a real stack.
func (c *compiler) noteBorrowingLoops() (notes []diag.Diagnostic) {
	for _, t := range c.Tasks {
		for _, loop := range t.Loops() {
			it := t.Sequences[loop.X].Iterator
			if it == nil || !c.isLowered(t) {
				continue
			}
			if obstacle := c.plan.Obstacle(c.plan.Iterator(it.Task)); obstacle != nil {
				notes = append(notes, t.LoopNotes(loop, report.Reason{Pos: c.Fset.Position(obstacle.Pos), Cause: obstacle.Cause, Fix: obstacle.Fix})...)
			}
		}
	}
	return notes
}

func (c *compiler) isLowered(t *check.Task) bool {
	return t.Lowered() && !slices.ContainsFunc(c.tasks[t.File], func(own *ir.Task) bool { return own.Task == t.Task && c.fibers[own] != nil })
}

// emit returns the contents of the outputs, by path.
func (c *compiler) emit() map[string][]byte {
	c.emitter = emit.NewPackage(c.Package.Package, slices.Concat(c.all, c.iterators), c.plan)
	c.emitter.Catalog = catalog.Describe(c.Package, c.files, c.emitter.WithIterators(c.all), c.plan, c.emitter)
	contents := map[string][]byte{}
	if described := c.emitter.Catalog; described != nil && diag.HasError(c.reportable(described.Diagnostics)) {
		return contents // nothing will be written, and printing is half the work
	}
	for _, file := range c.files {
		contents[file.Output] = c.emitter.File(file, c.tasks[file], func(t *ir.Task) { c.at = t.Decl.Name.Pos() })
	}
	return contents
}

// reportable leaves out what is said of withheld tasks, which were taken for plain functions.
func (c *compiler) reportable(found []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found), func(d diag.Diagnostic) bool { return c.Withholds != nil && c.Withholds(d.Pos) })
}

func (c *compiler) reporter(sizes types.Sizes) frame.Reporter {
	return frame.Reporter{Fset: c.Fset, Sizes: sizes, TypeName: c.emitter.FrameName}
}

func (c *compiler) describe(sizes types.Sizes) (frames []report.Frame) {
	for _, t := range c.emitter.WithIterators(c.all) {
		if reasons := c.fibers[t]; reasons != nil {
			frames = append(frames, report.Frame{Package: c.Types.Path(), Task: t.Name, Pos: c.Fset.Position(t.Decl.Pos()), Fibers: reasons})
		}
		for _, l := range c.plan.Frames(t) {
			frames = append(frames, c.reporter(sizes).Describe(l))
		}
	}
	return frames
}

// checkBudgets enforces maxframe. It measures for amd64, so that every host agrees.
func (c *compiler) checkBudgets() (refusals []diag.Diagnostic) {
	for _, t := range c.all {
		at := c.Fset.Position(t.Decl.Name.Pos())
		switch {
		case t.MaxFrame == 0:
		case c.fibers[t] != nil:
			refusals = append(refusals, diag.Errorf(at, "%s has maxframe=%d, but runs on a fiber, whose stack is larger", t.Name, t.MaxFrame).
				WithFix("%s", c.fibers[t][0].Fix))
		default:
			if described := c.reporter(typing.AMD64).Describe(c.plan.Of(t.Funcs[0])); described.Size > t.MaxFrame {
				refusals = append(refusals,
					diag.Errorf(at, "the frame of %s is %d bytes, over maxframe=%d: %s", t.Name, described.Size, t.MaxFrame, blame(described, t.MaxFrame)).
						WithFix("finish with these before the suspension, keep pointers to them, or raise the limit; corogen frames shows every field"))
			}
		}
	}
	return refusals
}

// blame lists the largest fields, as many as it takes for the rest to fit.
func blame(described report.Frame, limit int64) string {
	fields := slices.Clone(described.Fields)
	slices.SortStableFunc(fields, func(a, b report.Field) int { return cmp.Compare(b.Size, a.Size) })
	var list []string
	excess := described.Size - limit
	for _, field := range fields {
		if excess <= 0 || field.Holders == nil {
			break
		}
		list, excess = append(list, fmt.Sprintf("%s %s takes %d (%s)", field.Name, field.Type, field.Size, field.Holders[0].Why)), excess-field.Size
	}
	return strings.Join(list, "; ")
}
