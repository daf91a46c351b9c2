package script

import (
	"cmp"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A World is a level and all that is in it. Amounts go from 0 to 1.
type World struct {
	Grid    *Grid
	Crowd   bool // the plaza, not the museum
	Thief   *Thief
	Guards  []*Guard
	Keys    []*Item
	Gold    []*Item
	Diamond *Item
	Vault   Vault
	Exit    Vec
	Getaway float64 // how far the van has gone
	Lasers  []*Laser
	Turrets []*Turret
	Bullets []*Bullet
	Effects []*Effect
	Alarm   float64
	Shake   float64
	Clock   time.Duration // for animations

	group       *coro.Group
	inlinePaths bool
	searches    *coro.Semaphore
}

// A Vault has a door, and a glass case for the diamond.
type Vault struct {
	Pos       Vec // of the door
	Open, Cut float64
}

func newWorld(grid *Grid, group *coro.Group, inlinePaths bool) *World {
	w := &World{Grid: grid, group: group, inlinePaths: inlinePaths, searches: coro.NewSemaphore(maxSearches)}
	w.Thief = &Thief{Lives: Lives, Coins: Coins, Focus: 1, world: w}
	group.Start(w.ageTask())
	return w
}

//coro:task
func (w *World) age(co *coro.Co) {
	for ; ; co.Yield() {
		w.Clock += co.Delta()
		w.Shake = max(w.Shake-2*co.Delta().Seconds(), 0)
	}
}

// sweep forgets the bullets and effects whose tasks have ended.
func (w *World) sweep() {
	w.Bullets = slices.DeleteFunc(w.Bullets, func(b *Bullet) bool { return b.life.Done() })
	w.Effects = slices.DeleteFunc(w.Effects, func(e *Effect) bool { return e.life.Done() })
}

// NearestGuard returns the guard nearest to a place.
func (w *World) NearestGuard(place Vec) *Guard {
	return slices.MinFunc(w.Guards, func(a, b *Guard) int { return cmp.Compare(a.Pos.Dist(place), b.Pos.Dist(place)) })
}

// noise is heard by the guards to whom it carries.
func (w *World) noise(at Vec, reach float64) {
	w.show(Effect{Kind: Ripple, Pos: at, Size: reach}, 600*ms)
	for _, g := range w.Guards {
		if d := g.Pos.Dist(at); d < reach && d < w.Carries(at, g.Pos.Sub(at).Angle(), reach) {
			g.ears.Emit(at)
		}
	}
}

// Carries returns how far a noise is heard in one direction. Behind a wall it has half its reach.
func (w *World) Carries(at Vec, angle, reach float64) float64 {
	if w.Crowd {
		return reach
	}
	return reach * max(w.Grid.Ray(at, Polar(angle, reach)), 0.5)
}

// An Effect is a passing sight.
type Effect struct {
	Kind EffectKind
	Pos  Vec
	To   Vec // of a Toss
	Size float64
	Age  float64 // from 0 to 1

	life coro.Handle
}

type EffectKind uint8

const (
	Ripple EffectKind = iota // of a noise
	Smoke
	Sparkle
	Toss // a coin in the air
)

// setAge is a method because a closure made outside a task could not be saved.
func (e *Effect) setAge(t float64) { e.Age = t }

// show starts an effect, and returns the handle of its life.
func (w *World) show(e Effect, d time.Duration) coro.Handle {
	e.life = w.group.Start(overTask(d, e.setAge))
	w.Effects = append(w.Effects, &e)
	return e.life
}
