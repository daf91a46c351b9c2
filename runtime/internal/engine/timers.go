package engine

import (
	"math"
	"time"
)

const (
	// A wait may end one part in tolerance early, so that 60 Ticks of
	// time.Second/60, which is rounded down, make a second.
	tolerance = 1_000_000

	never = time.Duration(math.MaxInt64)

	// With fewer timers than this a heap is fast, and smaller than a wheel.
	wheelThreshold = 64
)

// after returns t+d, or never if that is too large. Neither is negative.
func after(t, d time.Duration) time.Duration { return t + min(d, never-t) }

// scale returns d*k, or never if that is too large.
func scale(d time.Duration, k float64) time.Duration {
	if k == 1 {
		return d
	}
	return saturate(math.Round(float64(d) * k))
}

func saturate(ns float64) time.Duration {
	if ns >= float64(never) {
		return never
	}
	return time.Duration(ns)
}

type timer struct {
	at   time.Duration
	slot uint32
	// slack is how many nanoseconds early at is, which by the choice of
	// tolerance is also the length of the wait in milliseconds.
	slack uint32
}

const maxSlack = math.MaxUint32

func slackOf(d time.Duration) uint32 { return uint32(min(d/tolerance, maxSlack)) }

// timers holds near timers in a wheel, once there are many, and the others in
// a 4-ary heap. A place's wait says where its timer is, so removal leaves nothing.
type timers struct {
	heap  []timer
	wheel *wheel
	now   time.Duration
	len   int
}

const inWheel = 1 << 31 // in a place's wait

func (ts *timers) add(t *table, tm timer) {
	ts.len++
	if ts.wheel == nil && ts.len > wheelThreshold {
		ts.wheel = new(wheel)
	}
	if ts.wheel != nil && fitsWheel(tm, ts.now) {
		ts.wheel.add(t, tm)
	} else {
		ts.push(t, tm)
	}
}

func (ts *timers) get(where uint32) timer {
	if where&inWheel != 0 {
		return ts.wheel.get(where&^inWheel, ts.now)
	}
	return ts.heap[where]
}

func (ts *timers) remove(t *table, where uint32) {
	ts.len--
	if where&inWheel != 0 {
		ts.wheel.remove(t, where&^inWheel)
		return
	}
	last := ts.heap[len(ts.heap)-1]
	ts.heap = ts.heap[:len(ts.heap)-1]
	if i := int(where); i < len(ts.heap) {
		ts.sift(t, i, last)
	}
}

func (ts *timers) push(t *table, tm timer) {
	ts.heap = append(ts.heap, tm)
	ts.sift(t, len(ts.heap)-1, tm)
}

// sift puts tm in the heap, starting from the vacant index i.
func (ts *timers) sift(t *table, i int, tm timer) {
	h := ts.heap
	fill := func(from int) {
		h[i] = h[from]
		t.place(h[i].slot).wait = uint32(i)
		i = from
	}
	for i > 0 && tm.at < h[(i-1)/4].at {
		fill((i - 1) / 4)
	}
	for 4*i+1 < len(h) {
		least := 4*i + 1
		for child := least + 1; child < min(4*i+5, len(h)); child++ {
			if h[child].at < h[least].at {
				least = child
			}
		}
		if h[least].at >= tm.at {
			break
		}
		fill(least)
	}
	h[i] = tm
	t.place(tm.slot).wait = uint32(i)
}

// advance wakes the coroutines whose timers are up at now.
func (ts *timers) advance(s *Scheduler, now time.Duration) {
	from := bucketOf(ts.now)
	ts.now = now
	if ts.len > 0 {
		ts.expire(s, from)
	}
}

func (ts *timers) expire(s *Scheduler, from int64) {
	for b := from + 1; b <= bucketOf(ts.now) && ts.len > len(ts.heap); b++ {
		ts.empty(s, b)
	}
	for len(ts.heap) > 0 && ts.heap[0].at <= ts.now {
		slot := ts.heap[0].slot
		ts.remove(&s.table, 0)
		s.wake(slot)
	}
}

// empty wakes the timers of a bucket that are up, and moves the others to the heap.
func (ts *timers) empty(s *Scheduler, bucket int64) {
	w := ts.wheel
	for head := &w.heads[bucket%wheelLen]; *head != 0; w.dropHead(head) {
		c := w.chunk(*head)
		for _, e := range c.entries[:c.len] {
			if tm := e.timer(bucket); tm.at <= ts.now {
				ts.len--
				s.wake(tm.slot)
			} else {
				ts.push(&s.table, tm)
			}
		}
	}
}

// next returns when the first timer's whole wait is over, or never.
func (ts *timers) next(s *Scheduler) time.Duration {
	for b := bucketOf(ts.now) + 1; ts.len > len(ts.heap); b++ {
		if len(ts.heap) > 0 && bucketOf(ts.heap[0].at) < b {
			break
		}
		ts.empty(s, b)
	}
	if len(ts.heap) == 0 {
		return never
	}
	return after(ts.heap[0].at, time.Duration(ts.heap[0].slack))
}
