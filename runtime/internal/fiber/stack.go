// Package fiber runs a function on a real stack, in turns with its caller.
//
// A [Stack] is a goroutine that never runs at the same time as the code that uses it:
//
//	caller                    body
//	s.Enter(false)  ------->  starts
//	returns         <-------  s.Suspend()
//	s.Enter(false)  ------->  returns from Suspend
//	returns         <-------  ends
//
// A suspended stack can also be entered to make Suspend panic ([Stack.Throw]), to list
// its calls ([Stack.Trace]), or to end it ([Stack.Exit], [Stack.Stop]). That uses
// runtime.Goexit, the one way to run a goroutine's defers that recover cannot undo.
//
// A panic or Goexit that ends the body stays in the Stack, and [Stack.Outcome] hands it
// to the caller.
//
// Turns pass over channels, which works from any goroutine and thread. A body that must
// run on the caller's locked thread needs iter.Pull instead: see pulled.go.
//
// # Invariants
//
//   - Either the caller or the body has the turn, and only that side touches the Stack.
//     Each switch orders their memory, so neither needs a lock.
//   - The state is running exactly while the body has the turn.
//   - The goroutine exists from the first Enter until the state is finished. It is left
//     behind only if it is tied to a thread that the caller can neither run on nor borrow.
package fiber

import (
	"runtime"

	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// SuspendedUnwinding is the panic for a deferred call that suspends when it may not.
const SuspendedUnwinding = "coro: suspending while unwinding; a generator that is being closed cannot yield from a deferred call"

// A Stack runs one body. The zero value needs a SetBody.
type Stack struct {
	body     func()   // until it starts
	switcher switcher // once it has started
	state    state

	// The caller sets these before it enters.
	request  request
	stopping bool          // Stop was called, so the body may not suspend again
	incoming *unwind.Panic // to be raised in the body; kept to recognize it if it comes out

	// The body sets these before it gives the turn back.
	calls    trace.Stack   // the answer to a traceRequest
	returned bool          // it came to its end
	failure  *unwind.Panic // the panic that ended it
}

type state uint8

const (
	fresh state = iota
	running
	suspended
	finished
)

// A request is what a suspended stack is entered for.
type request uint8

const (
	resumeRequest request = iota
	panicRequest
	stopRequest
	traceRequest
)

// A switcher passes the turn between the two sides of a Stack.
type switcher interface {
	// enter gives the turn to the body, which it starts the first time, and waits to get
	// it back. It returns false if that cannot be done from the calling thread.
	enter(s *Stack) bool
	// checkLeave panics if the body cannot give the turn back from where it is.
	checkLeave()
	// leave gives the turn to the caller, and waits to get it back.
	leave()
}

func init() { trace.AddBoundary((*Stack).main) }

// SetBody says what a fresh stack will run.
func (s *Stack) SetBody(body func()) { s.body = body }

func (s *Stack) Fresh() bool    { return s.state == fresh }
func (s *Stack) Running() bool  { return s.state == running }
func (s *Stack) Finished() bool { return s.state == finished }

// Enter runs the body until it suspends or ends. If sameThread is set the first time,
// and the calling goroutine is locked to its thread, the stack is tied to that thread.
// Entering it from an unrelated goroutine finishes it with a panic, and runs none of its defers.
func (s *Stack) Enter(sameThread bool) {
	switch {
	case s.state != fresh:
	case sameThread && isLocked():
		s.switcher = new(pulled)
	default:
		s.switcher = new(channels)
	}
	if !s.tryEnter() {
		s.state, s.failure = finished, unwind.Capture(wrongThread)
	}
}

func (s *Stack) tryEnter() bool {
	before := s.state
	s.state = running
	entered := s.switcher.enter(s)
	if !entered {
		s.state = before
	}
	return entered
}

// main is the bottom of the stack. However the body ends, it calls last.
func (s *Stack) main(last func()) {
	defer func() {
		if v := recover(); v != nil {
			s.failure = s.incoming.Recapture(v)
			s.failure.PassStack(trace.Callers(trace.MaxCalls))
		}
		s.state, s.incoming = finished, nil
		last()
	}()
	body := s.body
	s.body = nil // so that its arguments die when it is done with them
	body()
	s.returned = true
}

// CheckSuspend panics if the body may not suspend from where it is. A body that has to
// arrange its wait calls this first, so that a refusal leaves nothing behind.
func (s *Stack) CheckSuspend() {
	if s.stopping {
		panic(SuspendedUnwinding)
	}
	s.switcher.checkLeave()
}

// Suspend, called by the body, gives the turn back.
func (s *Stack) Suspend() {
	s.CheckSuspend()
	for {
		s.state = suspended
		s.switcher.leave()
		request := s.request
		s.request = resumeRequest
		switch request {
		case resumeRequest:
			return
		case panicRequest:
			s.incoming.Raise()
		case stopRequest:
			s.exit()
		case traceRequest:
			s.calls = trace.Callers(trace.MaxCalls)
		}
	}
}

// exit runs the body's defers for good, under the incoming panic if there is one.
func (s *Stack) exit() {
	defer s.incoming.Raise()
	runtime.Goexit()
}

// Raise, called by the body, raises a panic that began elsewhere.
func (s *Stack) Raise(p *unwind.Panic) {
	s.incoming = p
	p.Raise()
}

// Throw makes the stack raise p when it is next entered. It reports false, and does
// nothing, unless the stack is suspended.
func (s *Stack) Throw(p *unwind.Panic) bool {
	if s.state != suspended {
		return false
	}
	s.request, s.incoming = panicRequest, p
	return true
}

// Exit makes the stack run its defers, under p if that is not nil, when it is next entered.
// They may suspend, and a second Exit then cuts the one that has. It reports false, and does
// nothing, unless the stack is suspended.
func (s *Stack) Exit(p *unwind.Panic) bool {
	if s.state != suspended {
		return false
	}
	s.request, s.incoming = stopRequest, p
	return true
}

// Stop runs the defers of a suspended stack at once, under p if that is not nil, and
// returns the panic that is left. They may not suspend.
func (s *Stack) Stop(p *unwind.Panic) *unwind.Panic {
	if !s.Exit(p) {
		return p
	}
	s.stopping = true
	s.Enter(false)
	return s.TakeFailure()
}

// Outcome takes the panic that ended a finished stack, if one did. If a Goexit ended
// it, Outcome does the same to the calling goroutine.
func (s *Stack) Outcome() *unwind.Panic {
	if !s.returned && s.failure == nil {
		runtime.Goexit()
	}
	return s.TakeFailure()
}

// TakeFailure is Outcome for a stack that was told to Exit.
func (s *Stack) TakeFailure() *unwind.Panic {
	p := s.failure
	s.failure = nil
	return p
}

// Trace gives the calls of a suspended stack, if it can be entered from this thread.
func (s *Stack) Trace(t *trace.Trace) {
	if s.state != suspended {
		return
	}
	request := s.request
	s.request = traceRequest
	s.tryEnter()
	s.calls.Trace(t)
	s.request, s.calls = request, nil
}

// channels is the switcher that lets the Go scheduler choose the body's thread.
type channels struct{ in, out chan struct{} }

func (c *channels) enter(s *Stack) bool {
	first := c.in == nil
	if first {
		c.in, c.out = make(chan struct{}, 1), make(chan struct{}, 1)
	}
	giveTurn := func() {
		if first {
			go s.main(func() { c.out <- struct{}{} })
		} else {
			c.in <- struct{}{}
		}
	}
	if anyTied.Load() && isLocked() {
		lendWhile(giveTurn, c.out)
	} else {
		giveTurn()
		<-c.out
	}
	return true
}

func (c *channels) checkLeave() {}

func (c *channels) leave() {
	c.out <- struct{}{}
	<-c.in
}
