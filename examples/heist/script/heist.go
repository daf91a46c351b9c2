package script

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Report tells how a heist went.
type Report struct {
	Escaped       bool
	Rank          string
	Time          time.Duration
	Gold, AllGold int
	Spotted       int
	Shown         float64
}

func (g *Game) startHeist(withOpening bool) {
	w := g.reset(parseGrid(museum))
	w.furnishMuseum()
	g.Stage.Camera = w.frame(w.Thief.Pos, playView)
	g.worldGroup.Start(g.heistTask(withOpening))
}

// heist is one attempt, from the opening to the report.
//
//coro:task
func (g *Game) heist(co *coro.Co, withOpening bool) {
	w := g.World
	if withOpening {
		scene := co.Spawn(g.openingTask())
		coro.Race(co, scene.WaitTask(), g.controls.pressTask(Confirm))
		scene.Cancel() // the thief need not wait for the camera to come back
	}
	g.thiefGroup.Start(w.Thief.obeyTask())
	start := co.Now()

	_, escaped := coro.Unless(co, w.Thief.isCaught, g.jobTask())

	g.thiefGroup.Cancel()
	g.Stage.talking.Cancel()
	g.aim("")
	g.Stage.Report = w.report(escaped, co.Now()-start)
	tween(co, &g.Stage.Report.Shown, 1, 500*ms)
	g.controls.press(co, Confirm)
	g.startHeist(false)
}

// job is the plot. It returns when the thief has got away.
//
//coro:task
func (g *Game) job(co *coro.Co) {
	w := g.World
	office, belt := w.Keys[0], w.Keys[1]

	g.aim("Steal both keycards", &office.Pos, &belt.Pos)
	g.radio("Stay out of the light. Hide in the ferns, and throw a coin to lure a guard away.")
	if coro.Race(co, coro.UntilTask(office.isTaken), coro.UntilTask(belt.isTaken)) == 0 {
		g.aim("Pick the captain's pocket", &belt.Pos)
		g.radio("That's one. Now the captain: get close while his back is turned.")
		co.Until(belt.isTaken)
	} else {
		g.aim("Take the keycard from the office", &office.Pos)
		g.radio("He never felt a thing. The other is in the office, north-west.")
		co.Until(office.isTaken)
	}

	g.aim("Open the vault", &w.Vault.Pos)
	g.radio("Both cards. The vault is north-east, and its sentry cannot resist a coin.")
	co.Until(func() bool { return w.Thief.isNear(w.Vault.Pos, 2.2) })
	tween(co, &w.Vault.Open, 1, 700*ms)
	w.Grid = w.Grid.withDoorsOpen()

	g.aim("Lift the Midnight Star", &w.Diamond.Pos)
	g.radio("Stand by the case while I cut the glass.")
	w.cutGlass(co)
	w.take(w.Diamond)

	defer co.Spawn(w.alarmTask()).Cancel()
	defer co.Spawn(g.Stage.announceTask("ALARM", "Hold Space to slow time", 900*ms)).Cancel()
	g.aim("Get back to the van", &w.Exit)
	g.radio("Turrets! Nobody told me about turrets. Run!")
	co.Until(func() bool { return w.Thief.isNear(w.Exit, 1.2) })
	w.Thief.Escaped = true
	w.group.Start(tweenTask(&w.Getaway, 1, 2*time.Second))
}

func (g *Game) aim(objective string, targets ...*Vec) {
	g.Stage.Objective, g.Stage.Targets = objective, targets
}

// cutGlass returns when the thief has stayed by the diamond for long enough.
//
//coro:task
func (w *World) cutGlass(co *coro.Co) {
	for w.Vault.Cut < 1 {
		w.Vault.Cut = 0
		co.Until(w.thiefAtCase)
		coro.Unless(co, func() bool { return !w.thiefAtCase() }, tweenTask(&w.Vault.Cut, 1, 1500*ms))
	}
}

func (w *World) thiefAtCase() bool { return w.Thief.isNear(w.Diamond.Pos, 1.2) }

// alarm wakes the turrets, and now and then tells the guards where the thief is.
// When it is cancelled the turrets stop at once, and the red light dies down.
//
//coro:task
func (w *World) alarm(co *coro.Co) {
	w.Shake = 1
	w.Thief.Focus = 1
	defer tween(co, &w.Alarm, 0, time.Second)
	co.Spawn(tweenTask(&w.Alarm, 1, 400*ms))
	for _, t := range w.Turrets {
		co.Spawn(t.defendTask())
	}
	for {
		co.Sleep(4 * time.Second)
		w.noise(w.Thief.Pos, 8)
	}
}

func (w *World) report(escaped bool, took time.Duration) *Report {
	r := &Report{Escaped: escaped, Time: took, Gold: w.Thief.Gold, AllGold: len(w.Gold), Spotted: w.Thief.Spotted}
	ranks := []string{"Smash and grab", "Burglar", "Cat burglar", "Master thief", "Ghost"}
	merits := 0
	for _, earned := range []bool{r.Spotted == 0, r.Gold >= r.AllGold/2, r.Gold == r.AllGold, w.Thief.Lives == Lives} {
		if earned {
			merits++
		}
	}
	r.Rank = "Jailbird"
	if escaped {
		r.Rank = ranks[merits]
	}
	return r
}
