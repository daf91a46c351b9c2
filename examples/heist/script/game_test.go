package script

import (
	"math"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

func TestGenerated(t *testing.T) { corotest.CheckGenerated(t) }

func TestNeedsNoEngine(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-test", ".").CombinedOutput()
	if err != nil || strings.Contains(string(out), "ebiten") {
		t.Errorf("go list: %v\n%s", err, out)
	}
}

func newTestGame(t *testing.T, options Options) *Game {
	s := corotest.New(t)
	t.Cleanup(s.Close)
	return NewGame(s.Scheduler, options)
}

// newHeist returns a game whose opening has been skipped.
func newHeist(t *testing.T) *Game {
	g := newTestGame(t, Options{InlinePaths: true})
	g.tap(Confirm)
	return g
}

func (g *Game) hold(b Buttons, d time.Duration) {
	for range d / Step {
		g.Update(Input{Held: b})
	}
}

func (g *Game) tap(buttons ...Buttons) {
	for _, b := range buttons {
		g.hold(b, Step)
		g.hold(0, Step)
	}
}

func TestSkippingTheOpeningAnywhereLeavesTheSameStage(t *testing.T) {
	afterOpening := func(g *Game) Stage {
		s := g.Stage
		return Stage{Camera: s.Camera, Letterbox: s.Letterbox, Banner: s.Banner, directed: s.directed}
	}
	watched, length := newTestGame(t, Options{InlinePaths: true}), time.Duration(0)
	for ; watched.Stage.Objective == "" && length < time.Minute; length += Step {
		watched.hold(0, Step)
	}
	if length < 10*time.Second || length > 25*time.Second {
		t.Fatalf("the opening takes %v", length)
	}
	want := afterOpening(watched)

	for at := time.Duration(0); at < length-Step; at += 400 * ms {
		g := newTestGame(t, Options{InlinePaths: true})
		g.hold(0, at)
		g.hold(Confirm, Step)
		if s := g.Stage; !g.World.Thief.active || s.Banner != (Banner{}) || at < length-time.Second && !s.directed {
			t.Fatalf("skipped at %v, the thief obeys: %v; the stage is %+v", at, g.World.Thief.active, s)
		}
		g.hold(0, 750*ms)
		if got := afterOpening(g); !reflect.DeepEqual(got, want) {
			t.Fatalf("skipped at %v, the stage comes to\n%+v, want\n%+v", at, got, want)
		}
	}
}

func TestPauseFreezesTheWorldAndNotTheMenu(t *testing.T) {
	g := newHeist(t)
	g.hold(Right, time.Second/2)
	g.tap(Pause)
	before := checksum(g.World)
	g.hold(Down, time.Second)
	if checksum(g.World) != before || g.Menu != (Menu{Shown: 1, Cursor: heistItem}) {
		t.Errorf("while paused, the world changed: %v; the menu is %+v", checksum(g.World) != before, g.Menu)
	}
	g.tap(Pause)
	g.hold(0, time.Second)
	if checksum(g.World) == before || g.Menu.Shown != 0 {
		t.Errorf("after the pause, the world changed: %v; the menu is %+v", checksum(g.World) != before, g.Menu)
	}
}

func TestTheMouseChoosesFromTheMenu(t *testing.T) {
	g := newHeist(t)
	first := g.World
	g.tap(Pause, PointAt(crowdItem))
	g.hold(0, time.Second)
	if g.Menu.Cursor != crowdItem {
		t.Errorf("the cursor is at %v, and the mouse at %v", g.Menu.Cursor, crowdItem)
	}
	g.tap(PointAt(heistItem) | Confirm)
	if g.Paused() || g.World == first || g.World.Crowd {
		t.Errorf("a click did not start the heist again: paused %v, crowd %v", g.Paused(), g.World.Crowd)
	}
}

func TestZoomTakesAPressWhileItMoves(t *testing.T) {
	g := newTestGame(t, Options{Crowd: true, InlinePaths: true})
	g.hold(0, 5*Step)
	g.tap(Zoom, Zoom)
	g.hold(0, time.Second+Step)
	if view := g.Stage.Camera.View; math.Abs(view-playView) > 1e-9 || g.Stage.directed {
		t.Errorf("the view is %v wide, want %v; it follows the thief: %v", view, playView, !g.Stage.directed)
	}
}

func TestSlowMotionSlowsTheWorldMoreThanTheThiefAndRunsOut(t *testing.T) {
	g := newHeist(t)
	w := g.World
	g.hold(Focus|Right, time.Second/2)
	clock, place := w.Clock, w.Thief.Pos
	g.hold(Focus|Right, time.Second)
	world, thief := (w.Clock - clock).Seconds(), w.Thief.Pos.Dist(place)/sneakSpeed
	if math.Abs(world-0.25) > 1e-3 || math.Abs(thief-0.6) > 1e-3 {
		t.Errorf("in a second the world lived %.3f s and the thief %.3f s, want 0.25 and 0.6", world, thief)
	}
	g.hold(Focus, 3*time.Second)
	if speed := g.worldGroup.Speed(); speed != 1 {
		t.Errorf("with the focus spent the world's speed is %v", speed)
	}
}

func TestLasersCatchAThiefWhoStandsInThem(t *testing.T) {
	g := newHeist(t)
	w := g.World
	w.Thief.Pos = w.Lasers[0].Top.Add(Vec{0, 1.5})
	g.hold(0, 20*time.Second)
	if r := g.Stage.Report; r == nil || r.Escaped || w.Thief.Lives != 0 {
		t.Fatalf("%d lives are left, and the report is %+v", w.Thief.Lives, r)
	}
	g.tap(Confirm)
	fresh := newHeist(t)
	g.hold(0, time.Second)
	fresh.hold(0, time.Second)
	if g.World.Thief.Lives != Lives || g.Stage.Report != nil || g.scheduler.Len() != fresh.scheduler.Len() {
		t.Errorf("the next attempt does not start afresh: %s", g.scheduler.Dump())
	}
}

func TestPatterns(t *testing.T) {
	for i, want := range []int{18 * 3, 3 * 16, 3 + 4 + 5, 2 * (1 + 12)} {
		s := corotest.New(t)
		w := newWorld(parseGrid(strings.Repeat(strings.Repeat(".", 20)+"\n", 20)), s.NewGroup(), true)
		turret := &Turret{Pos: Vec{10, 10}, world: w}
		s.Finish(s.Start(coro.Fiber(func(co *coro.Co) { patterns[i].shoot(co, turret) })), 3*time.Second)
		s.Advance(10 * time.Second)
		fired := len(w.Bullets) // as nothing has swept them
		if w.sweep(); fired != want || len(w.Bullets) != 0 {
			t.Errorf("pattern %d fired %d bullets, want %d; %d still fly", i, fired, want, len(w.Bullets))
		}
		s.Close()
	}
}

func TestCrowdComesAndGoesWithoutALeak(t *testing.T) {
	g := newTestGame(t, Options{})
	g.tap(Pause, Down, Down, Confirm)
	w := g.World
	if len(w.Guards) != 10_000 || g.scheduler.Len() < 3*10_000 {
		t.Fatalf("%d guards and %d coroutines", len(w.Guards), g.scheduler.Len())
	}
	g.Update(Input{Held: Throw, Aim: Vec{40, 40}})
	g.hold(0, time.Second)
	if !slices.ContainsFunc(w.Guards, func(g *Guard) bool { return g.Mood == Searching && g.Pos.Dist(Vec{40, 40}) < 14 }) {
		t.Error("nobody heard the firecracker")
	}

	g.tap(Pause, Down, Confirm) // with searches under way
	g.hold(0, time.Second)
	fresh := newHeist(t)
	fresh.hold(0, time.Second)
	if got, want := g.scheduler.Len(), fresh.scheduler.Len(); got != want {
		t.Errorf("back in the museum there are %d coroutines, want %d", got, want)
	}
}

func BenchmarkCrowdTick(b *testing.B) {
	s := corotest.New(b)
	defer s.Close()
	g := NewGame(s.Scheduler, Options{Crowd: true, InlinePaths: true})
	g.hold(0, 10*time.Second)
	for b.Loop() {
		g.Update(Input{})
	}
}
