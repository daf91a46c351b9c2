package engine

// A GenFrame is the state of one call of a generator. If it has defers it is
// also an unwinder.
type GenFrame[T any] interface {
	Resume(y *Gen[T]) (T, bool)
	Release(c *Co)
	Trace(t *Trace)
}

// A Gen is a generator.
type Gen[T any] struct {
	_     NoCopy
	step  GenFrame[T] // what Next resumes: a leaf frame, the chain, or nothing
	chain *chain[T]   // nil for a leaf
}

// A chain drives the frames of a generator that is more than a leaf.
type chain[T any] struct {
	gen      Gen[T]
	top      genCall[T]
	callers  []genCall[T]
	returned GenFrame[T]
	called   bool // top has just changed, by a call and not by a return
	running  bool
	closing  bool
}

type genCall[T any] struct {
	frame GenFrame[T]
	owner owner
}

// An owner says who releases a frame that returns.
type owner uint8

const (
	ownedByCaller owner = iota
	ownedByChain
	ownedByNobody // a leaf, which is only dropped
)

// NewLeafGenerator returns the generator for a frame with no defers and no calls.
func NewLeafGenerator[T any](f GenFrame[T]) *Gen[T] { return &Gen[T]{step: f} }

// NewGenerator returns the generator for any frame.
func NewGenerator[T any](f GenFrame[T]) *Gen[T] {
	c := &chain[T]{top: genCall[T]{f, ownedByChain}}
	c.gen = Gen[T]{step: c, chain: c}
	return &c.gen
}

// A GenHead has the layout of the start of a Gen. It lets package coro write Next
// as one function, which is then cheap enough to be inlined.
type GenHead[T any] struct{ Step GenFrame[T] }

// ZeroGenerator is the panic for a Gen that no constructor made.
const ZeroGenerator = "coro: use of the zero Generator; get one from a generated Gen constructor"

// Next runs the generator to its next value.
func (y *Gen[T]) Next() (v T, ok bool) {
	if y.step == nil {
		panic(ZeroGenerator)
	}
	v, ok = y.step.Resume(y)
	return
}

// Return ends the running frame.
func (y *Gen[T]) Return() (zero T, ok bool) {
	if y.chain == nil {
		y.step = exhausted[T]{}
	}
	return zero, false
}

// Call suspends the running frame until callee has finished.
func (y *Gen[T]) Call(callee GenFrame[T]) (T, bool) {
	return y.chain.push(genCall[T]{callee, ownedByCaller})
}

// Returned gives the callee that has just finished.
func (y *Gen[T]) Returned() GenFrame[T] { return y.chain.returned }

// Delegate is Call for the frame of g, which has not started.
func (y *Gen[T]) Delegate(g *Gen[T]) (T, bool) {
	if g.step == nil {
		panic(ZeroGenerator)
	}
	call := genCall[T]{g.step, ownedByNobody}
	if g.chain != nil {
		call = g.chain.top
	}
	*g = Gen[T]{step: exhausted[T]{}}
	return y.chain.push(call)
}

// Close runs the pending defers: now or, from inside, at the next Yield.
func (y *Gen[T]) Close() {
	switch c := y.chain; {
	case c == nil:
		y.step = exhausted[T]{}
	case c.running:
		c.closing = true
	default:
		c.close()
	}
}

func (c *chain[T]) push(call genCall[T]) (zero T, ok bool) {
	c.callers = append(c.callers, c.top)
	c.top, c.called = call, true
	return zero, false
}

// pop removes the top frame, and releases it unless a caller will.
func (c *chain[T]) pop(unwinding bool) {
	switch top := c.top; {
	case top.owner == ownedByCaller && !unwinding:
		c.returned = top.frame
	case top.owner != ownedByNobody:
		top.frame.Release(nil)
	}
	if last := len(c.callers) - 1; last >= 0 {
		c.top, c.callers[last] = c.callers[last], genCall[T]{}
		c.callers = c.callers[:last]
	} else {
		*c = chain[T]{gen: Gen[T]{step: exhausted[T]{}}}
	}
}

func (c *chain[T]) Resume(*Gen[T]) (v T, ok bool) {
	if c.running {
		panic("coro: Next called inside the same generator; call it from the consumer only")
	}
	for !ok && c.top.frame != nil {
		v, ok = c.run()
	}
	if c.closing {
		c.close()
	}
	return v, ok
}

// run resumes frames until one yields, the last returns, or one recovers.
func (c *chain[T]) run() (v T, ok bool) {
	c.running = true
	defer func() {
		if c.running {
			c.unwind(recover())
		}
	}()
	for c.top.frame != nil {
		if v, ok = c.top.frame.Resume(&c.gen); ok {
			break
		}
		if !c.called {
			c.pop(false)
		}
		c.called = false
	}
	c.running = false
	return v, ok
}

func (c *chain[T]) close() {
	c.running = true
	c.unwind(nil)
}

// unwind runs defers for the panic v, as far as a frame that recovers, or for
// good if v is nil. It raises the panic that is left.
func (c *chain[T]) unwind(v any) {
	var u *Unwinding
	if v != nil {
		u = &Unwinding{value: v}
	}
	defer func() {
		if c.running { // a defer called Goexit
			c.unwind(nil)
		}
	}()
	for c.top.frame != nil {
		if f, ok := c.top.frame.(*genFiber[T]); ok {
			if v != nil && f.throw(u) {
				c.running = false
				return
			}
			u = f.stop(u)
		} else if d, ok := c.top.frame.(unwinder); ok {
			if u = try(d.Unwind, u); u == nil && v != nil {
				c.running = false
				return
			}
		}
		c.pop(true)
	}
	c.running = false
	u.Raise()
}

func (c *chain[T]) Release(*Co)  {}
func (c *chain[T]) Trace(*Trace) {}

// exhausted is the step of a generator that has ended.
type exhausted[T any] struct{}

func (exhausted[T]) Resume(*Gen[T]) (zero T, ok bool) { return zero, false }
func (exhausted[T]) Release(*Co)                      {}
func (exhausted[T]) Trace(*Trace)                     {}

// A genFiber is a frame that runs a generator's source on a real stack.
type genFiber[T any] struct {
	stack
	f     func(*Gen[T]) // until it starts
	value T
}

// FiberGenerator returns the generator that runs f on a fiber.
func FiberGenerator[T any](f func(y *Gen[T])) *Gen[T] { return NewGenerator[T](&genFiber[T]{f: f}) }

func (f *genFiber[T]) Resume(y *Gen[T]) (v T, ok bool) {
	if call := f.f; call != nil {
		f.f, f.body = nil, func() { call(y) }
	}
	f.enter(false)
	if f.state == finished {
		f.outcome().Raise()
		return v, false
	}
	v, f.value = f.value, v
	return v, true
}

func (f *genFiber[T]) Release(*Co) {}

// YieldOnFiber hands v to the consumer, from the generator's fiber.
func YieldOnFiber[T any](y *Gen[T], v T) {
	if y.chain != nil {
		if f, ok := y.chain.top.frame.(*genFiber[T]); ok && f.state == running {
			f.value = v
			f.suspend()
			return
		}
	}
	panic("coro: suspending on a Yielder that has no fiber; mark the function //coro:task, run corogen and call its Gen constructor")
}
