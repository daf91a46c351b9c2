package coro_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// This half of the model test needs no reference. Customers ask for permits, items
// and resources through random nests of combinators, while others cancel, abort and pause
// them and arms panic and fail. At the end, each thing must be in exactly one place.

type market struct {
	verify   func()
	rng      *rand.Rand
	sem      *coro.Semaphore
	ch       *coro.Chan[int]
	handles  []coro.Handle
	groups   []*coro.Group
	released int
	sent     int

	permits   int   // that reached a customer
	items     []int // likewise
	resources int   // likewise
	opened    atomic.Int64
	discarded atomic.Int64
}

// An order is a task, and the way to count what it got once it has returned.
type order struct {
	task  coro.Task
	count func()
}

// into makes an order of t. The result is counted even if the order is cancelled, as
// a defer would see it, since Into must not keep what went back.
func into[T any](counts *[]func(), t coro.TaskOf[T], count func(T)) order {
	var result T
	*counts = append(*counts, func() { count(result) })
	return order{t.Into(&result), func() {}}
}

func (m *market) group() *coro.Group { return m.groups[m.rng.IntN(len(m.groups))] }

func (m *market) open(context.Context) (bool, error) { m.opened.Add(1); return true, nil }
func (m *market) discard(bool)                       { m.discarded.Add(1) }

// order makes a random order. It adds to always what must be counted however it ends.
func (m *market) order(depth int, always *[]func()) order {
	kinds := 12
	if depth == 0 {
		kinds = 6
	}
	switch m.rng.IntN(kinds) {
	case 0:
		return order{m.sem.AcquireTask(), func() { m.permits++ }}
	case 1:
		return into(always, m.ch.RecvTask(), func(r coro.ChanRecvResult[int]) {
			if r.R1 {
				m.items = append(m.items, r.R0)
			}
		})
	case 2:
		return into(always, coro.OffloadTask(m.open, m.discard), func(r coro.Result[bool]) {
			if r.Value {
				m.resources++
			}
		})
	case 3:
		return order{keepPermitTask(m, m.rng.IntN(2) == 0), func() {}}
	case 4:
		return order{meddleTask(m, m.rng.IntN(3)), func() {}}
	case 5:
		var err error
		return order{coro.AllErrTask(customerTask(m, depth), customerTask(m, 0)).Into(&err), func() {}}
	case 6:
		inner := m.order(depth-1, always)
		var result coro.TimeoutResult[struct{}]
		return order{coro.TimeoutTask(time.Duration(m.rng.IntN(3))*frame, inner.task).Into(&result), func() {
			if result.R1 {
				inner.count()
			}
		}}
	case 7:
		inner := m.order(depth-1, always)
		var result coro.InResult[struct{}]
		return order{coro.InTask(m.group(), inner.task).Into(&result), func() {
			if result.OK {
				inner.count()
			}
		}}
	case 8:
		arms, winner := []order{m.order(depth-1, always), m.order(depth-1, always)}, 0
		return order{coro.RaceTask(arms[0].task, arms[1].task).Into(&winner), func() { arms[winner].count() }}
	case 9:
		inner := m.order(depth-1, always)
		var result coro.UnlessResult[struct{}]
		return order{coro.UnlessTask(func() bool { return m.rng.IntN(4) == 0 }, inner.task).Into(&result), func() {
			if result.OK {
				inner.count()
			}
		}}
	}
	a, b := m.order(depth-1, always), m.order(depth-1, always)
	return order{coro.AllTask(a.task, b.task), func() { a.count(); b.count() }}
}

// keepPermit is an arm of the user's own, whose permit must never be refunded.
//
//coro:task
func keepPermit(co *coro.Co, m *market, await bool) {
	if await {
		coro.Await(co, m.sem.AcquireTask())
	} else {
		m.sem.Acquire(co)
	}
	m.permits++
}

//coro:task
func meddle(co *coro.Co, m *market, ticks int) {
	co.WaitTicks(ticks)
	m.act()
	if m.rng.IntN(4) == 0 {
		panic("meddled")
	}
}

//coro:task
func customer(co *coro.Co, m *market, depth int) error {
	var always []func()
	defer func() {
		for _, count := range always {
			count()
		}
	}()
	if depth > 0 && m.rng.IntN(4) == 0 { // a last order, as its cleanup
		defer coro.Timeout(co, 3*frame, customerTask(m, 1))
	}
	if depth == 0 {
		co.WaitTicks(m.rng.IntN(3))
	} else {
		o := m.order(depth-1, &always)
		coro.Await(co, o.task)
		o.count()
	}
	return []error{nil, errors.New("failed")}[m.rng.IntN(2)]
}

func (m *market) act() {
	defer m.verify()
	switch m.rng.IntN(5) {
	case 0:
		m.sem.Release()
		m.released++
	case 1:
		if m.ch.TrySend(m.sent) {
			m.sent++
		}
	case 2:
		m.group().SetSpeed(float64(m.rng.IntN(3)))
		if m.rng.IntN(8) == 0 {
			m.group().Cancel()
		}
	default:
		if h := m.handles[m.rng.IntN(len(m.handles))]; m.rng.IntN(4) == 0 {
			h.Abort()
		} else {
			h.Cancel()
		}
	}
}

func TestPermitsItemsAndResourcesAreConserved(t *testing.T) {
	for seed := range uint64(30) {
		synctest.Test(t, func(t *testing.T) {
			m := &market{rng: rand.New(rand.NewPCG(seed, 1)), sem: coro.NewSemaphore(0), ch: coro.NewChan[int](int(seed % 3))}
			s := coro.NewScheduler(coro.OnPanic(func(e *coro.PanicError) { equal(t, "panic", e.Value, any("meddled")) }))
			m.verify = func() { verify(t, s) }
			outer := s.NewGroup()
			m.groups, m.handles = []*coro.Group{s.NewGroup(), outer.NewGroup(), outer}, make([]coro.Handle, 12)
			for range 200 {
				for i, h := range m.handles {
					if h.Done() {
						m.handles[i] = m.groups[i%2].Start(customerTask(m, 1+m.rng.IntN(4)))
					}
				}
				for range 4 {
					m.act()
				}
				s.Tick(frame)
				synctest.Wait()
			}
			s.Close()
			synctest.Wait()

			if m.permits == 0 || len(m.items) == 0 || m.resources == 0 || m.discarded.Load() == 0 {
				t.Fatalf("seed %d leaves a kind of thing untried", seed)
			}
			for m.sem.TryAcquire() {
				m.permits++
			}
			equal(t, "permits", m.permits, m.released)
			equal(t, "resources", int64(m.resources)+m.discarded.Load(), m.opened.Load())
			var left []int
			for v, ok := m.ch.TryRecv(); ok; v, ok = m.ch.TryRecv() {
				left = append(left, v)
			}
			equal(t, "the items left are in order", slices.IsSorted(left), true)
			all := slices.Sorted(slices.Values(append(m.items, left...)))
			equal(t, "items", len(all), m.sent)
			equal(t, "distinct items", len(slices.Compact(all)), m.sent)
		})
	}
}

func TestRefundedItemsKeepTheirOrder(t *testing.T) {
	var j journal
	s, ch := corotest.New(t), coro.NewChan[int](5)
	var takers []coro.Handle
	for i := range 5 {
		ch.TrySend(i)
	}
	for range 4 {
		takers = append(takers, s.Start(coro.AllTask(ch.RecvTask(), foreverTask())))
	}
	s.Ticks(1)
	ch.Close()
	for _, i := range []int{1, 3, 0, 2} {
		takers[i].Cancel()
	}
	for v, ok := ch.TryRecv(); ok; v, ok = ch.TryRecv() {
		j.add(v)
	}
	j.expect(t, "0 1 2 3 4")
}

func TestPanicInDiscardStopsNoOtherRefund(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		s, sem := corotest.New(t, coro.OnPanic(func(e *coro.PanicError) { j.add(e.Value) })), coro.NewSemaphore(1)
		load := coro.OffloadTask(func(context.Context) (int, error) { return 1, nil }, func(int) { panic("discard") })
		h := s.Start(stepTask(&j, "caller", coro.AllTask(sem.AcquireTask(), load, foreverTask())))
		s.Ticks(1)
		synctest.Wait()
		s.Ticks(1)
		h.Cancel()
		j.expect(t, "caller+ caller- discard")
		equal(t, "the permit is back", sem.TryAcquire(), true)
	})
}
