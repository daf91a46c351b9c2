package rollbacktest

import (
	"errors"
	"runtime/debug"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

func (g *stage) isLate() bool { return g.s.Now() > 3*frame }

// A group that the root did not reach is not rewound, but must forget the members that are undone.
func TestAGroupOutsideTheStateIsEmptyAndWorksAfterRestore(t *testing.T) {
	for name, future := range map[string]func(s *coro.Scheduler, group *coro.Group){
		"active": func(*coro.Scheduler, *coro.Group) {},
		"resumed": func(s *coro.Scheduler, group *coro.Group) {
			group.Pause()
			s.Tick(frame)
			group.Resume()
		},
		"resumed, then emptied": func(s *coro.Scheduler, group *coro.Group) {
			group.Pause()
			s.Tick(frame)
			group.Resume()
			group.Cancel()
		},
	} {
		for _, members := range []int{1, 20, 600} {
			g := newStage()
			middle := g.group.NewGroup()
			inner := middle.NewGroup()
			g.group.Start(coro.SleepTask(time.Hour))
			h := saved(t, g)
			fill := func() {
				for range members {
					inner.Start(coro.UntilTask(g.isLate))
				}
			}
			fill()
			future(g.s, middle)
			must(t, h.Restore(0))
			equal(t, name+": restored", []int{inner.Len(), middle.Len(), g.group.Len()}, []int{0, 0, 1})

			fill()
			middle.Pause()
			g.s.Tick(frame)
			middle.Resume()
			for range 5 {
				g.s.Tick(frame)
			}
			equal(t, name+": used again", []int{inner.Len(), middle.Len(), g.group.Len()}, []int{0, 0, 1})
		}
	}
}

func TestDeepRecursionTakesNoStack(t *testing.T) {
	const depth = 30_000
	w := newTown(0)
	w.s.Start(w.descendTask(depth))
	w.s.Tick(frame)
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	done := make(chan error)
	go func() { // with a stack that has yet to grow
		h := corostate.NewHistory(w, 2)
		defer h.Close()
		_, err := corostate.Checksum(w)
		done <- errors.Join(err, h.Save(0), h.Save(1), h.Restore(0))
	}()
	must(t, <-done)
	equal(t, "suspended", w.s.Len(), 1)
	w.s.Tick(frame)
	equal(t, "ended", w.s.Len(), 0)
}
