package rollbacktest

import (
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

type shutter struct {
	s     *coro.Scheduler
	slats int
	shut  *[]int
}

//coro:task
func (w shutter) lower(co *coro.Co) {
	co.Yield()
	*w.shut = append(*w.shut, w.slats)
}

//coro:task
func (w *shutter) use(co *coro.Co) {
	defer (*shutter).lower(w, co) // which copies *w only when it runs
	co.WaitTicks(2)
	w.slats++
}

func TestADeferredMethodExpressionIsState(t *testing.T) {
	corotest.SyncTest(t, 12, func() *shutter {
		w := &shutter{s: coro.NewScheduler(coro.NoFibers()), shut: new([]int)}
		w.s.Start(w.useTask())
		return w
	}, func(w *shutter, tick int) {
		w.s.Tick(frame)
		if w.s.Len() == 0 {
			equal(t, "slats", *w.shut, []int{1})
		}
	})
}
