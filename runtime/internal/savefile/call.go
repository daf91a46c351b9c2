package savefile

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A frameType is the Go type of a frame, or of a closure's captures, with its description.
type frameType struct {
	*program
	typ   reflect.Type
	frame *resume.Frame // nil if it has none
	own   *runtimeFrame // nil unless it is the runtime's

	state, list, lost slot   // the fields "state", DeferList and ArgumentsLost
	flags             []slot // by defer

	resultOnce sync.Once
	result     reflect.Type

	mu     sync.RWMutex
	shapes map[string]*callAt // by what keyOf gives
}

// A slot is a field of a frame. Its type is nil if there is no such field.
type slot struct {
	offset uintptr
	typ    reflect.Type
}

func (ft *frameType) slot(name string) (s slot) {
	if name != "" {
		s.offset, s.typ = fieldAt(ft.typ, name)
	}
	return s
}

func (s slot) in(frame address) reflect.Value { return frame.Plus(s.offset).Value(s.typ) }

// isSet reports whether the field, a bool or something that begins with a pointer, is there and not zero.
func (s slot) isSet(frame address) bool {
	switch {
	case s.typ == nil:
		return false
	case s.typ.Kind() == reflect.Bool:
		return *memory.As[bool](frame.Plus(s.offset))
	}
	return !frame.Plus(s.offset).Load().IsNil()
}

func (p *program) frameTypeOf(t reflect.Type) *frameType {
	if ft, ok := p.frames.Load(t); ok {
		return ft.(*frameType)
	}
	ft := &frameType{program: p, typ: t, frame: p.Frame(t), own: runtimeFrameOf(t), shapes: map[string]*callAt{}}
	if ft.own != nil {
		ft.frame = &ft.own.Frame
	}
	if f := ft.frame; f != nil {
		if t.Kind() == reflect.Struct && !f.IsClosure() {
			if _, ok := t.FieldByName("state"); ok {
				ft.state = ft.slot("state")
			}
		}
		ft.list, ft.lost = ft.slot(f.DeferList), ft.slot(f.ArgumentsLost)
		for _, d := range f.Defers {
			ft.flags = append(ft.flags, ft.slot(cmp.Or(d.Flag, d.Frame)))
		}
	}
	return cached(&p.frames, t, func() *frameType { return ft })
}

// stateOf returns the index in States of the frame at p, or their number if it has ended or runs its defers.
func (ft *frameType) stateOf(p address) int {
	switch {
	case ft.own != nil && ft.own.state != nil:
		return ft.own.state(p.Value(ft.typ))
	case ft.state.typ == nil:
		return 0
	case ft.state.typ.Size() == 1:
		return min(int(*memory.As[uint8](p.Plus(ft.state.offset))), len(ft.frame.States))
	}
	return min(int(ft.state.in(p).Uint()), len(ft.frame.States))
}

// A callAt is the shape of a frame at one place, with one set of pending defers.
type callAt struct {
	*shape
	child       *frameType // the callee that is embedded there, if there is one
	childOffset uintptr
}

func (ft *frameType) closure() *shape { return ft.callAt(address{}).shape }

// callAt returns the shape of the frame at p.
func (ft *frameType) callAt(p address) *callAt {
	var buffer [32]byte
	key, state := buffer[:0], 0
	if ft.frame != nil && !p.IsNil() {
		state = ft.stateOf(p)
		key = append(wire.AppendCount(key, state), bit(ft.list.isSet(p)), bit(ft.lost.isSet(p)))
		for _, flag := range ft.flags {
			key = append(key, bit(flag.isSet(p)))
		}
	}
	ft.mu.RLock()
	c := ft.shapes[string(key)]
	ft.mu.RUnlock()
	if c != nil {
		return c
	}
	made := ft.newCallAt(p, state)
	ft.mu.Lock()
	defer ft.mu.Unlock()
	c = cmp.Or(ft.shapes[string(key)], made)
	ft.shapes[string(key)] = c
	return c
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// These name the fields of a call that are no variables, and mark calls and variables.
const (
	deferField = "defer"  // a pending deferred call
	listField  = "defers" // those that were deferred in loops
	frameField = "call"   // in a pending deferred call that waits: its frame

	literalMark = "literal"
	lostMark    = "lost"
	sharedMark  = "shared"
	firstMark   = "first"
)

func (ft *frameType) newCallAt(p address, state int) *callAt {
	f := ft.frame
	if f == nil {
		return &callAt{shape: ft.undescribed()}
	}
	place := f.PlaceAt(state)
	s := ft.newCall(place, f.FullTask()+ft.typeArguments(ft.typ), marks(f.Literal != "", literalMark, ft.lost.isSet(p), lostMark))
	for _, i := range place.Pending {
		if ft.flags[i].isSet(p) {
			pending := ft.newCall(&f.Defers[i], "", "")
			if name := f.Defers[i].Frame; name != "" {
				call := ft.plainField(frameField, name)
				pending.addField(call, call.shape.wire)
			}
			s.addField(field{name: deferField, shape: pending}, pending.wire)
		}
	}
	if ft.list.isSet(p) {
		list := ft.plainField(listField, f.DeferList)
		s.addField(list, list.shape.wire)
	}
	c := &callAt{shape: s}
	if child := ft.slot(place.Child); child.typ != nil {
		c.child, c.childOffset = ft.frameTypeOf(child.typ), child.offset
	}
	return c
}

// marks joins the names whose conditions hold.
func marks(a bool, nameA string, b bool, nameB string) string {
	return strings.TrimSpace(strings.Repeat(nameA, int(bit(a))) + " " + strings.Repeat(nameB, int(bit(b))))
}

func hasMark(marks, mark string) bool { return slices.Contains(strings.SplitN(marks, " ", 8), mark) }

// newCall returns a shape with the variables that are live at place.
func (ft *frameType) newCall(place *resume.Place, name, marked string) *shape {
	wait := []string{place.Text, string(place.Kind), place.Callee, place.Label, string(place.Prints), marked}
	s := &shape{typ: ft.typ, size: ft.typ.Size(), kind: callShape, wire: &wire.Type{Kind: wire.Call, Name: name, Wait: wait}}
	for _, i := range place.Live {
		v := &ft.frame.Variables[i]
		f := ft.variable(v)
		s.addField(f, ft.variableType(f.shape, marks(v.Shared, sharedMark, v.First, firstMark)))
	}
	return s
}

func (p *program) variableType(elem *shape, marked string) *wire.Type {
	type variable struct {
		elem   *wire.Type
		marked string
	}
	return cached(&p.leaves, variable{elem.wire, marked}, func() *wire.Type {
		return &wire.Type{Kind: wire.Variable, Name: marked, Elem: elem.wire}
	})
}

func (ft *frameType) plainField(name, goName string) field {
	offset, t := fieldAt(ft.typ, goName)
	return field{name: name, offset: offset, shape: ft.shapeOf(t)}
}

func (ft *frameType) variable(v *resume.Variable) field {
	f := ft.plainField(v.Name, v.Field)
	switch {
	case v.Cell && !v.Boxed:
		// A closure is written once for each value that holds it, so its cells are never its own.
		f.shape, f.home = f.shape.elem(), ownCell
		if v.Shared || ft.frame.IsClosure() {
			f.home = capturedCell
		}
	case v.Lent && !v.Boxed:
		f.home = lentField
	default:
		f.home = ownField
	}
	if ft.own != nil && v.Field == "" {
		f.shape = ft.own.whole(ft)
	}
	return f
}

// undescribed returns the shape of a frame of the runtime's that no file can hold.
func (ft *frameType) undescribed() *shape {
	s := &shape{typ: ft.typ, size: ft.typ.Size(), kind: callShape, wire: &wire.Type{Kind: wire.Call, Name: ft.fullName(ft.typ)}}
	s.notForFile = cmp.Or(busyPart(ft.rules.Of(ft.typ), map[*classify.Type]bool{}), noFileFor(ft.typ))
	for _, f := range ft.rules.Of(ft.typ).Fields {
		if f.Role == classify.State {
			described := ft.plainField(f.Name, f.Name)
			s.addField(described, described.shape.wire)
		}
	}
	return s
}

// busyPart returns the problem of a fiber or an Offload that a frame of the runtime's can hold, or nil.
func busyPart(t *classify.Type, seen map[*classify.Type]bool) *classify.Problem {
	if t == nil || seen[t] || t.Kind == classify.Scheduler {
		return nil
	}
	if seen[t] = true; t.Problem != nil && t.Problem.Busy {
		return t.Problem
	}
	problem := busyPart(t.Elem, seen)
	for _, f := range t.Fields {
		problem = cmp.Or(problem, busyPart(f.Type, seen))
	}
	return problem
}

// framesAt returns the frames of a chainShape or a frameShape.
func framesAt(s *shape, p address) engine.Calls {
	switch {
	case s.kind == chainShape:
		return *memory.As[engine.Calls](p)
	case p.Load().IsNil():
		return nil
	}
	return engine.Calls{p.Value(s.typ).Interface().(trace.Tracer)}
}

// callsAt yields the calls of the frames at p, outermost first.
func (p *program) callsAt(s *shape, at address) iter.Seq2[span, *classify.Problem] {
	return func(yield func(span, *classify.Problem) bool) {
		for _, frame := range framesAt(s, at) {
			for call, problem := range p.callsOf(frame) {
				if !yield(call, problem) {
					return
				}
			}
		}
	}
}

// callsOf yields the call of a frame, and those that are embedded in it.
func (p *program) callsOf(frame trace.Tracer) iter.Seq2[span, *classify.Problem] {
	return func(yield func(span, *classify.Problem) bool) {
		for ft, at := p.openFrame(frame); ft != nil; {
			if problem := ft.problem(); problem != nil {
				yield(span{}, problem)
				return
			}
			c := ft.callAt(at)
			if !yield(span{at, c.shape, 1}, nil) {
				return
			}
			if ft.own != nil && ft.own.wraps != "" {
				ft, at = p.openFrame(member(at.Value(ft.typ), ft.own.wraps).Interface())
			} else {
				ft, at = c.child, at.Plus(c.childOffset)
			}
		}
	}
}

// openFrame returns the type and address of a frame. The few that are no pointers are copied.
func (p *program) openFrame(frame any) (*frameType, address) {
	v := reflect.ValueOf(frame)
	if v.Kind() != reflect.Pointer {
		copied := reflect.New(v.Type())
		copied.Elem().Set(v)
		v = copied
	}
	return p.frameTypeOf(v.Type().Elem()), memory.Target(v)
}

// problem returns why no call with this frame is state, or nil.
func (ft *frameType) problem() *classify.Problem {
	if ft.frame != nil {
		return nil
	}
	class := ft.rules.Of(ft.typ)
	if class.Problem == nil && !class.Runtime {
		return &classify.Problem{What: fmt.Sprintf("nothing describes the frame %v", ft.typ), Fix: "run corogen again"}
	}
	return class.Problem
}
