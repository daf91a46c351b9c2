package coro_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// marked returns "name@line" for the line of file that ends in the comment "// name".
func marked(t *testing.T, file string, names ...string) string {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(source), "\n")
	var marks []string
	for _, name := range names {
		i := slices.IndexFunc(lines, func(l string) bool { return strings.HasSuffix(strings.TrimSpace(l), "// "+name) })
		marks = append(marks, fmt.Sprintf("%s@%s:%d", strings.Fields(name)[0], file, i+1))
	}
	return strings.Join(marks, " ")
}

func positions(calls []coro.Call) string {
	var marks []string
	for _, c := range calls {
		marks = append(marks, fmt.Sprintf("%s@%s:%d", c.Task, c.File, c.Line))
	}
	return strings.Join(marks, " ")
}

var errBroken = errors.New("broken")

type door struct{}

func jam() {
	panic(errBroken) // jam
}

//coro:task
func (d *door) open(co *coro.Co) {
	defer func() {}()
	co.Yield()
	jam() // door.open
}

//coro:task
func enter(co *coro.Co, d *door) {
	d.open(co) // enter
}

//coro:task
func visit(co *coro.Co) {
	coro.Race(co, foreverTask(), enterTask(new(door))) // visit
}

func TestPanicErrorNamesSourceLines(t *testing.T) {
	s := coro.NewScheduler()
	s.Start(visitTask()).SetName("visitor")
	ticks(s, 1)
	e := panicOf(func() { ticks(s, 1) }).(*coro.PanicError)
	equal(t, "calls", positions(slices.Concat(e.Helpers, e.Calls)), marked(t, "panic_test.go", "jam", "door.open", "enter", "visit"))
	equal(t, "errors.Is", errors.Is(e, errBroken), true)
	equal(t, "first line", strings.HasPrefix(e.Error(), "coro: panic in \"visitor\": broken\n\tjam (panic_test.go:"), true)
}

func loadAsset(context.Context) (int, error) {
	panic(errBroken) // loadAsset
}

//coro:task
func loadLevel(co *coro.Co) {
	coro.Offload(co, loadAsset, nil) // loadLevel
}

func TestPanicInOffloadKeepsItsOrigin(t *testing.T) {
	var got string
	panicOf(func() { coro.Run(loadLevelTask(), coro.OnPanic(func(e *coro.PanicError) { got = positions(e.Calls) })) })
	if !strings.HasPrefix(got, marked(t, "panic_test.go", "loadAsset")) || !strings.HasSuffix(got, marked(t, "panic_test.go", "loadLevel")) {
		t.Errorf("calls are %s", got)
	}
}

func TestPanicsHarmNobodyElse(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	s.Post(func() { panic("post") })
	s.Start(panicAfter(0, "first"))
	s.Start(stepTask(&j, "bystander", passTask(1)))
	s.Start(panicAfter(0, "second"))
	for range 4 {
		if e, ok := panicOf(func() { ticks(s, 1) }).(*coro.PanicError); ok {
			j.add(e.Value)
		}
	}
	j.expect(t, "bystander+ post bystander! bystander- first second")
	equal(t, "live", s.Len(), 0)
}

func TestPanicOfADeferReachesCancel(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	h := s.Start(stepTask(&j, "outer", guardedTask(func() { panic("sore") }, foreverTask())))
	ticks(s, 1)
	equal(t, "value", panicOf(h.Cancel).(*coro.PanicError).Value, "sore")
	j.expect(t, "outer+ outer-")
	equal(t, "done", h.Done(), true)
}

func TestPanicInOnPanicLeavesTheSchedulerSound(t *testing.T) {
	var j journal
	s := corotest.New(t, coro.OnPanic(func(e *coro.PanicError) { panic(e.Value) }))
	s.Start(callAfterTask(0, func() { s.Start(stepTask(&j, "queued", passTask(0))); panic("boom") }))
	s.Start(stepTask(&j, "due", passTask(0)))
	equal(t, "value", panicOf(func() { s.Ticks(1) }), "boom")
	s.Ticks(1)
	j.expect(t, "due+ due! due- queued+ queued! queued-")
}

func TestGoexitRunsTheDefers(t *testing.T) {
	var j journal
	s := corotest.New(t)
	s.Start(stepTask(&j, "caller", coro.AllTask(stepTask(&j, "arm", callAfterTask(1, runtime.Goexit)))))
	s.Start(stepTask(&j, "bystander", passTask(2)))
	equal(t, "Tick exits", exits(func() { s.Ticks(2) }), true)
	j.expect(t, "caller+ bystander+ arm+ arm- caller-")
	s.Ticks(1)
	j.expect(t, "bystander! bystander-")

	s.Start(stepTask(&j, "a", guardedTask(runtime.Goexit, foreverTask())))
	s.Start(stepTask(&j, "b", foreverTask()))
	s.Ticks(1)
	exits(s.Close)
	j.expect(t, "a+ b+ a- b-")
}

// onFiber runs f on a fiber, and raises what it panics with.
func onFiber(f func(*coro.Co)) func() { return func() { coro.Run(coro.Fiber(f)) } }

func TestMisuse(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	used := foreverTask()
	s.Start(used).Cancel()
	var foreign coro.Waker
	s.Start(parkOnTask(&foreign))
	ticks(s, 1)
	var ended *coro.Co
	coro.Run(coro.Fiber(func(co *coro.Co) { ended = co }))

	for _, c := range []struct {
		want   string
		misuse func()
	}{
		{"Task used twice", func() { s.Start(used) }},
		{"Task used twice", func() { _ = foreverTask(); coro.Run(used) }},
		{"Task used twice", func() { t := foreverTask(); _ = coro.AllTask(t, t) }},
		{"Task used twice", func() { t := foreverTask(); _ = t.Into(new(struct{})); s.Start(t) }},
		{"zero Task", func() { s.Start(coro.Task{}) }},
		{"nil AnyTask", func() { s.Start(nil) }},
		{"Into a nil pointer", func() { _ = foreverTask().Into(nil) }},
		{"inside the same scheduler's Tick", onFiber(func(co *coro.Co) { co.Scheduler().Tick(0) })},
		{"zero Scheduler", func() { new(coro.Scheduler).Tick(0) }},
		{"zero Scheduler", func() { new(coro.Scheduler).Start(foreverTask()) }},
		{"zero Scheduler", func() { new(coro.Scheduler).NewGroup() }},
		{"zero Scheduler", func() { new(coro.Scheduler).Reserve(1) }},
		{"zero Scheduler", func() { new(coro.Scheduler).Post(func() {}) }},
		{"zero Group", func() { new(coro.Group).Start(foreverTask()) }},
		{"zero Group", func() { new(coro.Group).SetSpeed(2) }},
		{"zero Group", func() { new(coro.Group).Cancel() }},
		{"zero Generator", func() { new(coro.Generator[int]).Next() }},
		{"zero Generator", func() { new(coro.Generator[int]).All()(nil) }},
		{"negative dt", func() { s.Tick(-1) }},
		{"pass 0 to pause", func() { s.NewGroup().SetSpeed(math.NaN()) }},
		{"pass 0 to pause", func() { s.NewGroup().SetSpeed(math.Inf(1)) }},
		{"pass 0 to pause", func() { s.NewGroup().SetSpeed(-1) }},
		{"Race with no arms", func() { _ = coro.RaceTask() }},
		{"its own Group", func() {
			g := s.NewGroup()
			g.Start(coro.Fiber(func(co *coro.Co) {
				defer g.Wait(co)
				g.Cancel()
				co.Yield()
			}))
			func() {
				defer func() { panic(recover().(*coro.PanicError).Value) }()
				s.Tick(0)
			}()
		}},
		{"nil condition", func() { _ = coro.UnlessTask(nil, foreverTask()) }},
		{"has no fiber", onFiber(func(co *coro.Co) {
			coro.Await(co, coro.UntilTask(func() bool { co.Yield(); return true }))
		})},
		{"has no fiber", func() { new(coro.Yielder[int]).Yield(1) }},
		{"not running", func() { ended.Yield() }},
		{"nil Co", func() { (*coro.Co)(nil).Yield() }},
		{"zero Waker", onFiber(func(co *coro.Co) { co.Park(coro.Waker{}) })},
		{"another coroutine's Waker", onFiber(func(co *coro.Co) { co.Park(foreign) })},
		{"its own Handle", onFiber(func(co *coro.Co) { co.Handle().Wait(co) })},
		{"nil function", func() { s.Post(nil) }},
		{"closed Chan", func() { ch := coro.NewChan[int](1); ch.Close(); ch.TrySend(1) }},
		{"negative size", func() { coro.NewChan[int](-1) }},
		{"negative count", func() { coro.NewSemaphore(-1) }},
		{"negative count", func() { s.Reserve(-1) }},
		{"positive limit", func() { coro.Watchdog(-time.Second, func(coro.Stall) {}) }},
	} {
		if got := fmt.Sprint(panicOf(c.misuse)); !strings.Contains(got, c.want) {
			t.Errorf("panic %q, want one with %q", got, c.want)
		}
	}
}

// Released programs may rely on these, so they do not panic as other uses of a zero value do.
func TestZeroValuesAreEmpty(t *testing.T) {
	var (
		s coro.Scheduler
		g coro.Group
	)
	coro.Run(g.WaitTask())
	s.Close()
	new(coro.Generator[int]).Close()
	if s.Len() != 0 || g.Len() != 0 {
		t.Errorf("the zero Scheduler has %d coroutines, and the zero Group %d", s.Len(), g.Len())
	}
}
