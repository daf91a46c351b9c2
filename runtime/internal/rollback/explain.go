package rollback

import (
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A walk keeps no paths, since nearly all walks succeed. One that fails is made again, one op at a
// time, noting which op has queued each region. The path is then read from the problem backwards.

// An origin is the place in a region that led to another, or to the problem.
type origin struct {
	region int // or -1 for none
	offset uintptr
	key    reflect.Value // of the entry, if the region is a map
	inKey  bool
}

type explainer struct {
	*walker
	origins []origin // for each region
	failure origin
}

// explain returns the error for a walk that has just failed. It also covers the schedulers of c.
func (w *walker) explain(purpose purpose, c *checkpoint) error {
	first := w.problem
	w.begin(&w.present, purpose, nil)
	defer w.end(&w.present)
	e := explainer{walker: w}
	e.run()
	if w.problem == nil {
		w.scanSchedulers(c)
		e.run()
	}
	if w.problem == nil { // another goroutine has mended it
		return first.At(classify.Path{})
	}
	return w.problem.At(e.path())
}

// run is the walker's, for regions that have no origin.
func (e *explainer) run() {
	e.note(origin{region: -1})
	for ; e.walked < len(e.regions) && e.problem == nil; e.walked++ {
		e.traceRegion(e.walked)
	}
}

// note records o as the origin of the regions that have none yet.
func (e *explainer) note(o origin) {
	for len(e.origins) < len(e.regions) {
		e.origins = append(e.origins, o)
	}
	e.failure = o
}

func (e *explainer) traceRegion(i int) {
	r := e.regions[i]
	m := r.plan.entries
	if m == nil {
		e.enter(r.plan, r.addr)
		e.failure = origin{region: i}
		e.walkValues(r.plan, r.addr, uintptr(r.count), origin{region: i})
		return
	}
	m.open(r.addr)
	defer m.close()
	for range m.each() {
		key := m.iter.Key()
		e.walkValues(m.key.plan, m.key.addr, 1, origin{region: i, key: key, inKey: true})
		e.walkValues(m.value.plan, m.value.addr, 1, origin{region: i, key: key})
	}
}

// walkValues is scan for count values that lie at from.
func (e *explainer) walkValues(p *plan, first memory.Addr, count uintptr, from origin) {
	for i := uintptr(0); i < count && len(p.ops) > 0; i++ {
		for j, o := range p.ops {
			if e.problem != nil {
				return
			}
			value, at := first.Plus(i*p.size), from
			at.offset += i*p.size + o.offset
			if o.kind == opArray && o.target.size > 0 {
				e.walkValues(o.target, value.Plus(o.offset), o.number, at)
			} else {
				e.scan(&plan{ops: p.ops[j : j+1]}, value, 1)
				e.note(at)
			}
		}
	}
}

func (e *explainer) path() classify.Path {
	var steps []origin
	for o := e.failure; o.region >= 0; o = e.origins[o.region] {
		steps = append(steps, o)
	}
	n := namer{rules: e.rules, path: classify.Root(e.rootPlan.t.Reflect)}
	isSlice := false
	for _, o := range slices.Backward(steps) {
		switch r := e.regions[o.region]; {
		case o.inKey:
			n.path = n.path.Key(o.key)
			isSlice = n.descend(r.plan.t.Key, memory.Addr{}, o.offset)
		case o.key.IsValid():
			n.path = n.path.Key(o.key)
			isSlice = n.descend(r.plan.t.Elem, memory.Addr{}, o.offset)
		default:
			i := o.offset / r.plan.size
			if isSlice {
				n.index(i)
			}
			isSlice = n.descend(r.plan.t, r.addr.Plus(i*r.plan.size), o.offset%r.plan.size)
		}
	}
	return n.path
}

// A namer builds a path in the words of the game's source. It passes over the runtime's own fields.
type namer struct {
	rules     *classify.Rules
	path      classify.Path
	inRuntime bool
}

func (n *namer) index(i uintptr) {
	if !n.inRuntime {
		n.path = n.path.Index(int(i))
	}
}

// descend extends the path from a t at addr, which may be nil, to what lies at offset in it. It
// reports whether that is a slice.
func (n *namer) descend(t *classify.Type, addr memory.Addr, offset uintptr) (isSlice bool) {
	frame := n.rules.Catalog.Frame(t.Reflect)
	switch {
	case frame != nil:
		n.path = n.path.Task(frame.Name())
	case t.Frame && !t.Runtime && !addr.IsNil():
		n.path = n.path.Task(taskName(addr.Value(t.Reflect)))
	case t.Reflect == frameType && !addr.IsNil() && addr.Value(frameType).Elem().Kind() == reflect.Func:
		n.path = n.path.Task("Until") // the only one whose frame is a function
	}
	if t.Kind == classify.Array && t.Elem.Reflect.Size() > 0 {
		size := t.Elem.Reflect.Size()
		n.index(offset / size)
		return n.descend(t.Elem, within(addr, offset-offset%size), offset%size)
	}
	f := fieldAt(t, offset)
	if f == nil {
		return t.Kind == classify.Slice
	}
	n.inRuntime = t.Runtime || t.Kind != classify.Struct
	switch {
	case n.inRuntime || f.Type.Frame:
	case frame != nil:
		n.path = n.path.Variable(variableName(frame, t, addr, f.Name))
	default:
		n.path = n.path.Field(f.Name)
	}
	return n.descend(f.Type, within(addr, f.Offset), offset-f.Offset)
}

func within(addr memory.Addr, offset uintptr) memory.Addr {
	if addr.IsNil() {
		return addr
	}
	return addr.Plus(offset)
}

// fieldAt returns the field of state that has the byte at offset, or that has no size and is refused there.
func fieldAt(t *classify.Type, offset uintptr) *classify.Field {
	for i := range t.Fields {
		f := &t.Fields[i]
		if f.Type != nil && (offset-f.Offset < f.Reflect.Size() || offset == f.Offset && f.Type.Kind == classify.Refused) {
			return f
		}
	}
	return nil
}

// variableName returns the source's name for a field of a frame. Where several variables share the
// field, the frame's state tells which is there now.
func variableName(frame *resume.Frame, t *classify.Type, addr memory.Addr, field string) string {
	var candidates []int
	if declared, ok := t.Reflect.FieldByName("state"); ok && !addr.IsNil() && !frame.IsClosure() {
		if state := addr.Plus(declared.Offset).Value(declared.Type); state.CanUint() && state.Uint() < uint64(len(frame.States)) {
			candidates = slices.Clone(frame.States[state.Uint()].Live)
		}
	}
	for i := range frame.Variables {
		candidates = append(candidates, i)
	}
	for _, i := range candidates {
		if v := frame.Variables[i]; v.Field == field {
			return v.Name
		}
	}
	return field
}

// taskName names the task of a frame that the catalog does not know.
func taskName(frame reflect.Value) string {
	var t trace.Trace
	if tracer, ok := frame.Addr().Interface().(trace.Tracer); ok {
		t.Add(tracer)
	}
	if calls := t.Calls(); len(calls) > 0 {
		return calls[len(calls)-1].Task
	}
	return frame.Type().String()
}
