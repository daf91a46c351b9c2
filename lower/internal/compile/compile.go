// Package compile takes one loaded package through check, build, frame and emit.
package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/emit"
	"github.com/corogen/corogen/lower/internal/flatten"
	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/load"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/syntax"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Result is what becomes of one package.
type Result struct {
	Files       map[string][]byte // by path
	Frames      []report.Frame
	Diagnostics []diag.Diagnostic
}

type compiler struct {
	*check.Package
	at token.Pos // the work in hand, to which a fault of corogen's own is put down

	files    []*load.File
	printers map[*load.File]*syntax.Printer
	tasks    map[*load.File][]*ir.Task
	checked  map[*ir.Task]*check.Task

	plan    *frame.Plan
	emitter *emit.Package
}

// Package generates the files of p. If sizes is not nil it also describes the frames.
func Package(p *load.Package, sizes types.Sizes) (result Result) {
	c := &compiler{printers: map[*load.File]*syntax.Printer{}, tasks: map[*load.File][]*ir.Task{}, checked: map[*ir.Task]*check.Task{}}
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

	c.Package = check.Check(p)
	err := c.build()
	if err == nil {
		result.Files, err = c.emit()
	}
	if err != nil {
		return fault(err)
	}
	c.checkBudgets()
	c.WarnOfLocalTypes()
	if sizes != nil {
		result.Frames = c.describe(sizes)
	}
	result.Diagnostics = c.Diagnostics
	return result
}

var compilerLine = regexp.MustCompile(`lower/internal/(\w+/\w+\.go:\d+)`)

// panicSite returns the compiler's line that is panicking, for the bug report.
func panicSite() []byte {
	_, below, _ := bytes.Cut(debug.Stack(), []byte("\npanic("))
	return compilerLine.Find(below)
}

func (c *compiler) build() (err error) {
	for _, checked := range c.Tasks {
		if checked.Refused() { // nothing will be written, so be quick
			c.files = slices.DeleteFunc(c.files, func(file *load.File) bool { return file == checked.File })
		}
	}
	for _, file := range c.files {
		if c.printers[file], err = syntax.NewPrinter(c.Fset, file.Syntax); err != nil {
			return err
		}
	}
	for _, checked := range c.Tasks {
		if c.printers[checked.File] == nil {
			continue
		}
		c.at = checked.Decl.Name.Pos()
		t, err := flatten.Task(checked, c.Package.Package, c.printers[checked.File])
		if err != nil {
			return err
		}
		c.tasks[checked.File], c.checked[t] = append(c.tasks[checked.File], t), checked
	}
	return nil
}

// emit lays out and writes every task. When one turns out to need a fiber its
// callers change too, so it starts again.
func (c *compiler) emit() (map[string][]byte, error) {
	var all []*ir.Task
	for _, file := range c.files {
		all = append(all, c.tasks[file]...)
	}
	var outputs []*emit.File
	for again := true; again; {
		c.plan, c.emitter, outputs = frame.NewPlan(all), emit.NewPackage(c.Package.Package), nil
		if again = c.fallBack(c.plan.Obstacles); again {
			continue
		}
		var obstacles []frame.Obstacle
		for _, file := range c.files {
			output := c.emitter.NewFile(c.plan, file, c.printers[file], c.tasks[file])
			for _, t := range c.tasks[file] {
				c.at = t.Decl.Name.Pos()
				output.Add(t)
			}
			outputs, obstacles = append(outputs, output), append(obstacles, output.Obstacles...)
		}
		again = c.fallBack(obstacles)
	}

	contents := map[string][]byte{}
	for i, file := range c.files {
		c.at = file.Syntax.Package
		content, err := outputs[i].Content()
		if err != nil {
			return nil, err
		}
		contents[file.Output] = content
	}
	return contents, nil
}

// fallBack puts the obstacles' tasks on fibers, and reports whether that changed any.
func (c *compiler) fallBack(obstacles []frame.Obstacle) (changed bool) {
	for _, o := range obstacles {
		if o.Task.Funcs != nil {
			c.checked[o.Task].FallBack(cmp.Or(o.Pos, o.Task.Decl.Name.Pos()), o.Cause, o.Fix)
			o.Task.Funcs, o.Task.Decls, changed = nil, nil, true
		}
	}
	return changed
}

func (c *compiler) reporter(sizes types.Sizes) frame.Reporter {
	return frame.Reporter{Fset: c.Fset, Sizes: sizes, TypeName: c.emitter.FrameName}
}

func (c *compiler) describe(sizes types.Sizes) (frames []report.Frame) {
	for _, file := range c.files {
		for _, t := range c.tasks[file] {
			if reasons := c.checked[t].Fibers; reasons != nil {
				frames = append(frames, report.Frame{Package: c.Types.Path(), Task: t.Name, Pos: c.Fset.Position(t.Decl.Pos()), Fibers: reasons})
			}
			for _, fn := range t.Funcs {
				frames = append(frames, c.reporter(sizes).Describe(c.plan.Of(fn)))
			}
		}
	}
	return frames
}

// checkBudgets enforces maxframe. It measures for amd64, so that every host agrees.
func (c *compiler) checkBudgets() {
	for t, checked := range c.checked {
		at := c.Fset.Position(t.Decl.Name.Pos())
		switch {
		case t.MaxFrame == 0:
		case checked.Fibers != nil:
			c.Diagnostics = append(c.Diagnostics, diag.Errorf(at, "%s has maxframe=%d, but runs on a fiber, whose stack is larger", t.Name, t.MaxFrame).
				WithFix("%s", checked.Fibers[0].Fix))
		case t.Funcs != nil:
			if described := c.reporter(typing.AMD64).Describe(c.plan.Of(t.Funcs[0])); described.Size > t.MaxFrame {
				c.Diagnostics = append(c.Diagnostics,
					diag.Errorf(at, "the frame of %s is %d bytes, over maxframe=%d: %s", t.Name, described.Size, t.MaxFrame, blame(described, t.MaxFrame)).
						WithFix("finish with these before the suspension, keep pointers to them, or raise the limit; corogen frames shows every field"))
			}
		}
	}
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
