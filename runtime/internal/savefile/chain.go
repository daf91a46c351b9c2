package savefile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A chain is the calls of a coroutine, a generator or a task that has not begun, as they are loaded.
//
// If one of them cannot resume, the chain is broken. Its frames are then fit only to be unwound,
// and either a restart takes it over or the load fails.
type chain struct {
	links   []link
	claimed bool // the state reaches it

	broken   []string // why it cannot resume
	lost     []string // why it cannot be unwound either
	excused  bool     // a restart takes it over
	isNested bool     // its holder answers for it

	afresh        []link   // its wrappers and its first call at their starts, if that is marked
	startProblems []string // why those would not run either
}

// A link is one call of a chain.
type link struct {
	call     *wire.Type
	plan     *plan
	frame    address // nil if it is dropped
	embedded bool    // in the frame before it
}

// findFrames makes the frames of every chain in the file. It has to come first, since a pointer
// to a variable may be read before the call that has the variable.
func (d *decoder) findFrames() {
	r, n := d.file.Open(0), 0
	for object := range d.file.Objects {
		if d.file.Objects[object].Kind == wire.Chain && d.err == nil {
			d.objects[object].chain = d.newChain(object, &r)
			n++
		}
	}
	d.chains, d.reached, d.finishers = make(map[address]*chain, n), make([]*chain, 0, n), make([]task, 0, n+n/8)
}

func (d *decoder) newChain(object int, r *wire.Reader) *chain {
	c := &chain{links: make([]link, d.file.Objects[object].Len)}
	r.MoveTo(object)
	for i := range c.links {
		call := r.Choice()
		c.links[i] = link{call: call, plan: d.planFor(call, toResume)}
		r.Skip(call)
	}
	for i := range c.links {
		l := &c.links[i]
		problem := l.plan.problem
		if problem == nil {
			problem = c.checkCallee(i)
		}
		if problem == nil || d.err != nil {
			continue
		}
		c.broken = d.addReason(c.broken, l.call, problem)
		if l.plan.ft != nil && l.plan.ft.own != nil {
			continue // it may have a waiter to free
		}
		if l.plan = d.planFor(l.call, toUnwind); l.plan.problem != nil {
			c.lost = d.addReason(c.lost, l.call, l.plan.problem)
		}
	}
	r.MoveTo(object)
	for i := range c.links {
		r.Choice()
		if l := &c.links[i]; l.plan.ft != nil && d.newFrame(c, i) {
			d.placeVariables(l.call, l.plan.targets, r, l.frame)
		} else {
			r.Skip(l.call)
		}
	}
	return c
}

// checkCallee returns an error unless what follows call i is what its frame expects.
func (c *chain) checkCallee(i int) error {
	p := c.links[i].plan
	calls := p.place.Kind == resume.Call || p.place.Kind == resume.Exit
	gated := i+1 < len(c.links) && c.links[i+1].plan.ft.is(gateTask)
	switch {
	case p.ft.frame.IsClosure():
		return errors.New("it is a closure, and no call")
	case gated && p.place.Kind == resume.Start:
		return nil
	case gated || calls != (i+1 < len(c.links)) || i == 0 && (p.ft.is(gateTask) || p.ft.is(cleanupTask)):
		return errors.New("what it waits for is not what was saved")
	case !calls || c.links[i+1].plan.ft == nil:
		return nil
	}
	callee := c.links[i+1].plan.ft
	child := p.ft.slot(p.place.Child).typ
	switch {
	case child != nil && child != callee.typ,
		p.place.Direct != "" && (callee.frame.Struct != p.place.Direct || callee.frame.Package != p.ft.frame.Package),
		(p.place.Kind == resume.Exit) != callee.is(cleanupTask):
		return fmt.Errorf("it no longer calls %s there", callee.frame.Name())
	}
	return nil
}

func (d *decoder) newFrame(c *chain, i int) bool {
	l := &c.links[i]
	if i > 0 && c.broken == nil && c.links[i-1].plan.place.Child != "" {
		caller := &c.links[i-1]
		l.frame, l.embedded = caller.frame.Plus(caller.plan.ft.slot(caller.plan.place.Child).offset), true
	} else if !d.allocateFrame(l) {
		return false
	}
	l.plan.prepare(l.frame)
	return d.err == nil
}

func (d *decoder) allocateFrame(l *link) bool {
	if !d.spend(1, l.plan.ft.typ.Size()) {
		return false
	}
	l.frame = memory.Target(reflect.New(l.plan.ft.typ))
	return true
}

// addReason adds to a list why a call does not load.
func (d *decoder) addReason(list []string, call *wire.Type, problem error) []string {
	key := reasonKey{call, problem.Error()}
	reason, known := d.reasons[key]
	if !known {
		reason = call.Place() + ": " + key.why
		d.reasons[key] = reason
	}
	d.spend(len(reason), 2) // each time, since two bytes of the file can repeat a long name
	d.anyBroken = true
	return append(list, reason)
}

type reasonKey struct {
	call *wire.Type
	why  string
}

// blame breaks the calls that hold a generator, task or closure which cannot resume. If there are none, the load fails.
func (d *decoder) blame(broken, lost []string) {
	holder := d.origin.holder
	if holder == nil {
		d.failures = append(append(d.failures, broken...), lost...)
		return
	}
	if d.origin.inArguments { // they are read again, for the call that would resume
		holder.startProblems = append(holder.startProblems, broken...)
		return
	}
	holder.broken, holder.lost = append(holder.broken, broken...), append(holder.lost, lost...)
	if d.origin.inDefer {
		holder.lost = append(holder.lost, broken...)
	}
	if h := d.origin.within; h != nil {
		h.broken = append(h.broken, broken...)
	}
}

// maxNesting bounds how deeply tasks that have not begun lie in one another, since the engine
// releases them on the native stack.
const maxNesting = 10_000

var errNesting = fmt.Errorf("tasks that have not begun nest more deeply than the limit of %d", maxNesting)

// calls loads a chain into the engine.Calls, or the interface with one frame, at p.
func (d *decoder) calls(object int, s *shape, p address) {
	if object == 0 {
		return
	}
	c := d.objects[object].chain
	if c.claimed {
		d.fail(damaged("a call has two owners"))
		return
	}
	c.claimed, d.reached = true, append(d.reached, c)
	outer := d.origin
	if c.isNested = outer.holder != nil; c.isNested {
		d.blame(c.broken, c.lost)
	}
	d.whenRead(func() error { return d.storeFrames(c, s, p) })
	if d.origin = (origin{holder: outer.holder, within: outer.within, nesting: outer.nesting + 1, inArguments: outer.inArguments}); !c.isNested {
		d.origin.holder = c
	}
	if d.origin.nesting > maxNesting {
		d.fail(errNesting)
	}
	d.enqueue(object, func(r *wire.Reader) { d.readChain(c, r) })
	d.origin = outer
}

func (d *decoder) readChain(c *chain, r *wire.Reader) {
	if !c.isNested {
		d.readAfresh(c, *r)
	}
	for i := 0; i < len(c.links) && d.err == nil; i++ {
		r.Choice()
		l := &c.links[i]
		if l.frame.IsNil() {
			r.Skip(l.call)
			continue
		}
		d.readCall(l.call, l.plan.targets, r, l.frame)
		if own := l.plan.ft.own; own != nil && own.check != nil {
			d.trail.EnterCall(l.call)
			d.whenWhole(func() error { return own.check(d, l.frame.Value(l.plan.ft.typ), l.plan.match.State) })
			d.trail.Leave()
		}
	}
}

// value returns the link's frame as the engine holds it.
func (l *link) value() reflect.Value {
	v := l.frame.Value(l.plan.ft.typ)
	if own := l.plan.ft.own; own != nil && own.byValue {
		return v
	}
	return v.Addr()
}

// frames returns the frames of c that are not part of another.
func (c *chain) frames() (engine.Calls, error) {
	frames := make(engine.Calls, 0, len(c.links))
	for _, l := range slices.Backward(c.links) {
		if l.frame.IsNil() || l.embedded {
			continue
		}
		if own := l.plan.ft.own; own != nil && own.wraps != "" {
			if c.broken != nil {
				continue
			}
			inner, wrapped := member(l.frame.Value(l.plan.ft.typ), own.wraps), reflect.ValueOf(frames[len(frames)-1])
			if !wrapped.Type().AssignableTo(inner.Type()) || wrapped.Kind() != reflect.Pointer {
				return nil, damaged("%v has no boxed result", wrapped.Type())
			}
			inner.Set(wrapped)
			frames = frames[:len(frames)-1]
		}
		frame, ok := l.value().Interface().(trace.Tracer)
		if !ok {
			return nil, damaged("%v is no frame", l.plan.ft.typ)
		}
		frames = append(frames, frame)
	}
	slices.Reverse(frames)
	return frames, nil
}

func (d *decoder) storeFrames(c *chain, s *shape, p address) error {
	frames, err := c.frames()
	if err != nil {
		return err
	}
	if s.kind == chainShape {
		*memory.As[engine.Calls](p) = frames
		d.chains[memory.Of(&frames[:1][0])] = c
		return nil
	}
	frame, err := c.unstarted(frames)
	if err != nil {
		return err
	}
	return assign(s, p, reflect.ValueOf(frame))
}

// chainOf returns the chain that frames were loaded from, or nil if there were none.
func (d *decoder) chainOf(frames engine.Calls) *chain {
	if cap(frames) == 0 {
		return nil
	}
	return d.chains[memory.Of(&frames[:1][0])]
}

// unstarted returns the one frame of a task that has not begun. That of a broken chain does
// nothing, and never runs.
func (c *chain) unstarted(frames engine.Calls) (engine.Frame, error) {
	if c.broken != nil && len(frames) == 0 {
		return engine.FinishedFrame(nil), nil
	}
	last := c.links[len(c.links)-1]
	if len(frames) == 1 && last.plan.ft != nil && last.plan.place.Kind == resume.Start && !last.embedded {
		if frame, ok := frames[0].(engine.Frame); ok {
			return frame, nil
		}
	}
	return nil, damaged("a task that has not begun is waiting")
}
