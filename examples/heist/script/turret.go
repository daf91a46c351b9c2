package script

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Turret lies under the floor until the alarm.
type Turret struct {
	Pos    Vec
	Angle  float64
	Raised float64 // from 0 to 1
	Charge float64 // from 0 to 1; it fires when full

	world *World
	first int // where in patterns it begins
}

// A Bullet is a coroutine with a place.
type Bullet struct {
	Kind          BulletKind
	Pos, Velocity Vec

	life coro.Handle
}

type BulletKind uint8

const (
	Pellet BulletKind = iota
	Dart
	Shell // bursts into pellets
)

// A pattern is one way for a turret to shoot.
type pattern interface {
	shoot(co *coro.Co, t *Turret)
}

type (
	spiral  struct{ arms int }
	rings   struct{ bullets int }
	volleys struct{ darts []int }
	mortar  struct{ shells int }
)

// patterns is what each turret goes through, over and over.
var patterns = []pattern{spiral{3}, rings{16}, volleys{[]int{3, 4, 5}}, mortar{2}}

//coro:task
func (t *Turret) defend(co *coro.Co) {
	defer func() { t.Charge = 0 }()
	tween(co, &t.Raised, 1, 800*ms)
	for i := t.first; ; i++ {
		co.Until(t.seesThief)
		tween(co, &t.Charge, 1, 450*ms)
		patterns[i%len(patterns)].shoot(co, t)
		tween(co, &t.Charge, 0, time.Second)
	}
}

//coro:task
func (p spiral) shoot(co *coro.Co, t *Turret) {
	for range 18 {
		t.Angle += 0.27
		for angle := range ringGen(t.Angle, p.arms).All() {
			t.world.fire(Pellet, t.Pos, Polar(angle, 3.4))
		}
		co.Sleep(130 * ms)
	}
}

//coro:task
func (p rings) shoot(co *coro.Co, t *Turret) {
	for range 3 {
		t.Angle += math.Pi / float64(p.bullets) // each ring covers the gaps of the last
		for angle := range ringGen(t.Angle, p.bullets).All() {
			t.world.fire(Pellet, t.Pos, Polar(angle, 3))
		}
		co.Sleep(750 * ms)
	}
}

//coro:task
func (p volleys) shoot(co *coro.Co, t *Turret) {
	for _, darts := range p.darts {
		t.aim(co)
		for angle := range fanGen(t.Angle, darts, 0.3).All() {
			t.world.fire(Dart, t.Pos, Polar(angle, 5.5))
		}
		co.Sleep(450 * ms)
	}
}

//coro:task
func (p mortar) shoot(co *coro.Co, t *Turret) {
	for range p.shells {
		t.aim(co)
		t.world.fire(Shell, t.Pos, Polar(t.Angle, 6))
		co.Sleep(800 * ms)
	}
}

//coro:task
func (t *Turret) aim(co *coro.Co) {
	for !turn(&t.Angle, t.world.Thief.Pos.Sub(t.Pos).Angle(), 9*co.Delta().Seconds()) {
		co.Yield()
	}
}

func (t *Turret) seesThief() bool {
	thief := t.world.Thief
	return thief.isNear(t.Pos, 13) && (thief.isNear(t.Pos, 8) || t.world.Grid.inSight(t.Pos, thief.Pos))
}

// fan yields n angles, gap apart, to both sides of middle.
//
//coro:task
func fan(y *coro.Yielder[float64], middle float64, n int, gap float64) {
	for i := range n {
		y.Yield(middle + (float64(i)-float64(n-1)/2)*gap)
	}
}

// ring yields n angles all the way round.
//
//coro:task
func ring(y *coro.Yielder[float64], middle float64, n int) {
	fan(y, middle, n, 2*math.Pi/float64(n))
}

func (w *World) fire(kind BulletKind, from, velocity Vec) {
	b := &Bullet{Kind: kind, Pos: from.Add(velocity.Limit(0.4)), Velocity: velocity}
	if kind == Shell {
		b.life = w.group.Start(w.lobTask(b))
	} else {
		b.life = w.group.Start(w.flyTask(b))
	}
	w.Bullets = append(w.Bullets, b)
}

// fly returns when the bullet has hit something.
//
//coro:task
func (w *World) fly(co *coro.Co, b *Bullet) {
	for ; !w.Grid.solid(cellAt(b.Pos)); co.Yield() {
		if w.Thief.isNear(b.Pos, hitRadius+0.08) && !w.Thief.Safe() {
			w.Thief.hurt()
			return
		}
		b.Pos = b.Pos.Add(b.Velocity.Scale(co.Delta().Seconds()))
	}
}

// lob flies a shell to a stop, and bursts it unless it has hit something first.
//
//coro:task
func (w *World) lob(co *coro.Co, b *Bullet) {
	launch := b.Velocity
	brake := overTask(1300*ms, func(t float64) { b.Velocity = launch.Scale(1 - t) })
	if coro.Race(co, w.flyTask(b), brake) == 0 {
		return
	}
	for angle := range ringGen(launch.Angle(), 12).All() {
		w.fire(Pellet, b.Pos, Polar(angle, 3.2))
	}
}
