package rollbacktest

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

func TestATownIsInSync(t *testing.T) {
	corotest.SyncTest(t, 100, func() *town { return newTown(20) }, (*town).step)
}

// A recorder takes the failure that a test is meant to have.
type recorder struct {
	testing.TB
	failure error
}

func (r *recorder) Fatalf(format string, args ...any) { r.failure = fmt.Errorf(format, args...) }

func syncFailure(t *testing.T, start func() *shop, step func(*shop, int)) error {
	r := &recorder{TB: t}
	corotest.SyncTest(r, 40, start, step)
	return r.failure
}

type shop struct {
	s     *coro.Scheduler
	Tills []*till
	Takes int
}

type till struct {
	rung  int     `coro:"-"`
	price *int    `coro:"-"`
	sound float64 `coro:"-"`
}

func newShop() *shop { return &shop{s: coro.NewScheduler(), Tills: []*till{{}, {price: new(2)}}} }

var customers int

//coro:task
func serve(co *coro.Co) {
	co.WaitTicks(3)
	customers++
	ticket := customers
	co.WaitTicks(3)
	customers = ticket
}

func TestSyncTestSaysWhatDiffers(t *testing.T) {
	mentions(t, syncFailure(t, newShop, func(g *shop, tick int) {
		if tick >= 5 {
			g.Tills[1].rung++
			g.Takes = g.Tills[1].rung
		}
	}), "tick 5:", "shop.Takes is 1 in one and 2 in the other", "shop.Tills[1].rung;")

	mentions(t, syncFailure(t, newShop, func(g *shop, _ int) { g.Takes += *g.Tills[1].price }), "tick 22:", "panics", "shop.Tills[1].price")

	mentions(t, syncFailure(t, newShop, func(g *shop, tick int) {
		if tick == 0 {
			g.s.Start(serveTask())
		}
		g.s.Tick(frame)
	}), "tick 3:", "serve", "ticket")

	opened := 0
	mentions(t, syncFailure(t, func() *shop { opened++; return &shop{Takes: opened} }, nil), "before tick 0", "shop.Takes")

	mentions(t, syncFailure(t, newShop, func(g *shop, _ int) { g.s.Post(func() {}) }), "tick 0:", "posted function")

	// What only repeats is no difference.
	must(t, syncFailure(t, newShop, func(g *shop, _ int) { g.Tills[0].sound++; g.Takes++ }))
}

func TestAGameThatSavesNothingLinksNoneOfIt(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("there is no go command")
	}
	binary := t.TempDir() + "/patrol.exe"
	_, err := exec.Command("go", "build", "-o", binary, "../../../examples/patrol").Output()
	symbols, nmErr := exec.Command("go", "tool", "nm", binary).Output()
	must(t, errors.Join(err, nmErr))
	equal(t, "it has a scheduler", strings.Contains(string(symbols), "engine.(*Scheduler).Tick"), true)
	for _, name := range []string{
		"/corostate.", "/rollback.", "/classify.", "/memory.", "/catalog.", "/savefile.", "/resume.",
		"engine.(*Restorer)", "engine.(*Checkpoint)", "slots.Restore", "pool.HoldOn", "pool.(*Hold)", ".Regain",
	} {
		for line := range strings.Lines(string(symbols)) {
			if strings.Contains(line, name) {
				t.Errorf("it links %s", line)
				break
			}
		}
	}
}
