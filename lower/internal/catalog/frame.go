package catalog

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/container/intsets"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/runtime/abi/resume"
)

// A taskDescriber describes the structs of one task.
type taskDescriber struct {
	*describer
	task   *check.Task
	sites  []site
	shadow map[token.Pos]int // see countShadows

	literals map[ast.Node]int       // the index of each one's site
	closures map[*resume.Place]bool // those of closures' structs
	nodes    map[token.Pos]ast.Node // see outermostAt
}

func (d *describer) describeTask(checked *check.Task, t *ir.Task, layouts []*frame.Layout) (structs []*Struct) {
	td := &taskDescriber{describer: d, task: checked, shadow: countShadows(d.Info.Scopes[t.Decl.Type])}
	td.literals, td.closures = map[ast.Node]int{}, map[*resume.Place]bool{}
	for _, l := range layouts {
		structs = append(structs, td.describeFrame(l))
	}
	for _, c := range t.Closures {
		structs = append(structs, td.describeClosure(c))
	}
	td.warnOfUnnamedDefers(t)
	td.identifySites()
	return structs
}

// A frameDescriber describes one frame.
type frameDescriber struct {
	*taskDescriber
	*Struct
	layout  *frame.Layout
	names   map[*ir.Var]variableName
	indexes map[entry]int // in Variables
	lent    map[*ir.Var]bool
}

func (d *taskDescriber) newStruct(name, literal string, body *ast.BlockStmt) *Struct {
	s := &Struct{Frame: resume.Frame{Package: d.out.Name, Task: d.task.Name, Literal: literal, Struct: name}, Source: d.task, Body: body}
	if literal == "" {
		s.Was, s.Restart = d.earlierNames(d.task.Func), d.task.Restart
	}
	return s
}

func (d *taskDescriber) describeFrame(l *frame.Layout) *Struct {
	literal := strings.TrimPrefix(strings.TrimPrefix(l.Name, d.task.Name), ".")
	f := &frameDescriber{
		taskDescriber: d, Struct: d.newStruct(d.structs.FrameName(l.Func), literal, d.task.Funcs[l.Index].Body), layout: l,
		names: d.nameVariables(l.Func), indexes: map[entry]int{}, lent: lentVariables(l),
	}
	lit, _ := d.task.Funcs[l.Index].Node.(*ast.FuncLit)
	f.IsGeneric, f.IsValue = len(l.Task.TypeParams) > 0, d.task.Values[lit] != nil
	f.States, f.Defers = make([]resume.Place, len(l.States)), make([]resume.Place, len(l.Defers))
	deferred := map[*ir.Var]bool{}
	for _, call := range l.Defers {
		for _, v := range ir.Vars(call.Call) {
			deferred[v] = true
		}
	}
	pending := pendingDefers(l)
	for i, s := range l.States {
		f.describeState(&f.States[i], s, deferred)
		f.States[i].Pending = pending[s.Block.Index].AppendTo(nil)
	}
	for i, call := range l.Defers {
		f.describeDefer(&f.Defers[i], call)
	}
	for _, v := range l.Results {
		f.Results = append(f.Results, f.variable(v))
	}
	f.describeExit()
	f.describePinned()
	return f.Struct
}

// describeState fills in place. deferred holds the variables that deferred calls mention: unless
// something else needs one, it has a value only while its call is pending.
func (f *frameDescriber) describeState(place *resume.Place, s *frame.State, deferred map[*ir.Var]bool) {
	l := f.layout
	if s.Suspend == nil {
		place.Kind, f.Positions = resume.Start, append(f.Positions, f.Fset.Position(l.Pos))
		if l.Index > 0 {
			f.addLiteral(place, f.task.Funcs[l.Index].Node)
		}
	} else {
		f.Positions = append(f.Positions, f.Fset.Position(s.Suspend.Pos))
		f.describeWait(place, s)
	}

	for _, v := range l.Kept(s) {
		isFirstValue := s.Suspend != nil && slices.Contains(l.FirstValues, v)
		if s.IsLive(v) || v == l.Receiver || f.isResult(v) || !deferred[v] && !isFirstValue {
			f.refuseMapIterator(v)
			place.Live = append(place.Live, f.variable(v))
		}
		if isFirstValue {
			place.Live = append(place.Live, f.firstValue(v))
		}
	}
	// The receiver comes first, so that it is found under any name.
	if i := slices.IndexFunc(place.Live, func(i int) bool { return f.Variables[i].Receiver }); i > 0 {
		place.Live[0], place.Live[i] = place.Live[i], place.Live[0]
	}
}

func (f *frameDescriber) describeWait(place *resume.Place, s *frame.State) {
	switch wait := s.Suspend.Wait.(type) {
	case ir.Yield:
		place.Kind = resume.Yield
	case ir.Poll:
		place.Kind = resume.Poll
	case *ir.Sleep:
		place.Kind = resume.Sleep
	case *ir.WaitTicks:
		place.Kind = resume.Ticks
	case *ir.Park:
		place.Kind = resume.Park
	case *ir.Produce:
		place.Kind = resume.Produce
	case *ir.Invoke:
		place.Kind = resume.Call
	default:
		panic(fmt.Sprintf("saves have no name for a wait of type %T", wait))
	}
	if s.Callee != nil {
		place.Direct = f.structs.FrameName(s.Callee.Func)
	}
	if s.Child != nil {
		place.Child = s.Child.Name
	}
	place.Text = s.Suspend.Text
	f.addWait(place, s.Suspend.Syntax)
}

func (f *frameDescriber) describeDefer(place *resume.Place, call ir.Defer) {
	if field := f.layout.Homes[call.Pending.ID].Field.Name; call.Waits {
		place.Frame = field
	} else {
		place.Flag = field
	}
	for _, v := range ir.Vars(call.Call) {
		if v != call.Pending && f.layout.Homes[v.ID].Field != nil { // one that has none is mentioned only for its type
			place.Live = append(place.Live, f.variable(v))
		}
	}
	f.addDefer(place, call.Pos)
}

// describeExit finds where the results lie while deferred calls wait. A named result on the heap
// is copied to the frame's own only when they are done.
func (f *frameDescriber) describeExit() {
	l := f.layout
	if f.Cleans = l.Cleans; !l.Cleans {
		return
	}
	for _, result := range l.Results {
		for _, in := range l.Recovered.Instrs {
			if copied, ok := in.(*ir.Assign); ok && copied.Targets[0].Var == result {
				result = ir.VarOf(copied.Values[0])
				break
			}
		}
		f.Exit = append(f.Exit, f.variable(result))
	}
}

// describePinned accounts for the fields that no state lists.
func (f *frameDescriber) describePinned() {
	l := f.layout
	flags := map[*ir.Var]bool{}
	for _, call := range l.Defers {
		flags[call.Pending] = true
	}
	for _, v := range l.Vars {
		switch field := l.Homes[v.ID].Field; {
		case !v.Pinned || field == nil || flags[v]:
		case v == l.DeferList:
			f.DeferList = field.Name
		case v == l.FirstValuesLost:
			f.ArgumentsLost = field.Name
		default:
			panic("saves have no name for the field " + field.Name)
		}
	}
}

func (f *frameDescriber) refuseMapIterator(v *ir.Var) {
	pointer, _ := v.Type.(*types.Pointer)
	if pointer == nil {
		return
	}
	if named, ok := pointer.Elem().(*types.Named); ok && named.Obj().Name() == "MapIter" && named.Obj().Pkg().Path() == task.ABIPath {
		f.refuse(v.Pos, f.task.Name+" suspends in a range over a map, whose position cannot be saved",
			"range over its sorted keys, slices.Sorted(maps.Keys(m)), which also makes the order the same in every run")
	}
}

// lentVariables returns those at whose fields others may point.
func lentVariables(l *frame.Layout) map[*ir.Var]bool {
	lent := map[*ir.Var]bool{}
	for _, b := range l.Blocks {
		var vars []*ir.Var
		if s, ok := b.End.(*ir.Suspend); ok {
			vars = append(vars, s.Borrows...)
		}
		for _, in := range b.Instrs {
			if hold, ok := in.(*ir.Hold); ok {
				vars = append(vars, hold.Vars...)
			}
		}
		for _, v := range vars {
			lent[v] = !v.Final && l.Homes[v.ID].Cell == ""
		}
	}
	return lent
}

// pendingDefers returns, for each block, the indexes of the Defers that may be pending at its top.
func pendingDefers(l *frame.Layout) []intsets.Sparse {
	indexes := map[*ir.Var]int{}
	for i, call := range l.Defers {
		indexes[call.Pending] = i
	}
	atTop := make([]intsets.Sparse, len(l.Blocks))
	var work, pending intsets.Sparse
	for _, b := range l.Blocks {
		work.Insert(b.Index)
	}
	flow := func(to *ir.Block) {
		if !pending.SubsetOf(&atTop[to.Index]) {
			atTop[to.Index].UnionWith(&pending)
			work.Insert(to.Index)
		}
	}
	for i := 0; work.TakeMin(&i); {
		pending.Copy(&atTop[i])
		for _, in := range l.Blocks[i].Instrs {
			for _, target := range ir.TargetsOf(in) {
				if index, isFlag := indexes[target.Var]; isFlag && clearsFlag(in) {
					pending.Remove(index)
				} else if isFlag {
					pending.Insert(index)
				}
			}
			for _, exit := range ir.ExitsOf(in) {
				flow(exit.Target)
			}
		}
		for _, target := range l.Blocks[i].End.Successors() {
			flow(*target)
		}
	}
	return atTop
}

func clearsFlag(in ir.Instr) bool {
	assign, ok := in.(*ir.Assign)
	return ok && len(assign.Values) == 1 && assign.Values[0] == ir.Expr(ir.Universe("false"))
}
