package emit

// An iterator that is lowered gets the frames of a generator, and a private constructor if a
// loop starts it. All stand in the output of the first task that needs them, and are named after it:
//
//	for e := range w.Enemies() {  =>  f.iterator = alarmFrame_worldEnemiesGen(w)
//	for e := range seq {          =>  f.iterator = abi.BorrowSeq(co, seq, "the range over seq in alarm")

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// placeIterators gives each iterator that tasks need to the first of them that does, and names its frame.
func (p *Package) placeIterators(tasks []*ir.Task) {
	for _, host := range tasks {
		if host.Iterator || p.plan.Frames(host) == nil {
			continue
		}
		for work := []*ir.Task{host}; len(work) > 0; work = work[1:] {
			for _, used := range work[0].Iterators() {
				it := p.plan.Iterator(used)
				if p.plan.Frames(it) == nil || p.frames[used] != "" {
					continue
				}
				p.frames[used] = p.private.Claim(p.frames[host.Task] + "_" + strings.TrimSuffix(frameBase(used), "Frame"))
				p.hosted[host], work = append(p.hosted[host], it), append(work, it)
			}
		}
	}
	for _, t := range tasks {
		if p.plan.Frames(t) == nil || p.frames[t.Task] == "" {
			continue // it is not written
		}
		for n := range t.Walk() {
			if start, ok := n.(*ir.Iterate); ok {
				p.started[start.Iterator] = true
			}
		}
	}
}

// WithIterators returns tasks, each followed by the iterators whose frames are written with its own.
func (p *Package) WithIterators(tasks []*ir.Task) (all []*ir.Task) {
	for _, t := range tasks {
		all = append(append(all, t), p.hosted[t]...)
	}
	return all
}

// turnTo makes t the task being written. An iterator's source may be another file than the output's.
func (f *file) turnTo(t *ir.Task) {
	f.task, f.origin = t, f.source
	if t.Iterator {
		f.origin = f.Files[slices.IndexFunc(f.Files, func(file *typed.File) bool {
			return file.Syntax.FileStart <= t.Decl.Pos() && t.Decl.Pos() < file.Syntax.FileEnd
		})]
	}
	if _, known := f.decorations[f.origin.Syntax]; !known {
		f.decorations[f.origin.Syntax] = decorate(f.Fset, f.origin.Syntax)
	}
	f.decorated = f.decorations[f.origin.Syntax]
}

func (p *Package) iteratorConstructorName(it *task.Task) string {
	return p.derive(p.frames[it] + "Gen")
}

// iteratorConstructor writes the function that starts the iterator being written, unless it is only ever passed yield.
func (f *file) iteratorConstructor() {
	t := f.task
	if !f.started[t.Task] {
		return
	}
	l, made, params := f.plan.Frames(t)[0], local("f"), fields()
	var inputs []*ir.Var
	for _, v := range l.Params {
		input := parameter(v.Name, "arg")
		inputs, params.List = append(inputs, input), append(params.List, field(f.ident(input), f.typ(v.Type)))
	}
	if sig := t.Func.Signature(); sig.Variadic() {
		params.List[len(inputs)-1].Type = f.speller().Parameter(sig, sig.Params().Len()-1)
	}
	name, start := f.iteratorConstructorName(t.Task), "NewIterator"
	if l.LeafIterator {
		start = "NewLeafIterator"
	}
	decl := &dst.FuncDecl{Name: f.generated(name), Type: funcType(params, star(f.abi("Gen", f.typ(l.Yields))))}
	decl.Type.TypeParams = f.typeParams(t.TypeParams)
	decl.Body = block(slices.Concat(
		[]dst.Stmt{define(f.ident(made), call(f.abi("New", f.frameType(l.Func, t.OwnTypeArgs()))))},
		f.fillFrame(made, l, inputs),
		[]dst.Stmt{returns(call(f.abi(start, f.typ(l.Yields)), f.ident(made)))},
	)...)
	f.declare(fmt.Sprintf("%s starts %s for a loop that suspends.", name, t.Name), decl)
}

func (w *writer) iterate(e *ir.Iterate) dst.Expr {
	if !w.plan.Borrows(e) {
		start := call(w.instance(w.generated(w.iteratorConstructorName(e.Iterator)), e.TypeArgs), w.exprs(e.Args)...)
		start.Ellipsis = e.Spread
		return start
	}
	co := w.nilPointerTo("Co")
	if w.layout.Yields == nil {
		co = w.ident(w.co)
	}
	return call(w.abi([...]string{"BorrowSeq0", "BorrowSeq", "BorrowSeq2"}[e.Values]), co, w.expr(e.Func), quote(e.Text))
}
