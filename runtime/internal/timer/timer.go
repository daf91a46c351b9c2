// Package timer keeps at most one timer for each slot, and says which have expired.
//
// With few timers, a [Queue] is a heap ordered by time. Adding or removing one takes
// logarithmic time, and finding that none has expired takes one comparison.
//
// With many, the heap's cache misses show, so timers for the next 17 seconds go into a
// wheel instead. The wheel has a bucket for every 4 ms, in which timers lie in no order,
// so adding and removing take constant time. When the clock enters a bucket, the
// bucket's timers either have expired or move to the heap for their last milliseconds:
//
//	Add at 1.001 s     goes into the bucket for 0.998 s to 1.002 s
//	Advance to 1.000   empties that bucket; the timer moves to the heap
//	Advance to 1.016   finds it at the top of the heap, expired
//
// Timers that are further off stay in the heap throughout. Either way a timer is exact
// to the nanosecond.
//
// The slot's entry says where its timer is. So a timer that is removed leaves nothing
// behind, and cancelled sleeps do not pile up.
//
// # Invariants
//
//   - The entry of each timer's slot holds the timer's location. Only this package writes
//     it, from Add until the timer expires or is removed.
//   - No timer in the heap is earlier than its parent.
//   - Each timer in the wheel is in a later bucket than the queue's time, by less than a turn.
//
// Timers expire in no particular order. A Queue belongs to one goroutine at a time.
package timer

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
)

// Never is a time that no clock reaches.
const Never = time.Duration(math.MaxInt64)

// After returns t+d, or Never if that is too large. Neither may be negative.
func After(t, d time.Duration) time.Duration { return t + min(d, Never-t) }

// A Timer ends the wait of the coroutine in Slot.
type Timer struct {
	At   time.Duration // from when it counts as expired
	Slot uint32
	// Slack is how many nanoseconds after At the wait is wholly over. A caller that can
	// choose when to advance the clock waits for that.
	Slack uint32
}

// A Queue holds timers. The zero value is empty, at time 0.
type Queue struct {
	heap  []Timer
	wheel *wheel // nil while timers are few
	now   time.Duration
	len   int
}

const (
	// Up to this many timers a heap is fast, and smaller than a wheel.
	wheelThreshold = 64

	// A timer's location is an index in the heap, or has this bit and an address in the wheel.
	inWheel = 1 << 31
)

// Len returns the number of timers.
func (q *Queue) Len() int { return q.len }

// Add adds a timer for a slot that has none.
func (q *Queue) Add(t *slots.Table, tm Timer) {
	q.len++
	if q.wheel == nil && q.len > wheelThreshold {
		q.wheel = new(wheel)
	}
	if q.wheel != nil && fitsWheel(tm, q.now) {
		q.wheel.add(t, tm)
	} else {
		q.push(t, tm)
	}
}

// Get returns the timer of the slot whose entry is e.
func (q *Queue) Get(e *slots.Entry) Timer {
	where := e.Timer()
	if where&inWheel != 0 {
		return q.wheel.get(where&^inWheel, q.now)
	}
	return q.heap[where]
}

// Remove removes the timer of the slot whose entry is e.
func (q *Queue) Remove(t *slots.Table, e *slots.Entry) {
	q.len--
	if where := e.Timer(); where&inWheel != 0 {
		q.wheel.remove(t, where&^inWheel)
	} else {
		q.removeFromHeap(t, int(where))
	}
}

// Move is Remove and then Add, for the slot whose entry is e.
func (q *Queue) Move(t *slots.Table, e *slots.Entry, tm Timer) {
	if where := e.Timer(); where&inWheel == 0 && (q.wheel == nil || !fitsWheel(tm, q.now)) {
		q.sift(t, int(where), tm)
		return
	}
	q.Remove(t, e)
	q.Add(t, tm)
}

// Advance moves the time on to now. It removes the timers that have expired, and
// passes their slots to expired, which must not use q.
func (q *Queue) Advance(t *slots.Table, now time.Duration, expired func(slot uint32)) {
	if q.len > 0 {
		q.expire(t, now, expired)
	}
	q.now = now
}

func (q *Queue) expire(t *slots.Table, now time.Duration, expired func(slot uint32)) {
	for b := bucketOf(q.now) + 1; b <= bucketOf(now) && q.len > len(q.heap); b++ {
		if q.wheel.heads[b%wheelLen] != 0 {
			q.emptyBucket(t, b, now, expired)
		}
	}
	for len(q.heap) > 0 && q.heap[0].At <= now {
		slot := q.heap[0].Slot
		q.len--
		q.removeFromHeap(t, 0)
		expired(slot)
	}
}

// emptyBucket removes the timers of a bucket that have expired by now, and moves the
// others to the heap.
func (q *Queue) emptyBucket(t *slots.Table, bucket int64, now time.Duration, expired func(slot uint32)) {
	w := q.wheel
	for head := &w.heads[bucket%wheelLen]; *head != 0; w.dropHead(head) {
		c := w.chunk(*head)
		for _, packed := range c.timers[:c.len] {
			if tm := packed.unpack(bucket); tm.At <= now {
				q.len--
				expired(tm.Slot)
			} else {
				q.push(t, tm)
			}
		}
	}
}

// Next returns when the wait of the first timer is wholly over, or Never.
func (q *Queue) Next(t *slots.Table) time.Duration {
	// Bring the first timer to the heap. None in the wheel has expired.
	for b := bucketOf(q.now) + 1; q.len > len(q.heap); b++ {
		if len(q.heap) > 0 && bucketOf(q.heap[0].At) < b {
			break
		}
		q.emptyBucket(t, b, q.now, nil)
	}
	if len(q.heap) == 0 {
		return Never
	}
	return After(q.heap[0].At, time.Duration(q.heap[0].Slack))
}

// Rewind sets the time of an empty queue back to 0.
func (q *Queue) Rewind() { q.now = 0 }

// Reserve makes room for n timers.
func (q *Queue) Reserve(n int) {
	q.heap = slices.Grow(q.heap, n)
	if n <= wheelThreshold {
		return
	}
	if q.wheel == nil {
		q.wheel = new(wheel)
	}
	for int(q.wheel.chunks) < n/chunkLen+min(n, wheelLen) {
		q.wheel.addChunk()
	}
}

// Shrink keeps room only for n timers, or for those that q has.
func (q *Queue) Shrink(t *slots.Table, n int) {
	old := *q
	*q = Queue{now: old.now}
	q.Reserve(n)
	for _, tm := range old.all() {
		q.Add(t, tm)
	}
}

// all yields the locations and the timers.
func (q *Queue) all() iter.Seq2[uint32, Timer] {
	return func(yield func(uint32, Timer) bool) {
		for i, tm := range q.heap {
			if !yield(uint32(i), tm) {
				return
			}
		}
		if q.wheel == nil {
			return
		}
		for address := range q.wheel.addresses() {
			if !yield(inWheel|address, q.wheel.get(address, q.now)) {
				return
			}
		}
	}
}

// Verify checks the invariants of q, and that its timers are those of the count slots
// for which hasTimer is true.
func Verify(q *Queue, t *slots.Table, count int, hasTimer func(slot uint32) bool) error {
	found := 0
	for where, tm := range q.all() {
		found++
		switch {
		case tm.Slot >= t.End() || !hasTimer(tm.Slot):
			return fmt.Errorf("slot %d should have no timer", tm.Slot)
		case t.At(tm.Slot).Timer() != where:
			return fmt.Errorf("slot %d has the wrong location for its timer", tm.Slot)
		case where&inWheel != 0 && !fitsWheel(tm, q.now):
			return fmt.Errorf("the timer of slot %d was left in the wheel", tm.Slot)
		case where&inWheel == 0 && where > 0 && tm.At < q.heap[parent(int(where))].At:
			return fmt.Errorf("the timer of slot %d is out of order in the heap", tm.Slot)
		}
	}
	if found != q.len || found != count {
		return fmt.Errorf("%d timers are counted as %d, and there should be %d", found, q.len, count)
	}
	return nil
}
