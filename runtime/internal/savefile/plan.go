package savefile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/catalog"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A purpose is what a frame is loaded for.
type purpose uint8

const (
	toResume  purpose = iota
	toUnwind          // only its pending defers will run
	toRestart         // it begins again with its first arguments
)

type planKey struct {
	call    *wire.Type
	purpose purpose
}

// A plan says how the calls of one type in a file become frames.
type plan struct {
	problem error      // why they cannot
	ft      *frameType // nil if there is a problem, or nothing to unwind
	match   resume.Match
	place   *resume.Place
	targets []destination // by field of the call
}

// A destination says where a field of a saved call goes. Its zero value drops the field.
type destination struct {
	fields  []field       // a variable may be wanted twice
	copied  bool          // it was another function's variable, so it must not move into this frame
	isDefer bool          // it is a deferred call's function or frame
	inner   []destination // for a pending deferred call
}

// savedCall returns what package resume needs of a call, and the fields that hold its variables and defers.
func savedCall(t *wire.Type) (saved resume.Saved, variables, defers []int) {
	var wait [6]string
	copy(wait[:], t.Wait)
	saved.Task, _, _ = strings.Cut(t.Name, "[")
	saved.Text, saved.Kind, saved.Callee, saved.Label, saved.Prints = wait[0], resume.Kind(wait[1]), wait[2], wait[3], resume.Prints(wait[4])
	saved.InLiteral, saved.ArgumentsLost = hasMark(wait[5], literalMark), hasMark(wait[5], lostMark)
	for i, f := range t.Fields {
		switch {
		case f.Type.Kind == wire.Variable:
			v := resume.SavedVariable{Name: f.Name, Shared: hasMark(f.Type.Name, sharedMark), First: hasMark(f.Type.Name, firstMark)}
			saved.Variables, variables = append(saved.Variables, v), append(variables, i)
		case f.Type.Kind == wire.Call:
			defers = append(defers, i)
		case f.Name == listField:
			saved.Listed = true
		}
	}
	return saved, variables, defers
}

func (d *decoder) planFor(call *wire.Type, purpose purpose) *plan {
	p := d.plans[planKey{call, purpose}]
	if p == nil {
		p = new(plan)
		if p.problem = d.makePlan(p, call, purpose); p.problem != nil {
			p.ft = nil
		}
		d.plans[planKey{call, purpose}] = p
	}
	return p
}

// spendOn charges for matching a call, since a small file can name one large type many times.
func (d *decoder) spendOn(call *wire.Type) bool {
	size := len(call.Name)
	for _, part := range call.Wait {
		size += len(part)
	}
	return d.spend(len(call.Fields), 256) && d.spend(size, 16)
}

func (d *decoder) makePlan(p *plan, call *wire.Type, purpose purpose) error {
	if !d.spendOn(call) {
		return d.err
	}
	saved, variables, defers := savedCall(call)
	for _, i := range defers {
		if !d.spendOn(call.Fields[i].Type) {
			return d.err
		}
		pending, _, _ := savedCall(call.Fields[i].Type)
		saved.Defers = append(saved.Defers, pending)
	}
	if err := d.match(p, &saved, purpose); err != nil || p.match.Frame == nil {
		return err
	}
	f := p.match.Frame
	t := d.linked(d.framePath(f), f.Struct, d.renamed(call.Name[len(saved.Task):]))
	if t == nil {
		return errors.New("this program never makes such a call, with these type arguments")
	}
	p.ft, p.place = d.frameTypeOf(t), f.PlaceAt(p.match.State)
	if p.ft.frame != f {
		return damaged("%v is no frame of %s", t, f.Name())
	}
	var err error
	if p.targets, err = d.destinations(p.ft, call, variables, p.match.Loads); err != nil {
		return err
	}
	for i, m := range p.match.Defers {
		if p.targets[defers[i]].inner, err = d.deferDestinations(p.ft, call.Fields[defers[i]].Type, m); err != nil {
			return fmt.Errorf("in the pending defer %s, %w", saved.Defers[i].Text, err)
		}
	}
	if saved.Listed && purpose != toRestart {
		return d.plainDestination(p.ft, call, p.targets, listField, f.DeferList)
	}
	return nil
}

// match asks package resume where the call goes on.
func (d *decoder) match(p *plan, saved *resume.Saved, purpose purpose) error {
	program, lenient := d.Program, d.config.Lenient
	if runtimeProgram().Task(saved.Task) != nil {
		program = runtimeProgram()
	}
	var why *resume.Mismatch
	switch {
	case purpose == toRestart:
		p.match, why = program.MatchRestart(saved)
	case purpose == toUnwind:
		p.match, why = program.MatchDefers(saved, lenient)
	case saved.Kind == resume.Exit:
		p.match, why = program.MatchExit(saved, lenient)
	default:
		p.match, why = program.Match(saved, lenient)
	}
	if why != nil {
		return why
	}
	return nil
}

// framePath returns the path of the package that declares a frame's struct.
func (p *program) framePath(f *resume.Frame) string {
	for _, own := range runtimeFrames() {
		if &own.Frame == f {
			return runtimePath + own.pkg
		}
	}
	return p.PackagePath(f.Package)
}

func (d *decoder) destinations(ft *frameType, call *wire.Type, variables []int, loads []resume.Load) ([]destination, error) {
	all := make([]destination, len(call.Fields))
	var filled []string
	for _, load := range loads {
		v, i := &ft.frame.Variables[load.To], variables[load.From]
		saved, f := call.Fields[i].Type, ft.variable(v)
		if !d.fits(saved.Elem, f.shape) {
			return nil, fmt.Errorf("%s was a %s, and is now a %v", v.Name, saved.Elem.Name, f.shape.typ)
		}
		if !slices.Contains(filled, v.Field) {
			filled, all[i].fields, all[i].copied = append(filled, v.Field), append(all[i].fields, f), hasMark(saved.Name, sharedMark)
		}
	}
	return all, nil
}

func (d *decoder) deferDestinations(ft *frameType, call *wire.Type, m resume.DeferMatch) ([]destination, error) {
	_, variables, _ := savedCall(call)
	all, err := d.destinations(ft, call, variables, m.Loads)
	if err != nil {
		return nil, err
	}
	if name := ft.frame.Defers[m.Index].Frame; name != "" {
		return all, d.plainDestination(ft, call, all, frameField, name)
	}
	if slices.ContainsFunc(call.Fields, func(f wire.Field) bool { return f.Type.Kind == wire.Calls }) {
		return nil, errors.New("the call no longer waits")
	}
	return all, nil
}

// plainDestination sends the field of a call that holds deferred calls to a field of the frame.
func (d *decoder) plainDestination(ft *frameType, call *wire.Type, all []destination, name, goName string) error {
	f := ft.plainField(name, goName)
	i := slices.IndexFunc(call.Fields, func(saved wire.Field) bool { return saved.Name == name && d.fits(saved.Type, f.shape) })
	if i < 0 {
		return errors.New("a deferred call now waits, and did not")
	}
	all[i] = destination{fields: []field{f}, isDefer: true}
	return nil
}

// prepare sets the fields of a new frame that say where it stands.
func (p *plan) prepare(frame address) {
	ft := p.ft
	if ft.state.typ != nil {
		ft.state.in(frame).SetUint(uint64(p.match.State))
	}
	if ft.lost.typ != nil {
		ft.lost.in(frame).SetBool(p.match.ArgumentsLost)
	}
	for _, m := range p.match.Defers {
		if flag := ft.flags[m.Index]; flag.typ.Kind() == reflect.Bool {
			flag.in(frame).SetBool(true)
		}
	}
}

// placeVariables gives each variable that others point to its address in a new frame. It reads the call.
func (d *decoder) placeVariables(call *wire.Type, to []destination, r *wire.Reader, frame address) {
	for i, present := range r.Fields(call) {
		switch t := call.Fields[i].Type; {
		case !present:
		case to[i].inner != nil:
			d.placeVariables(t, to[i].inner, r, frame)
		case t.Kind != wire.Variable:
			r.Skip(t)
		case !r.IsShared():
			r.Skip(t.Elem)
		default:
			ref := r.Ref()
			if len(to[i].fields) == 0 || to[i].copied || to[i].fields[0].home >= ownCell {
				continue
			}
			if v := to[i].fields[0].variable(frame); d.isWhole(ref, v) && d.objects[ref.Object].shape == nil {
				d.objects[ref.Object] = loaded{span: v, unread: true}
			}
		}
	}
}

// isWhole reports whether ref is to all of a run that fits v.
func (d *decoder) isWhole(ref wire.Ref, v span) bool {
	if ref.Object < 0 || len(ref.Path) > 0 {
		return false
	}
	o := &d.file.Objects[ref.Object]
	return o.Kind == wire.Run && o.Len == v.n && d.fits(o.Type, v.shape)
}

// readCall reads the fields of a call into a frame.
func (d *decoder) readCall(call *wire.Type, to []destination, r *wire.Reader, frame address) {
	d.trail.EnterCall(call)
	for i, present := range r.Fields(call) {
		t, from := call.Fields[i].Type, r
		if !present {
			if to[i].inner == nil && len(to[i].fields) == 0 {
				continue
			}
			// One bit of the file stands for all these fields. A nested call may rewind the reader, which changes nothing.
			d.spend(t.Width(), 8)
			d.zeros, from = wire.Zeros(t), &d.zeros
		}
		d.trail.Enter(call.Fields[i].Name)
		if to[i].inner != nil {
			d.readCall(t, to[i].inner, from, frame)
		} else if len(to[i].fields) == 0 {
			r.Skip(t)
		}
		start := *from
		for _, f := range to[i].fields {
			*from = start
			d.origin.inDefer = to[i].isDefer
			d.readVariable(t, &f, from, frame, present)
			d.origin.inDefer = false
		}
		if d.trail.Leave(); d.err != nil {
			break
		}
	}
	d.trail.Leave()
}

func (d *decoder) readVariable(t *wire.Type, f *field, r *wire.Reader, frame address, present bool) {
	p := frame.Plus(f.offset)
	if f.home == plainField {
		d.value(t, f.shape, r, p)
		return
	}
	if !r.IsShared() {
		if f.home >= ownCell {
			cell, ok := d.allocate(f.shape, 1)
			if !ok {
				return
			}
			p.Store(cell.start)
			p = cell.start
		}
		if present || f.shape.form != nil && f.shape.form.neverZero {
			d.value(t.Elem, f.shape, r, p)
		}
		return
	}
	ref, v := r.Ref(), spanOf(f.shape, p)
	switch {
	case f.home >= ownCell:
		d.refer(reference{Ref: ref, want: v, from: p})
	case v.size() == 0:
	case !d.isWhole(ref, v):
		d.failf("it no longer fits what was saved")
	case d.objects[ref.Object].start == p:
		d.readPlaced(ref.Object)
		d.noteReference(ref.Object)
	default: // it is now a copy of a variable that never changes
		saved := d.file.Objects[ref.Object].Type
		d.enqueue(ref.Object, func(r *wire.Reader) { d.elements(saved, v, r, v.n > 1) })
	}
}

// closure loads a function value that a task has made.
func (d *decoder) closure(choice *wire.Type, s *shape, r *wire.Reader, into address) {
	call := choice.Elem
	p := d.planFor(call, toResume)
	var f *catalog.Func
	problem := p.problem
	if problem == nil {
		if f = d.Closure(p.ft.typ); f == nil {
			problem = errors.New("it is no closure")
		}
	}
	if problem != nil {
		r.Owned()
		d.blame(d.addReason(nil, call, problem), nil)
		return
	}
	bind := func(captures reflect.Value) error {
		fn, _ := f.Make(captures)
		return assign(s, into, fn)
	}
	d.box(choice, p.ft.closure(), r, bind, func(r *wire.Reader, captures address) {
		d.origin.inDefer = false
		d.readCall(call, p.targets, r, captures)
	})
}
