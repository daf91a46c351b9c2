package savefile

// The forms of the runtime's generic types. Reflection can call no generic function, so these reach
// into the values by the names of their fields. An Event, a Chan and a Semaphore are plain structs
// round these.

import (
	"cmp"
	"errors"
	"math/bits"
	"reflect"
	"slices"
	"sync"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/trace"
)

func (p *program) waitingForm(s *shape) *form {
	switch t := s.typ; declaration(t) {
	case "internal/engine.first":
		if baseName(t) == "Queue" {
			return p.genericForm(t, []reflect.StructField{viewList("List", memberType(t, "first"))},
				func(s *session, q, view reflect.Value) *classify.Problem { return describeQueue(q, view.Field(0)) },
				func(_ *decoder, view, q reflect.Value) error { return buildQueue(view.Field(0), q) })
		}
	case "internal/engine.queue":
		return p.waiterForm(t)
	case "internal/engine.receipt":
		s.check = checkReceipt
		return p.copyingForm(t, [2]string{"To", "to"}, [2]string{"Value", "value"})
	case "coro.mu":
		return p.futureForm(t)
	case "coro.ring":
		return p.backlogForm(t)
	case "coro.values":
		s.check = checkChan
	case "coro.free":
		s.check = checkSemaphore
	case "internal/generator.step":
		return p.generatorForm(t)
	}
	return nil
}

func describeQueue(q, list reflect.Value) *classify.Problem {
	for w := member(q, "first"); !w.IsNil(); w = member(w.Elem(), "next") {
		if memory.Target(member(w.Elem(), "queue")) != memory.Target(q.Addr()) {
			return copied("Event, Chan, Future or Semaphore")
		}
		list.Set(reflect.Append(list, w))
	}
	return nil
}

func buildQueue(list, q reflect.Value) error {
	last := member(q, "last")
	for i := range list.Len() {
		w := list.Index(i)
		if w.IsNil() || !member(w.Elem(), "queue").IsNil() {
			return damaged("a waiter is missing, or is in two queues")
		}
		member(w.Elem(), "queue").Set(q.Addr())
		if member(w.Elem(), "prev").Set(last); last.IsNil() {
			member(q, "first").Set(w)
		} else {
			member(last.Elem(), "next").Set(w)
		}
		last.Set(w)
	}
	return nil
}

// waiterForm leaves out the links, which the waiter's queue makes.
func (p *program) waiterForm(t reflect.Type) *form {
	f := p.copyingForm(t, [2]string{"Waker", "Waker"}, [2]string{"Value", "Value"}, [2]string{"Served", "Served"})
	describe := f.describe
	offset, queue := fieldAt(t, "queue")
	f.describe = func(s *session, w, view address) *classify.Problem {
		if q := w.Plus(offset).Load(); !q.IsNil() && s.assetOver(span{q, s.shapeOf(queue.Elem()), 1}) != nil && s.forFile {
			return &classify.Problem{What: "it waits on something inside an Asset, which would never wake it after a load", Fix: "move that into the state"}
		}
		return describe(s, w, view)
	}
	return f
}

func checkReceipt(_ *decoder, r reflect.Value) error {
	to := member(r, "to").Elem()
	if to.Kind() == reflect.Struct && to.NumField() == 1 { // the target of an Into
		to = to.Field(0)
	}
	if !to.IsValid() || to.Kind() == reflect.Pointer && to.IsNil() {
		return damaged("a receipt is for nobody")
	}
	return nil
}

// futureForm reads under the lock, since another goroutine may resolve the future.
func (p *program) futureForm(t reflect.Type) *form {
	fields := []reflect.StructField{
		viewField("Resolved", reflect.TypeFor[bool]()), viewField("Value", memberType(t, "value")),
		viewList("Waiters", memberType(t, "waiters.first")),
	}
	describe := func(_ *session, f, view reflect.Value) *classify.Problem {
		mu := memberAs[sync.Mutex](f, "mu")
		mu.Lock()
		defer mu.Unlock()
		view.Field(0).Set(member(f, "resolved"))
		view.Field(1).Set(member(f, "value"))
		return describeQueue(member(f, "waiters"), view.Field(2))
	}
	return p.genericForm(t, fields, describe, func(_ *decoder, view, f reflect.Value) error {
		member(f, "resolved").Set(view.Field(0))
		member(f, "value").Set(view.Field(1))
		return buildQueue(view.Field(2), member(f, "waiters"))
	})
}

// backlogForm lists the values of a Chan, which lie in a ring and a heap.
func (p *program) backlogForm(t reflect.Type) *form {
	fields := []reflect.StructField{
		viewList("Sent", memberType(t, "ring").Elem()), viewField("Taken", reflect.TypeFor[uint64]()),
		viewList("Returned", memberType(t, "returned").Elem()),
	}
	describe := func(_ *session, b, view reflect.Value) *classify.Problem {
		ring, head, sent := member(b, "ring"), *memberAs[int](b, "head"), view.Field(0)
		for i := range *memberAs[int](b, "n") {
			sent.Set(reflect.Append(sent, ring.Index((head+i)%ring.Len())))
		}
		view.Field(1).Set(member(b, "popped"))
		view.Field(2).Set(sortedByNumber(member(b, "returned"), view.Field(2).Type()))
		return nil
	}
	return p.genericForm(t, fields, describe, func(_ *decoder, view, b reflect.Value) error {
		if n := view.Field(0).Len(); n > 0 {
			ring, size := member(b, "ring"), 1<<bits.Len(uint(n-1))
			ring.Set(reflect.MakeSlice(ring.Type(), size, size))
			*memberAs[int](b, "n") = reflect.Copy(ring, view.Field(0))
		}
		member(b, "popped").Set(view.Field(1))
		returned := member(b, "returned")
		returned.Set(sortedByNumber(view.Field(2), returned.Type())) // which is a heap
		return nil
	})
}

// sortedByNumber returns a sorted copy, of type t, of a slice of numbered values.
func sortedByNumber(values reflect.Value, t reflect.Type) reflect.Value {
	items := make([]reflect.Value, values.Len())
	for i := range items {
		items[i] = values.Index(i)
	}
	slices.SortFunc(items, func(a, b reflect.Value) int { return cmp.Compare(a.Field(1).Uint(), b.Field(1).Uint()) })
	return reflect.Append(reflect.Zero(t), items...)
}

func checkChan(d *decoder, c reflect.Value) error {
	promised, length := *memberAs[int](c, "promised"), *memberAs[int](c, "values.n")+member(c, "values.returned").Len()
	if promised < 0 || promised > length || *memberAs[int](c, "capacity") < 0 {
		return damaged("a Chan has impossible counts")
	}
	return nil
}

func checkSemaphore(_ *decoder, s reflect.Value) error {
	if *memberAs[int](s, "free") < 0 {
		return damaged("a Semaphore has a negative count")
	}
	return nil
}

// generatorForm lists a generator's calls. It is always loaded with a chain, which can drive any frame.
func (p *program) generatorForm(t reflect.Type) *form {
	fields := []reflect.StructField{viewField("Calls", reflect.TypeFor[engine.Calls]()), viewField("Ended", reflect.TypeFor[bool]())}
	describe := func(s *session, g, view reflect.Value) *classify.Problem {
		calls, problem := s.generatorCalls(g)
		view.Field(0).Set(reflect.ValueOf(calls))
		view.Field(1).SetBool(len(calls) == 0 && !member(g, "step").IsNil())
		return problem
	}
	return p.genericForm(t, fields, describe, func(_ *decoder, view, g reflect.Value) error {
		if view.IsZero() {
			return nil
		}
		return asDamage(buildGenerator(view.Field(0).Interface().(engine.Calls), g))
	})
}

func (s *session) generatorCalls(g reflect.Value) (calls engine.Calls, _ *classify.Problem) {
	add := func(frame reflect.Value) {
		if frame.Elem().Kind() == reflect.Pointer { // else it is exhausted
			calls = append(calls, frame.Interface().(trace.Tracer))
		}
	}
	chain := member(g, "chain")
	if chain.IsNil() {
		if add(member(g, "step")); calls != nil {
			if ft, frame := s.openFrame(calls[0]); ft.frame != nil && ft.stateOf(frame) == len(ft.frame.States) {
				return nil, nil // it has panicked
			}
		}
		return calls, nil
	}
	if member(chain.Elem(), "running").Bool() {
		return nil, &classify.Problem{Busy: true, What: "the generator is running", Fix: "use the state from outside it"}
	}
	for _, caller := range member(chain.Elem(), "callers").Seq2() {
		add(member(caller, "frame"))
	}
	add(member(chain.Elem(), "top.frame"))
	if here := memory.Target(g.Addr()); calls != nil && *surrogate(s, chain.Interface(), func(first *address) { *first = here }) != here {
		return nil, copied("Generator")
	}
	return calls, nil
}

func buildGenerator(calls engine.Calls, g reflect.Value) error {
	pointer := reflect.New(memberType(g.Type(), "chain").Elem())
	chain := pointer.Elem()
	if !pointer.Type().Implements(memberType(g.Type(), "step")) {
		return errors.New("this program runs no such generator")
	}
	for _, gen := range []reflect.Value{g, member(chain, "gen")} {
		member(gen, "step").Set(pointer)
		member(gen, "chain").Set(pointer)
	}
	// Each frame but the first belongs to its caller, which is the zero owner.
	const ownedByChain = 1
	top, callers := member(chain, "top"), member(chain, "callers")
	for i, call := range calls {
		if !reflect.TypeOf(call).Implements(memberType(top.Type(), "frame")) {
			return errors.New("a generator has a call that yields something else")
		}
		if i == 0 {
			member(top, "owner").SetUint(ownedByChain)
		} else {
			callers.Set(reflect.Append(callers, top))
			top.SetZero()
		}
		member(top, "frame").Set(reflect.ValueOf(call))
	}
	return nil
}
