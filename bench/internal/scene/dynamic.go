package scene

import "github.com/corogen/corogen/runtime/coro"

// These are CallSuspending with a child that is chosen at run time.
var (
	// CallInterface calls it through an interface.
	CallInterface = Kind{Name: "call-interface", tasks: tasks(startCallMethod), byHand: newCallOnceSwitch, blocking: routines(blockingCallOnce)}

	// CallValue calls it through a function value.
	CallValue = Kind{Name: "call-value", tasks: tasks(startCallValue), byHand: newCallOnceSwitch, blocking: routines(blockingCallOnce)}
)

func startCallMethod(t *tally, from uint64) coro.Task { return callMethodTask(t, from, &multiplier{2}) }
func startCallValue(t *tally, from uint64) coro.Task  { return callValueTask(t, from, twice) }

type doubler interface {
	double(co *coro.Co, v uint64, wait bool) uint64
}

type multiplier struct{ factor uint64 }

//coro:task
func (m *multiplier) double(co *coro.Co, v uint64, wait bool) uint64 {
	if wait {
		co.Yield()
	}
	return m.factor * v
}

//coro:task
func callMethod(co *coro.Co, t *tally, from uint64, d doubler) {
	for i := from; ; i++ {
		v := d.double(co, i, i != unreached)
		t.sum += v
	}
}

//coro:task
func callValue(co *coro.Co, t *tally, from uint64, double func(*coro.Co, uint64, bool) uint64) {
	for i := from; ; i++ {
		v := double(co, i, i != unreached)
		t.sum += v
	}
}
