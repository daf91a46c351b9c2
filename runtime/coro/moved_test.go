package coro_test

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
)

// copyOf copies *p where go vet does not see it.
func copyOf[T any](p *T) *T {
	c := *p
	return &c
}

func TestMovedWhileInUse(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	var event coro.Event[int]
	var future coro.Future[int]
	sem, in, out, g := coro.NewSemaphore(0), coro.NewChan[int](0), coro.NewChan[int](0), s.NewGroup()
	g.Start(coro.AllTask(event.WaitTask(), future.WaitTask(), sem.AcquireTask(), in.RecvTask(), out.SendTask(1)))
	ticks(s, 1)
	stale := copyOf(&event)

	for i, c := range []struct {
		kind string
		use  func()
	}{
		{"Event", func() { copyOf(&event).Emit(1) }},
		{"Event", func() { coro.Run(copyOf(&event).WaitTask()) }},
		{"Future", func() { copyOf(&future).Resolve(1) }},
		{"Future", func() { coro.Run(copyOf(&future).WaitTask()) }},
		{"Semaphore", func() { copyOf(sem).Release() }},
		{"Semaphore", func() { coro.Run(copyOf(sem).AcquireTask()) }},
		{"Chan", func() { copyOf(in).TrySend(1) }},
		{"Chan", func() { copyOf(out).TryRecv() }},
		{"Chan", func() { copyOf(in).Close() }},
		{"Group", func() { copyOf(g).Cancel() }},
		{"Scheduler", func() { copyOf(s).Tick(0) }},
		{"Scheduler", func() { copyOf(s).Start(foreverTask()) }},
		{"Scheduler", func() { copyOf(s).Close() }},
		{"Event", func() { g.Cancel(); stale.Emit(1) }},
	} {
		if got := fmt.Sprint(panicOf(c.use)); !strings.HasPrefix(got, "coro: "+c.kind+" copied or moved") {
			t.Errorf("case %d, a %s: panic %q", i, c.kind, got)
		}
	}
}

func TestEventWithNoWaitersMayMove(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	event := new(coro.Event[int])
	for i := range 2 {
		s.Start(reportTask(&j, event.WaitTask()))
		ticks(s, 1)
		event.Emit(i)
		event = copyOf(event)
	}
	ticks(s, 1)
	j.expect(t, "0 1")
}

// The check copylocks of go vet looks for a field whose pointer is a sync.Locker.
func TestVetSeesCopies(t *testing.T) {
	var holdsLock func(reflect.Type) bool
	holdsLock = func(t reflect.Type) bool {
		if t.Kind() != reflect.Struct {
			return false
		}
		for field := range t.Fields() {
			if holdsLock(field.Type) {
				return true
			}
		}
		return reflect.PointerTo(t).Implements(reflect.TypeFor[sync.Locker]())
	}
	for _, p := range []any{
		new(coro.Event[int]), new(coro.Future[int]), new(coro.Chan[int]), new(coro.Semaphore),
		new(coro.Group), new(coro.Scheduler), new(coro.Generator[int]),
	} {
		equal(t, fmt.Sprintf("%T", p), holdsLock(reflect.TypeOf(p).Elem()), true)
	}
}
