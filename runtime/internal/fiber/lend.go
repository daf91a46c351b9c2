package fiber

import (
	"sync"
	"sync/atomic"
)

// A body that is switched by channels runs on some other thread than its caller. It has the
// turn all the same, so it may enter a stack that is tied to the caller's thread: a
// generator on a fiber may cancel a coroutine under SameThread. Only the caller can make
// that switch. So a caller that is locked to its thread lends it out while it waits.

// anyTied is set once a stack has been tied to a thread. Until then nobody needs to borrow one.
var anyTied atomic.Bool

// A lender is a goroutine that is waiting for a body, and runs errands on its thread meanwhile.
type lender struct {
	errands chan func()
	gone    chan struct{}
}

// lenders holds the innermost *lender of each thread that has one.
var lenders sync.Map

// lendWhile calls start, and runs errands until done delivers.
func lendWhile(start func(), done <-chan struct{}) {
	t, l := currentThread(), &lender{make(chan func()), make(chan struct{})}
	outer, nested := lenders.Swap(t, l)
	defer func() {
		if nested {
			lenders.Store(t, outer)
		} else {
			lenders.Delete(t)
		}
		close(l.gone)
	}()
	start()
	for {
		select {
		case errand := <-l.errands:
			errand()
		case <-done:
			return
		}
	}
}

// borrow calls f on t and waits for it. It reports false if nobody lends that thread.
func borrow(t thread, f func()) bool {
	found, ok := lenders.Load(t)
	if !ok {
		return false
	}
	l, done := found.(*lender), make(chan struct{})
	select {
	case l.errands <- func() { f(); close(done) }:
		<-done
		return true
	case <-l.gone:
		return false
	}
}
