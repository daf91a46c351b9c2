package rollbacktest

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/corogen/corogen/examples/recipes"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/corotest"
)

// A play keeps its progress only in what its script holds: captured variables, a generator and defers.
type play struct {
	s     *coro.Scheduler
	actor coro.Handle
	cue   func() int
	lines []string
}

func newPlay() *play {
	p := &play{s: coro.NewScheduler()}
	p.actor = p.s.Start(p.actTask())
	return p
}

//coro:task
func squares(y *coro.Yielder[int]) {
	for i := 1; ; i++ {
		y.Yield(i * i)
	}
}

//coro:task
func (p *play) act(co *coro.Co) {
	defer p.bow(co)
	cues := 0
	p.cue = func() int { cues++; return cues }
	for square := range squaresGen().All() {
		defer func() { p.say(square, cues) }()
		co.Yield()
	}
}

//coro:task
func (p *play) bow(co *coro.Co) {
	co.WaitTicks(2)
	p.say(0, p.cue())
}

func (p *play) say(a, b int) { p.lines = append(p.lines, fmt.Sprint(a, b)) }

func (p *play) step(tick int) {
	p.s.Tick(frame)
	p.cue()
	if tick == 2 {
		p.actor.Cancel()
	}
}

func TestClosuresGeneratorsAndDefersAreState(t *testing.T) {
	const ticks = 7
	want := []string{"9 3", "4 3", "1 3", "0 5"}
	p := newPlay()
	h := saved(t, p)
	for from := ticks - 1; from >= 0; from-- {
		_, tick, _ := h.Span()
		for ; tick < ticks; tick++ {
			p.step(tick)
			must(t, h.Save(tick+1))
		}
		equal(t, "lines", p.lines, want)
		must(t, h.Restore(from))
	}
	corotest.SyncTest(t, ticks, newPlay, (*play).step)
}

func nothing() {}

func TestWhatTiesASchedulerToTheOutsideIsAnError(t *testing.T) {
	type game struct {
		*stage
		conn *coronet.Conn
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for says, tie := range map[string]func(*game){
		"examples/recipes, which has not opted in; add the line //coro:state": func(g *game) { g.s.Start(recipes.EveryTask(frame, nothing)) },
		"game.stage.task":                  func(g *game) { g.task = recipes.EveryTask(frame, nothing) },
		"game.conn: a socket is not state": func(g *game) { g.conn = new(coronet.Conn) },
		"CancelOn ties it to a context":    func(g *game) { g.group.CancelOn(ctx) },
		"task Until":                       func(g *game) { g.s.Start(coro.UntilTask(func() bool { return g.conn != nil })) },
	} {
		g := &game{stage: newStage()}
		h := saved(t, g)
		tie(g)
		g.s.Tick(frame)
		_, marshalErr := corostate.Marshal(g)
		_, sumErr := corostate.Checksum(g)
		for _, err := range []error{h.Save(1), marshalErr, sumErr} {
			mentions(t, err, "corostate: game.", says)
			equal(t, "busy", errors.Is(err, corostate.ErrBusy), false)
		}
		must(t, h.Restore(0))
		must(t, h.Save(1))
		equal(t, "coroutines", g.s.Len(), 0)
	}
}
