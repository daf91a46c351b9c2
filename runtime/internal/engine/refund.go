package engine

import (
	"runtime"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Refunds
//
// In
//
//	if _, ok := coro.Timeout(co, d, slot.AcquireTask()); ok {
//		defer slot.Release()
//
// the arm takes the permit in one step, and the caller learns of it in a later
// one. If the caller is cancelled in between, or another arm panics, no code of
// the user's knows that the permit was taken.
//
// So a task that returns something scarce straight to a combinator leaves a receipt
// with it. The combinator drops its receipts when it returns to the user's code,
// passes them on if it returns straight to another combinator, and refunds them if it
// is unwound. "Straight" allows only Into in between: a task of the user's that has
// received the permit owns it, and may have released it already.

// A Refunder takes back a V that did not reach the code that asked for it.
type Refunder[V any] interface{ Refund(v V) }

// OfferRefund arranges for to.Refund(v) to be called if the result of the calling
// task is lost in a combinator. Call it from the task's own body, as it returns.
// No other task of the same package may call that task: its frame could be
// embedded in the caller's, and the two could not be told apart.
func OfferRefund[V any](c *Co, to Refunder[V], v V) {
	s := c.s
	j := s.joinAwaitingTop()
	if j == nil || c.slot != s.co.slot {
		return
	}
	r := s.record(c.slot)
	if f := asFiber(r.top); f != nil && (f.hasAwaited || !calledByConstructor()) {
		return
	}
	r.flags |= hasReceipts
	addReceipt(&j.receipts, to, v)
}

// calledByConstructor reports whether the task that called OfferRefund was itself
// called by generated code. On a fiber, only the stack tells the task from its callers.
func calledByConstructor() bool {
	const skip = 3 // this function, OfferRefund and the task
	_, file, _, _ := runtime.Caller(skip)
	return trace.IsGenerated(file)
}

// An into is the frame of Into, with any result.
type into interface{ isInto() }

// joinAwaitingTop returns the combinator to which the running frame returns with
// no code of the user's in between, or nil.
func (s *Scheduler) joinAwaitingTop() *join {
	j := s.relations.read(s.co.slot).join
	if j == nil {
		return nil
	}
	for i := s.slots.At(s.co.slot).Callers; i != 0; i = s.callers.all[i].next {
		if _, ok := s.callers.all[i].frame.(into); !ok {
			return nil
		}
	}
	return j
}

// deliver deals with the receipts of j, which is about to return.
func (j *join) deliver(s *Scheduler) {
	if outer := s.joinAwaitingTop(); outer != nil {
		s.record(s.co.slot).flags |= hasReceipts
		outer.receipts.addAll(j.receipts)
		j.receipts = receipts{}
	}
	for j.receipts.newest != nil {
		j.receipts.pop().close(false)
	}
}

// Unwind refunds what the arms took.
func (j *join) Unwind(p *unwind.Panic) {
	defer j.receipts.refund()
	p.Raise()
}

// receipts is a list that is taken apart from its newest end.
type receipts struct{ newest, oldest *receipt }

// A receipt is the part of a receiptFor that does not depend on its type.
type receipt struct {
	older *receipt
	whole closer
}

type closer interface{ close(refund bool) }

type receiptFor[V any] struct {
	receipt
	to    Refunder[V]
	value V
}

func addReceipt[V any](list *receipts, to Refunder[V], v V) {
	r := pool.Get[receiptFor[V]]()
	r.whole, r.to, r.value = r, to, v
	list.addAll(receipts{&r.receipt, &r.receipt})
}

// close recycles r, and refunds its value if asked to.
func (r *receiptFor[V]) close(refund bool) {
	to, v := r.to, r.value
	*r = receiptFor[V]{}
	pool.Put(r)
	if refund {
		to.Refund(v)
	}
}

// addAll adds a list that is not empty.
func (l *receipts) addAll(newer receipts) {
	if l.newest == nil {
		l.oldest = newer.oldest
	}
	newer.oldest.older, l.newest = l.newest, newer.newest
}

func (l *receipts) pop() closer {
	r := l.newest
	l.newest = r.older
	return r.whole
}

// refund empties the list, even if a Refund panics or calls runtime.Goexit.
func (l *receipts) refund() {
	defer func() {
		if l.newest != nil {
			l.refund()
		}
	}()
	for l.newest != nil {
		l.pop().close(true)
	}
}

// An intoTarget refunds the store of an Into, by putting the old value back.
// Otherwise the caller's defers would find a value that has a new owner.
type intoTarget[T any] struct{ p *T }

func (t intoTarget[T]) Refund(old T) { *t.p = old }
