package coro_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
)

type enemy interface {
	roam(co *coro.Co, route []int, arrive func(*coro.Co, *footprints, int))
}

type footprints struct{ stops, distance int }

type (
	grunt   struct{ *footprints }
	veteran struct{ *grunt } // has the grunt's task
	wraith  struct{ grunt }  // overrides it
)

//coro:task
func (g *grunt) roam(co *coro.Co, route []int, arrive func(*coro.Co, *footprints, int)) {
	for stop := range slices.Values(route) {
		arrive(co, g.footprints, stop)
	}
}

//coro:task
func (w wraith) roam(co *coro.Co, route []int, arrive func(*coro.Co, *footprints, int)) {
	for stop := range slices.Values(route) {
		arrive(co, w.footprints, 10*stop)
	}
}

//coro:task
func arriveAt(co *coro.Co, f *footprints, stop int) {
	co.Yield()
	f.stops, f.distance = f.stops+1, f.distance+stop
}

// haunt gives its enemy a task and a literal as callbacks, in turn.
//
//coro:task
func haunt(co *coro.Co, e enemy, route []int, detour int) {
	viaDetour := func(co *coro.Co, f *footprints, stop int) { arriveAt(co, f, stop+detour) }
	for {
		e.roam(co, route, arriveAt)
		e.roam(co, route, viaDetour)
	}
}

func TestACrowdBehindAnInterfaceNeedsNoGoroutineAndNoAllocation(t *testing.T) {
	needFrames(t)
	const ofEachKind, lap = 2500, 4 // a lap is the route twice, in Ticks
	s, goroutines := coro.NewScheduler(coro.NoFibers()), runtime.NumGoroutine()
	defer s.Close()
	var walked footprints
	for range ofEachKind {
		g := grunt{&walked}
		for _, e := range []enemy{&g, veteran{&g}, wraith{g}, &wraith{g}} {
			s.Start(hauntTask(e, []int{1, 2}, 100))
		}
	}
	ticks(s, 1+lap)
	equal(t, "the first lap", walked, footprints{4 * ofEachKind * lap, 2 * ofEachKind * ((6 + 200) + (60 + 200))})

	allocations := testing.AllocsPerRun(9, func() { ticks(s, lap) })
	if !raceEnabled { // under which sync.Pool drops values at random
		equal(t, "allocations in a lap", allocations, 0)
	}
	equal(t, "stops", walked.stops, 11*4*ofEachKind*lap)
	equal(t, "new goroutines", max(runtime.NumGoroutine()-goroutines, 0), 0)
}

func TestFuncOfNilPanicsAsInGoUnderNoFibers(t *testing.T) {
	var value any
	s := checked(t, coro.NoFibers(), coro.OnPanic(func(e *coro.PanicError) { value = e.Value }))
	s.Start(coro.Func(nil))
	ticks(s, 1)
	_, isRuntimeError := value.(runtime.Error)
	equal(t, fmt.Sprint(value), isRuntimeError, true)
}
