//go:build !corofibers

package script

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/corotest"
)

func newMuseum() *Game { return NewGame(coro.NewScheduler(), Options{InlinePaths: true}) }

func TestReplayEndsTheSameWithWrongInputUndoneBeforeEveryTick(t *testing.T) {
	g := newTestGame(t, Options{InlinePaths: true})
	history := corostate.NewHistory(g, 9)
	defer history.Close()
	random := rand.New(rand.NewPCG(1, 2))
	checkLog(t, replay(t, g, func(tick int) {
		must(t, history.Save(tick))
		for ahead := 1; ahead <= 8; ahead++ {
			// Any button but those that choose the crowd, which has a test of its own.
			wrong := Input{Held: Buttons(random.Uint32()) % firstItem, Aim: g.World.Thief.Pos.Add(Polar(float64(tick), 4))}
			if g.Paused() {
				wrong.Held = wrong.Held&^Down | PointAt(random.IntN(crowdItem))
			}
			g.Update(wrong)
			if tick%2 == 0 {
				must(t, history.Save(tick+ahead))
			}
		}
		must(t, history.Restore(tick))
	}))
}

func TestTheEscapeIsInSync(t *testing.T) {
	steps := slices.Collect(slices.Chunk(escape(t), 7)) // since comparing takes far longer than a tick
	corotest.SyncTest(t, len(steps), newMuseum, func(g *Game, step int) {
		for _, in := range steps[step] {
			g.Update(in)
		}
	})
}

// The escape has no menu, and its thief is not caught.
func TestTheMenuAndADefeatAreInSync(t *testing.T) {
	var taps Recording
	for _, b := range []Buttons{0, Pause, Down, Pause, Confirm, Pause, Down, Confirm} {
		taps = append(append(taps, Input{Held: b}), make(Recording, 9)...)
	}
	defeated, triedAgain := false, false
	corotest.SyncTest(t, int(9*time.Second/Step), newMuseum, func(g *Game, tick int) {
		w := g.World
		switch {
		case tick < len(taps):
			g.Update(taps[tick])
		case g.Stage.Report == nil:
			w.Thief.Pos, w.Thief.Lives = w.Lasers[0].Top.Add(Vec{0, 1.5}), min(w.Thief.Lives, 1)
			g.Update(Input{})
		default:
			g.Update(Input{Held: Confirm * Buttons(tick%60/59)})
			defeated, triedAgain = true, triedAgain || g.World != w
		}
	})
	if !defeated || !triedAgain {
		t.Errorf("the thief was defeated: %v; and tried again: %v", defeated, triedAgain)
	}
}

func TestTheCrowdRewindsAndLoads(t *testing.T) {
	g := newHeist(t)
	history := corostate.NewHistory(g, 2)
	defer history.Close()
	museum := checksum(g.World)
	must(t, history.Save(0))
	g.tap(Pause, Down, Down, Confirm)
	g.Update(Input{Held: Throw | Zoom, Aim: Vec{40, 40}})
	g.hold(0, 20*Step)
	must(t, history.Save(1))
	data, err := corostate.Marshal(g)
	must(t, err)
	loaded, _, err := corostate.Unmarshal[Game](data)
	must(t, err)
	defer loaded.scheduler.Close()

	riot := func(g *Game) uint32 {
		g.hold(Right, 30*Step)
		return checksum(g.World)
	}
	want := riot(g)
	if !slices.ContainsFunc(g.World.Guards, func(g *Guard) bool { return g.Mood == Searching }) {
		t.Error("nobody heard the firecracker")
	}
	must(t, history.Restore(1))
	if rewound, loaded := riot(g), riot(loaded); rewound != want || loaded != want {
		t.Errorf("the crowd comes to %x when rewound and %x when loaded, want %x", rewound, loaded, want)
	}
	must(t, history.Restore(0))
	if checksum(g.World) != museum {
		t.Error("the museum has not come back")
	}
}

// BenchmarkSave gives the mean Save and the mean Update over the escape. Each tick counts with
// its best of several games, so that other processes do not.
func BenchmarkSave(b *testing.B) {
	recording := escape(b)
	saves := slices.Repeat([]time.Duration{time.Hour}, len(recording))
	updates := slices.Clone(saves)
	keepBest := func(best *time.Duration, work func()) {
		began := time.Now()
		work()
		*best = min(*best, time.Since(began))
	}
	for range 5 * b.N {
		plain, saved := newMuseum(), newMuseum()
		for tick, in := range recording { // with no Save to cool its caches
			keepBest(&updates[tick], func() { plain.Update(in) })
		}
		history := corostate.NewHistory(saved, 9)
		for tick, in := range recording {
			saved.Update(in)
			var err error
			keepBest(&saves[tick], func() { err = history.Save(tick) })
			must(b, err)
		}
		history.Close()
		plain.scheduler.Close()
		saved.scheduler.Close()
	}
	for unit, times := range map[string][]time.Duration{"ns/save": saves, "ns/tick": updates} {
		var sum time.Duration
		for _, t := range times {
			sum += t
		}
		b.ReportMetric(float64(sum)/float64(len(times)), unit)
	}
}
