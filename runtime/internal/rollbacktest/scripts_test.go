package rollbacktest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

// A town has a little of everything that a script can wait for. What happens in it depends on its
// input, and is summed up in a hash.
type town struct {
	s       *coro.Scheduler
	streets *coro.Group
	random  *rand.Rand
	hash    uint64
	input   int

	bell    coro.Event[int]
	post    *coro.Chan[int]
	well    *coro.Semaphore
	news    coro.Future[int]
	latest  coro.Handle
	sleeper coro.Waker
	next    coro.Task // unstarted
	used    coro.Task
	crowd   [40]coro.AnyTask `coro:"-"` // only within a step
}

func newTown(people int) *town {
	w := &town{s: coro.NewScheduler(), random: rand.New(rand.NewPCG(1, 2)), post: coro.NewChan[int](2), well: coro.NewSemaphore(2)}
	w.streets = w.s.NewGroup()
	w.next = w.errandTask(0)
	for i := range people {
		w.streets.Start(w.liveTask(i))
	}
	return w
}

func (w *town) note(values ...int) {
	for _, v := range values {
		w.hash = w.hash*1099511628211 + uint64(v) + 1
	}
}

func (w *town) step(input int) {
	w.input = input
	switch input % 7 {
	case 0:
		w.bell.Emit(input)
	case 1:
		w.sleeper.Post()
	case 2:
		w.latest.Cancel()
	case 3:
		w.latest = w.s.Start(w.next)
		w.used, w.next = w.next, w.errandTask(input)
	case 4:
		w.streets.SetSpeed(float64(input%3) / 2)
	case 5:
		w.news.Resolve(input)
	}
	w.s.Tick(frame)
	w.note(w.s.Len())
	if input%7 == 6 {
		w.sleeper.Post() // which is pending at the checkpoint
	}
}

//coro:task
func (w *town) live(co *coro.Co, id int) {
	for {
		switch w.random.IntN(9) + w.input%2 {
		case 0:
			bell, ok := coro.Timeout(co, 5*frame, w.bell.WaitTask())
			w.note(bell)
			if ok {
				co.WaitTicks(3)
			}
		case 1:
			w.note(coro.Race(co, w.post.SendTask(id), w.errandTask(id), w.well.AcquireTask(), coro.SleepTask(4*frame)))
		case 2:
			v, _ := coro.Timeout(co, 3*frame, w.post.RecvTask())
			w.note(v.R0)
		case 3:
			child := co.Spawn(w.errandTask(id))
			child.SetName("child")
			child.Wait(co)
		case 4:
			coro.Timeout(co, frame, w.news.WaitTask())
		case 5:
			w.note(w.descend(co, 20))
		case 6:
			coro.Timeout(co, 9*frame, w.napTask())
		case 9:
			w.sleeper = co.Waker() // which is never used
			w.gather(co)
		default:
			co.Sleep(time.Duration(w.random.IntN(10)) * frame)
		}
		w.note(id, int(co.Now()), int(co.Delta()))
	}
}

//coro:task
func (w *town) errand(co *coro.Co, id int) {
	defer w.note(id, -1)
	w.well.Acquire(co)
	defer w.well.Release()
	co.Sleep(2 * frame)
}

//coro:task
func (w *town) nap(co *coro.Co) {
	waker := co.Waker()
	w.sleeper = waker
	co.Park(waker)
	w.note(-2)
}

//coro:task
func (w *town) descend(co *coro.Co, depth int) int {
	if depth == 0 {
		co.Yield()
		return w.input
	}
	return w.descend(co, depth-1) + depth
}

//coro:task
func (w *town) gather(co *coro.Co) {
	for i := range w.crowd {
		w.crowd[i] = coro.SleepTask(time.Duration(i%3) * frame)
	}
	coro.All(co, w.crowd[:]...)
}

// playWithRollbacks plays ticks of the true input. Before each it plays a wrong future, and now
// and then it goes back further and plays the true input again.
func playWithRollbacks(w *town, h *corostate.History, ticks int) error {
	for tick := 0; tick < ticks; tick++ {
		err := h.Save(tick)
		for i := 1; i <= tick%4; i++ {
			w.step(tick*tick + i)
			if i%2 == 1 {
				err = errors.Join(err, h.Save(tick+i))
			}
		}
		from := tick
		if tick%5 == 4 {
			from -= 4
		}
		err = errors.Join(err, h.Restore(from))
		for ; from < tick; from++ {
			w.step(from)
			err = errors.Join(err, h.Save(from+1))
		}
		if err != nil {
			return err
		}
		w.step(tick)
	}
	return nil
}

func playStraight(people, ticks int) uint64 {
	w := newTown(people)
	for tick := range ticks {
		w.step(tick)
	}
	w.s.Close()
	return w.hash
}

// All these towns share the pools, as do those that are never saved, and the collector runs throughout.
func TestTownsOnSeveralGoroutinesEndAsWithoutRollbacks(t *testing.T) {
	const ticks = 120
	done := make(chan bool)
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Millisecond):
				runtime.GC()
			}
		}
	}()
	var all sync.WaitGroup
	for _, people := range []int{1, 7, 30, 100} {
		all.Go(func() {
			w := newTown(people)
			h := corostate.NewHistory(w, 9)
			defer h.Close()
			if err := playWithRollbacks(w, h, ticks); err != nil {
				t.Error(err)
			}
			w.s.Close()
			if want := playStraight(people, ticks); w.hash != want {
				t.Errorf("%d people: the hash is %x, and %x without rollbacks", people, w.hash, want)
			}
		})
	}
	all.Wait()
}

func TestTwoHistoriesOfOneGame(t *testing.T) {
	w := newTown(20)
	rewind, netplay := saved(t, w), saved(t, w)
	must(t, playWithRollbacks(w, netplay, 40))
	end := w.hash
	must(t, netplay.Save(40))
	for range 2 {
		must(t, rewind.Restore(0))
		playStraight(20, 10) // takes whatever has been wrongly pooled
		for tick := range 30 {
			w.step(tick * 3)
		}
		must(t, netplay.Restore(40)) // from the future that rewind has undone
		equal(t, "hash", w.hash, end)
	}
	rewind.Close()
	for tick := 40; tick < 80; tick++ {
		w.step(tick)
	}
	w.s.Close()
	equal(t, "hash at the end", w.hash, playStraight(20, 80))
}

type stage struct {
	s      *coro.Scheduler
	group  *coro.Group
	waker  coro.Waker
	task   coro.Task
	future coro.Future[int]
	log    []string
}

func newStage() *stage {
	s := coro.NewScheduler()
	return &stage{s: s, group: s.NewGroup()}
}

//coro:task
func (g *stage) park(co *coro.Co, name string) {
	defer g.say(name + " ends")
	for {
		g.waker = co.Waker()
		co.Park(g.waker)
		g.say(name + " wakes")
	}
}

//coro:task
func (g *stage) hear(co *coro.Co) { g.say(fmt.Sprint("heard ", g.future.Wait(co))) }

func (g *stage) say(text string) { g.log = append(g.log, text) }

func TestHandlesOfAnUndoneFutureAreStaleForEver(t *testing.T) {
	g := newStage()
	old := g.s.Start(g.parkTask("old"))
	h := saved(t, g)
	var undone []coro.Handle
	for round := range 4 {
		old.Cancel() // so that its slot is used again
		for range 100 * round {
			undone = append(undone, g.s.Start(coro.SleepTask(time.Hour)))
		}
		equal(t, "the old one has ended", old.Done(), true)
		for _, stale := range undone[:len(undone)-100*round] {
			equal(t, "done among strangers", stale.Done(), true)
			stale.Cancel()
		}
		equal(t, "strangers", g.s.Len(), 100*round)
		must(t, h.Restore(0))
		equal(t, "the old one is back", []any{old.Done(), g.s.Len(), len(g.log)}, []any{false, 1, 0})
	}
}

func TestRestoreAcrossAShrunkScheduler(t *testing.T) {
	g := newStage()
	var handles []coro.Handle
	for range 6000 {
		handles = append(handles, g.group.Start(coro.SleepTask(time.Second)))
	}
	g.s.Tick(0)
	h := saved(t, g)
	for range 2 {
		for range 600 {
			g.s.Tick(frame)
		}
		undone := g.s.Start(coro.SleepTask(time.Hour))
		must(t, h.Restore(0))
		equal(t, "restored", []any{g.group.Len(), handles[5999].Done(), undone.Done()}, []any{6000, false, true})
	}
}

func TestWakersOfAnUndoneFutureAreStaleForEver(t *testing.T) {
	g := newStage()
	g.s.Start(g.parkTask("a"))
	g.s.Tick(frame)
	h, first := saved(t, g), g.waker
	var undone []coro.Waker
	for range 3 {
		g.waker.Wake()
		g.s.Start(g.parkTask("b"))
		g.s.Tick(frame)
		undone = append(undone, g.waker)
		g.waker.Post()
	}
	must(t, h.Restore(0))
	for woken := range 5 {
		for _, w := range undone {
			w.Wake()
			w.Post()
		}
		g.s.Tick(frame)
		equal(t, "wakes", len(g.log), woken)
		if woken == 0 {
			g.waker = first
		}
		g.waker.Wake()
		g.s.Tick(frame)
	}
}

func TestTasksComeBackOrAreStale(t *testing.T) {
	g := newStage()
	g.task = g.parkTask("kept")
	h := saved(t, g)
	for range 2 {
		g.s.Start(g.task).Cancel()
		g.task = g.parkTask("saved once")
		undone := []coro.Task{g.task}
		must(t, h.Save(1))
		g.task = g.parkTask("never saved")
		undone = append(undone, g.task)
		must(t, h.Restore(0))
		for _, task := range undone {
			g.s.Start(coro.SleepTask(time.Hour)) // which may take its ticket
			mentions(t, fmt.Errorf("%v", panicOf(func() { g.s.Start(task) })), "Task used twice")
		}
	}
	g.s.Start(g.task)
	g.s.Tick(frame)
	g.s.Close()
	equal(t, "log", g.log, []string{"kept ends"})
}

func TestRestoreReopensAndRunsNoDefers(t *testing.T) {
	g := newStage()
	g.s.Start(g.parkTask("a"))
	g.s.Start(g.hearTask())
	g.s.Tick(frame)
	g.future.Resolve(7) // its wake waits in the inbox
	h, s := saved(t, g), g.s
	g.s.Close()
	g.s = nil
	must(t, h.Restore(0))
	s.Post(func() { g.say("posted") })
	s.Tick(frame)
	equal(t, "log", g.log, []string{"posted", "heard 7"})
}

// What the undone future has tied to things outside the state must be untied.
func TestTheUndoneFutureLeavesNothingOutside(t *testing.T) {
	g := newStage()
	old := g.s.Start(g.parkTask("old"))
	h := saved(t, g)
	outside, group := coro.NewSemaphore(0), g.s.NewGroup()
	ctx, cancel := context.WithCancel(context.Background())
	old.CancelOn(ctx)
	group.Start(outside.AcquireTask())
	g.s.Tick(frame)
	mentions(t, h.Save(1), "CancelOn")
	must(t, h.Restore(0))

	cancel()
	g.s.Start(g.parkTask("new"))
	group.Cancel()
	outside.Release()
	g.s.Tick(frame)
	equal(t, "afterwards", []any{group.Len(), outside.TryAcquire(), g.s.Len()}, []any{0, true, 2})
}

func TestAWaiterBringsInItsScheduler(t *testing.T) {
	event, s := new(coro.Event[int]), coro.NewScheduler()
	waiting := s.Start(event.WaitTask())
	s.Tick(frame)
	h := saved(t, event)
	event.Emit(1)
	s.Tick(frame)
	must(t, h.Restore(0))
	equal(t, "restored", []any{waiting.Done(), s.Now()}, []any{false, frame})
}

// The race detector is the judge of this test.
func TestAFutureMayBeResolvedAtAnyTime(t *testing.T) {
	for range 50 {
		g := newStage()
		g.s.Start(g.hearTask())
		g.s.Tick(frame)
		h := saved(t, g)
		var resolver sync.WaitGroup
		resolver.Go(func() { g.future.Resolve(7) })
		must(t, h.Save(1))
		must(t, h.Restore(1))
		resolver.Wait()
		g.future.Resolve(7) // in case the first was undone
		g.s.Tick(frame)
		equal(t, "log", g.log, []string{"heard 7"})
	}
}

var released = make(chan bool)

func work(context.Context) (bool, error) { return <-released, nil }

func TestBusy(t *testing.T) {
	for name, c := range map[string]struct{ begin, end func(*stage) }{
		"fiber": {
			func(g *stage) { g.group.Start(coro.Fiber((*coro.Co).Yield)); g.s.Tick(frame) },
			func(g *stage) { g.s.Tick(frame) },
		},
		"Offload": {
			func(g *stage) { g.group.Start(coro.OffloadTask(work, nil)); g.s.Tick(frame) },
			func(g *stage) { g.group.Cancel(); released <- true },
		},
		"posted function": {
			func(g *stage) { g.s.Post(func() {}) },
			func(g *stage) { g.s.Tick(frame) },
		},
	} {
		g := newStage()
		h := saved(t, g)
		c.begin(g)
		g.say("since")
		for _, err := range []error{h.Save(1), h.Restore(0)} {
			equal(t, name+" is busy", errors.Is(err, corostate.ErrBusy), true)
			mentions(t, err, "stage.s", name)
		}
		equal(t, "unchanged", g.log, []string{"since"})
		c.end(g)
		must(t, h.Save(1))
		must(t, h.Restore(0))
	}

	g := newStage()
	h := saved(t, g)
	var err error
	g.s.Post(func() { err = h.Restore(0) })
	g.s.Tick(frame)
	mentions(t, err, "between Ticks")
}

//coro:task
func hold(co *coro.Co, things []any) {
	co.Yield()
	clear(things)
}

func TestAnErrorNamesTheTaskAndItsVariable(t *testing.T) {
	g := newStage()
	g.s.Start(holdTask([]any{1, make(chan int)}))
	g.s.Tick(frame)
	mentions(t, saveError(g), "corostate: stage.s, task hold, variable things[1]: a Go channel")
}
