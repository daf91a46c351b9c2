package fiber

import (
	"iter"
	"runtime"
)

const (
	wrongThread  = "coro: a SameThread scheduler is used from another thread; call runtime.LockOSThread before the first Tick, and use Post from other goroutines"
	suspendedInC = "coro: suspending inside a callback from C, under SameThread; return from the callback first"
)

// pulled is the switcher that keeps the body on the caller's locked thread.
//
// Only iter.Pull can do that. But Pull kills the process unless, at every switch, the
// thread is locked exactly as often as when Pull was called. A nested LockOSThread changes
// that number, and so does a callback from C, which is how raylib and SDL call a game.
//
// So the thread's lock counts are set to one fixed value just before each switch, and set
// back just after it, on the other stack. No code but Pull's runs in between. All other
// code sees the true counts, as if the two stacks were one goroutine.
type pulled struct {
	thread thread
	counts lockCounts // the true ones, at the latest switch
	next   func() (struct{}, bool)
	yield  func(struct{}) bool
}

// switchCounts are the counts that iter.Pull sees.
var switchCounts = lockCounts{external: 1}

func (p *pulled) beforeSwitch() { p.counts = p.thread.swapCounts(switchCounts) }
func (p *pulled) afterSwitch()  { p.thread.swapCounts(p.counts) }

// exited is a panic that stands in for the body's Goexit, which Pull would repeat in its caller.
type exited struct{}

func (p *pulled) enter(s *Stack) bool {
	runtime.LockOSThread() // so that the thread is the same below as here
	defer runtime.UnlockOSThread()
	if p.next == nil {
		p.thread = currentThread()
		anyTied.Store(true)
	} else if p.thread != currentThread() {
		return borrow(p.thread, func() { p.switchIn(s) })
	}
	p.switchIn(s)
	return true
}

func (p *pulled) switchIn(s *Stack) {
	p.beforeSwitch()
	defer func() {
		p.afterSwitch()
		if s.state == finished && !s.returned {
			_ = recover() // exited
		}
	}()
	if p.next == nil {
		p.next, _ = iter.Pull(func(yield func(struct{}) bool) { p.main(s, yield) })
	}
	p.next()
}

func (p *pulled) main(s *Stack, yield func(struct{}) bool) {
	p.afterSwitch()
	p.yield = yield
	s.main(func() {
		p.beforeSwitch()
		if !s.returned {
			panic(exited{})
		}
	})
}

// checkLeave keeps the calls on the thread's one C stack from ending out of order.
func (p *pulled) checkLeave() {
	if p.thread.counts().internal != p.counts.internal {
		panic(suspendedInC)
	}
}

func (p *pulled) leave() {
	p.beforeSwitch()
	p.yield(struct{}{})
	p.afterSwitch()
}
