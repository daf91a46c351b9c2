package fight

import "github.com/corogen/corogen/runtime/coro"

// An Input is what a player does in one tick.
type Input uint8

const (
	Rest Input = iota
	Left
	Right
	Block
	Punch
	Kick
	Cast
)

// A Pose is how a fighter looks.
type Pose uint8

const (
	Standing Pose = iota
	Blocking
	WindingUp
	Punching
	Kicking
	Reeling
	Down
)

// closest is how near two fighters can stand.
const closest = 16

// A Fighter is one of the two.
type Fighter struct {
	X, Facing    int
	Health, Wins int
	Pose         Pose
	Fireball     *Fireball // or nil

	foe   *Fighter
	input Input
	stun  int // the ticks that a blow costs, until the fighter has reeled from it
}

// A Fireball is in flight.
type Fireball struct{ X int }

// A move is an attack. Its times are in ticks.
type move struct {
	pose                Pose
	windUp, recovery    int
	reach, damage, stun int
}

var (
	punch    = move{pose: Punching, windUp: 4, recovery: 10, reach: 22, damage: 7, stun: 12}
	kick     = move{pose: Kicking, windUp: 10, recovery: 18, reach: 30, damage: 15, stun: 22}
	fireball = move{pose: Punching, windUp: 20, recovery: 16, reach: 6, damage: 11, stun: 16}
)

// Gap returns the distance between the fighters.
func (f *Fighter) Gap() int { return (f.foe.X - f.X) * f.Facing }

func (f *Fighter) enter() {
	f.X, f.Health, f.Pose, f.stun = Width/2-f.Facing*Width/4, FullHealth, Standing, 0
}

func (f *Fighter) judge() {
	if f.Health == 0 {
		f.Pose = Down
		f.foe.Wins++
	}
}

// fight obeys the player, but a blow interrupts whatever move is under way.
//
//coro:task
func (f *Fighter) fight(co *coro.Co) {
	for {
		coro.Unless(co, f.stunned, f.obeyTask())
		f.reel(co)
	}
}

func (f *Fighter) stunned() bool { return f.stun > 0 }

//coro:task
func (f *Fighter) obey(co *coro.Co) {
	for ; ; co.Yield() {
		f.Pose = Standing
		switch f.input {
		case Left:
			f.walk(-1)
		case Right:
			f.walk(1)
		case Block:
			f.Pose = Blocking
		case Punch:
			f.strike(co, punch)
		case Kick:
			f.strike(co, kick)
		case Cast:
			f.cast(co)
		}
	}
}

func (f *Fighter) walk(dx int) {
	if f.Gap()-dx*f.Facing >= closest {
		f.X = min(max(f.X+dx, closest), Width-closest)
	}
}

//coro:task
func (f *Fighter) strike(co *coro.Co, m move) {
	f.Pose = WindingUp
	co.WaitTicks(m.windUp)
	f.Pose = m.pose
	if f.Gap() <= m.reach {
		f.foe.suffer(m)
	}
	co.WaitTicks(m.recovery)
}

//coro:task
func (f *Fighter) cast(co *coro.Co) {
	if f.Fireball != nil {
		return
	}
	f.Pose = WindingUp
	co.WaitTicks(fireball.windUp)
	f.Pose = fireball.pose
	co.Spawn(f.flyTask()) // a child, so that a blow to its caster does not stop it
	co.WaitTicks(fireball.recovery)
}

//coro:task
func (f *Fighter) fly(co *coro.Co) {
	ball := &Fireball{X: f.X}
	f.Fireball = ball
	defer func() { f.Fireball = nil }()
	for (f.foe.X-ball.X)*f.Facing > fireball.reach {
		ball.X += 3 * f.Facing
		co.Yield()
	}
	f.foe.suffer(fireball)
}

func (f *Fighter) suffer(m move) {
	if f.Pose == Blocking {
		m.damage, m.stun = 1, 0
	}
	f.Health, f.stun = max(f.Health-m.damage, 0), m.stun
}

//coro:task
func (f *Fighter) reel(co *coro.Co) {
	f.Pose = Reeling
	for ; f.stun > 0; f.stun-- {
		f.walk(-f.Facing)
		co.Yield()
	}
}
