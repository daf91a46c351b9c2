package recipes

import (
	"math"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// endless returns a script, in tenths of a second, whose coroutines need not end.
func endless(t *testing.T) *corotest.Script {
	s := corotest.New(t, coro.NoFibers())
	s.Step = time.Second / 10
	t.Cleanup(s.Close)
	return s
}

func TestGuardResumesHisRoute(t *testing.T) {
	s, g := endless(t), &Guard{Route: []float64{10, 30, 0}}
	s.Start(g.BehaveTask())
	s.Ticks(1 + 10 + 10 + 5)
	expect(t, "on the second leg", g.X, 15)
	g.Heard.Emit(-50)
	s.Ticks(1 + 3)
	expect(t, "on the way to the noise", g.X, 12)
	g.Heard.Emit(20)
	s.Ticks(1 + 8 + 20)
	expect(t, "at the later noise", g.X, 20)
	s.Ticks(10)
	expect(t, "at the second waypoint", g.X, 30)
}

func TestBossPhasesCleanUp(t *testing.T) {
	s, b := endless(t), &Boss{Health: 100}
	fight := s.Start(b.FightTask())
	s.Ticks(2)
	expect(t, "in a volley", *b, Boss{Health: 100, Shield: true, Shots: 1})
	b.Health = 60
	s.Advance(2500 * time.Millisecond)
	expect(t, "summoning", *b, Boss{Health: 60, Shots: 1, Minions: 3})
	b.Health = 0
	expect(t, "ticks to die", s.Finish(fight, time.Second), 1)
	expect(t, "dead", *b, Boss{Shots: 1})
}

func TestBossSkipsAPhaseThatIsAlreadyBeaten(t *testing.T) {
	b := new(Boss)
	corotest.Run(t, b.FightTask(), time.Second)
	expect(t, "boss", *b, Boss{})
}

func TestCutsceneEndsTheSameWhenSkipped(t *testing.T) {
	for _, skipAt := range []time.Duration{time.Second, time.Hour} {
		s, stage := endless(t), new(Stage)
		s.Step = time.Second / 8
		s.Start(EveryTask(skipAt, func() { stage.Skip.Emit(struct{}{}) }))
		scene := s.Start(stage.CutsceneTask())
		s.Ticks(1)
		expect(t, "first line", stage.Subtitle, "Who goes there?")
		s.Advance(min(skipAt, 6*time.Second) + time.Second/2)
		expect(t, "in the dark", [3]any{stage.Darkness, stage.Subtitle, stage.GateOpen}, [3]any{1.0, "", true})
		expect(t, "ticks to fade in", s.Finish(scene, time.Second), 4)
		expect(t, "darkness", stage.Darkness, 0)
	}
}

func TestCutsceneFadesWhenCancelled(t *testing.T) {
	s, stage := endless(t), new(Stage)
	s.Step = time.Second / 8
	scene := s.Start(stage.CutsceneTask())
	s.Ticks(1)
	scene.Cancel()
	expect(t, "subtitle", stage.Subtitle, "")
	expect(t, "ticks to fade out and in", s.Finish(scene, 2*time.Second), 8)
	expect(t, "the stage", [2]any{stage.Darkness, stage.GateOpen}, [2]any{0.0, true})
}

func TestCutsceneLeavesTheGateOpenWheneverItIsStopped(t *testing.T) {
	for _, stop := range []func(coro.Handle){coro.Handle.Cancel, coro.Handle.Abort} {
		for at := 1; at < 60; at++ { // through the scene and both fades
			s, stage := endless(t), new(Stage)
			s.Step = time.Second / 8
			scene := s.Start(stage.CutsceneTask())
			s.Ticks(at)
			stop(scene)
			s.Ticks(8)
			expect(t, "the stage", [3]any{stage.Darkness, stage.Subtitle, stage.GateOpen}, [3]any{0.0, "", true})
		}
	}
}

func TestArcher(t *testing.T) {
	s := endless(t)
	arrows, shots := 0, 0
	tree := Archer(
		func() bool { return arrows > 0 },
		func() bool { arrows--; shots++; return true },
		func() bool { arrows++; return true })
	for _, ticks := range []int{20, 5, 20} {
		var ok bool
		expect(t, "ticks", s.Finish(s.Start(coro.FuncOf(tree.Run).Into(&ok)), time.Minute)-1, ticks)
		expect(t, "success", ok, true)
	}
	expect(t, "arrows and shots", [2]int{arrows, shots}, [2]int{1, 1})
	expect(t, "a selector with nothing to try", corotest.Run(t, Selector{}.RunTask(), time.Second), false)
}

func TestEveryDoesNotDrift(t *testing.T) {
	for _, period := range []time.Duration{250 * time.Millisecond, 40 * time.Millisecond} { // also less than a Tick
		s, calls := endless(t), 0
		s.Start(EveryTask(period, func() { calls++ }))
		s.Ticks(1)
		s.Advance(time.Minute)
		expect(t, "calls", calls, int(time.Minute/period))
	}
}

func TestAPressCountsOnce(t *testing.T) {
	s, d := corotest.New(t), new(Dialogue)
	s.Start(d.TalkTask("a", "b"))
	for _, frame := range []struct {
		pressed bool
		line    string
	}{{true, "a"}, {false, "a"}, {true, "b"}, {false, "b"}, {true, ""}} {
		d.Input(frame.pressed)
		s.Ticks(1)
		expect(t, "line", d.Line, frame.line)
	}
}

func TestPauseMenuKeepsSlowMotion(t *testing.T) {
	s, guard := endless(t), new(Guard)
	g := NewGame(s.Scheduler)
	g.World.SetSpeed(0.5)
	g.World.Start(guard.WalkToTask(math.Inf(1)))
	s.Ticks(1 + 4)
	g.Escape.Emit(struct{}{})
	s.Ticks(100)
	expect(t, "paused", [2]any{g.MenuOpen, guard.X}, [2]any{true, 2.0})
	g.Escape.Emit(struct{}{})
	s.Ticks(4)
	expect(t, "resumed", [2]any{g.MenuOpen, guard.X}, [2]any{false, 4.0})
}

func TestAHitStopAndTheMenuOverlap(t *testing.T) {
	s, guard := endless(t), new(Guard)
	g := NewGame(s.Scheduler)
	g.World.NewGroup().Start(guard.WalkToTask(math.Inf(1)))
	hit := g.World.Start(g.HitStopTask(time.Second))
	s.Ticks(5)
	g.Escape.Emit(struct{}{})
	s.Ticks(100)
	expect(t, "under the menu", [2]any{hit.Done(), guard.X}, [2]any{false, 0.0})
	g.Escape.Emit(struct{}{})
	s.Ticks(1 + 4)
	expect(t, "after both", [2]any{hit.Done(), guard.X}, [2]any{true, 4.0})
}

func TestScriptsFollowUnitsThatMove(t *testing.T) {
	s := endless(t)
	s.Step = time.Second
	a := NewArmy(s.NewGroup())
	first, second := a.Add(), a.Add()
	s.Ticks(1)
	a.Unit(first).Ordered.Emit(100)
	a.Unit(second).Ordered.Emit(5)
	s.Ticks(3)
	var last UnitID
	for range 100 { // the slice grows
		last = a.Add()
	}
	s.Ticks(1)
	a.Remove(first) // the last unit takes its place, while it waits
	a.Unit(last).Ordered.Emit(2)
	s.Ticks(10)
	expect(t, "places", [2]float64{a.Unit(second).X, a.Unit(last).X}, [2]float64{5, 2})
	expect(t, "scripts", a.World.Len(), 101)
}

func TestNoScriptOutlivesItsUnit(t *testing.T) {
	s := endless(t)
	a := NewArmy(s.NewGroup())
	id := a.Add()
	a.Unit(id).scripts.Start(new(Stage).CutsceneTask()) // whose defer waits
	s.Ticks(1)
	a.Remove(id)
	expect(t, "scripts", a.World.Len(), 0)
}

func TestFightersMissFrames(t *testing.T) {
	s := endless(t)
	fighters := []*Fighter{{Pace: 100}, {Pace: 50}, {Pace: 100, Stun: 3}}
	for _, f := range fighters {
		f.Moves = s.NewGroup()
		f.Moves.Start(f.JabTask())
	}
	var hits [3]string
	for range 15 {
		PlayFrame(s.Scheduler, fighters)
		for i, f := range fighters {
			hits[i] += map[bool]string{false: ".", true: "x"}[f.Striking]
		}
	}
	expect(t, "frames that hit", hits, [3]string{"....xx.........", ".........xxxx..", ".......xx......"})
}

func TestTheCameraIsNotAFrameBehind(t *testing.T) {
	s, c := endless(t), &Chase{Speed: 2}
	s.Start(c.FollowTask())
	for frame := 1.0; frame < 4; frame++ {
		c.Frame(s.Scheduler, time.Second)
		expect(t, "camera", c.Camera, 2*frame)
	}
}

func TestVisitorsCrossZones(t *testing.T) {
	zones := make([]*Zone, 4)
	for i := range zones {
		zones[i] = &Zone{Scheduler: coro.NewScheduler()}
		defer zones[i].Close()
	}
	for i, z := range zones {
		for range 100 {
			z.Start(z.VisitTask(zones[i+1:]))
		}
	}
	for range 20 {
		TickAll(zones, time.Second/2)
	}
	for i, z := range zones {
		expect(t, "visitors and live coroutines", [2]int{z.Visitors, z.Len()}, [2]int{100 * (i + 1), 0})
	}
}

func TestStance(t *testing.T) {
	s := Standing
	for _, frame := range []struct {
		Controls
		want Stance
	}{
		{Controls{Run: true, OnGround: true}, Running},
		{Controls{Jump: true, OnGround: true}, Jumping},
		{Controls{Run: true}, Jumping},
		{Controls{OnGround: true}, Standing},
	} {
		s = s.Next(frame.Controls)
		expect(t, "stance", s, frame.want)
	}
}
