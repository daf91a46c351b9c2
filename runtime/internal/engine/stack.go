package engine

import (
	"iter"
	"runtime"
	"slices"
)

// A stack runs a function on a goroutine of its own, taking turns with whoever
// enters it. Turns pass over channels, which works from any goroutine, or else
// through iter.Pull, which stays on one locked thread.
type stack struct {
	body     func() // until it starts
	state    stackState
	request  request
	stopping bool
	returned bool       // body came to its end
	failure  *Unwinding // the panic to raise on entry; at the end, the one that ended it
	pcs      []uintptr  // the answer to traceRequest

	in, out chan struct{}
	pull    func() (struct{}, bool)
	yield   func(struct{}) bool
	thread  thread     // that pull is tied to
	counts  lockCounts // the thread's true counts at the latest switch
}

type stackState uint8

const (
	fresh stackState = iota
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

const (
	wrongThread    = "coro: a SameThread scheduler is used from another thread; call runtime.LockOSThread before the first Tick, and use Post from other goroutines"
	suspendedInC   = "coro: suspending inside a callback from C, under SameThread; return from the callback first"
	unknownRuntime = "coro: SameThread does not support this version of Go; upgrade corogen"
)

// enter runs the stack until it suspends or finishes. It does nothing and returns
// false if the stack is tied to another thread.
func (s *stack) enter(sameThread bool) bool {
	if s.pull != nil || s.state == fresh && sameThread && isLocked() {
		return s.enterPulled()
	}
	first := s.state == fresh
	s.state = running
	if first {
		s.in, s.out = make(chan struct{}, 1), make(chan struct{}, 1)
		go s.main(func() { s.out <- struct{}{} })
	} else {
		s.in <- struct{}{}
	}
	<-s.out
	return true
}

// isLocked reports whether the calling goroutine is locked to its thread.
func isLocked() bool {
	if countsOffset() == 0 {
		panic(unknownRuntime)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return currentThread().counts() != lockCounts{external: 1}
}

// abandon gives up a stack that cannot be entered. Its defers never run.
func (s *stack) abandon() { s.state, s.failure = finished, Capture(wrongThread) }

// exited stands in for a Goexit, which iter.Pull would repeat in its caller.
type exited struct{}

func (s *stack) pulled(yield func(struct{}) bool) {
	s.yield = yield
	s.afterSwitch()
	s.main(func() {
		s.beforeSwitch()
		if !s.returned {
			panic(exited{})
		}
	})
}

func (s *stack) enterPulled() bool {
	runtime.LockOSThread() // so that the thread is the same below as here
	defer runtime.UnlockOSThread()
	if s.pull == nil {
		s.thread = currentThread()
	} else if s.thread != currentThread() {
		return false
	}
	s.state = running
	s.switchIn()
	return true
}

func (s *stack) switchIn() {
	s.beforeSwitch()
	defer func() {
		s.afterSwitch()
		if s.state == finished && !s.returned {
			_ = recover() // exited
		}
	}()
	if s.pull == nil {
		s.pull, _ = iter.Pull(s.pulled)
	}
	s.pull()
}

func (s *stack) beforeSwitch() { s.counts = s.thread.swapCounts(switchCounts) }
func (s *stack) afterSwitch()  { s.thread.swapCounts(s.counts) }

func (s *stack) main(leave func()) {
	defer func() {
		carried := s.failure
		s.failure = nil
		if v := recover(); v != nil {
			s.failure = carried.again(v)
			s.failure.throughStack(callers(maxCalls))
		}
		s.state = finished
		leave()
	}()
	body := s.body
	s.body = nil // so that its arguments die when it is done with them
	body()
	s.returned = true
}

// suspend, called on the stack, gives the turn back.
func (s *stack) suspend() {
	if s.stopping {
		panic(suspendedUnwinding)
	}
	if s.pull != nil && s.thread.counts().internal != s.counts.internal {
		panic(suspendedInC) // the thread has one C stack, whose calls must end in order
	}
	s.failure = nil
	for {
		s.state = suspended
		if s.pull != nil {
			s.beforeSwitch()
			s.yield(struct{}{})
			s.afterSwitch()
		} else {
			s.out <- struct{}{}
			<-s.in
		}
		request := s.request
		s.request = resumeRequest
		switch request {
		case resumeRequest:
			return
		case panicRequest:
			s.failure.Raise()
		case stopRequest:
			s.exit()
		case traceRequest:
			s.pcs = callers(maxCalls)
		}
	}
}

// exit unwinds the stack for good, under the current panic if there is one.
func (s *stack) exit() {
	defer s.failure.Raise()
	runtime.Goexit()
}

// throw makes a suspended stack raise u when it is next entered.
func (s *stack) throw(u *Unwinding) bool {
	if s.state != suspended {
		return false
	}
	s.request, s.failure = panicRequest, u
	return true
}

// stop runs the stack's defers under the panic u, which may be nil, and returns
// the panic that is left.
func (s *stack) stop(u *Unwinding) *Unwinding {
	if s.state != suspended {
		return u
	}
	s.request, s.failure, s.stopping = stopRequest, u, true
	if !s.enter(false) {
		s.abandon()
	}
	return s.failure
}

// outcome returns the panic that ended a finished stack. If a Goexit did, it
// does the same to the calling goroutine.
func (s *stack) outcome() *Unwinding {
	if !s.returned && s.failure == nil {
		runtime.Goexit()
	}
	return s.failure
}

// Trace asks a suspended stack for its calls.
func (s *stack) Trace(t *Trace) {
	if s.state != suspended {
		return
	}
	request := s.request
	s.request = traceRequest
	s.enter(false)
	s.request = request
	calls := userCalls(s.pcs)
	slices.Reverse(calls)
	t.calls, s.pcs = append(t.calls, calls...), nil
}
