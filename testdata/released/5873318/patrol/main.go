// The guard of the manual: a method that walks a route, sleeps and reacts.
package patrol

import (
	"cmp"
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type Vec2 struct{ X, Y int }

type Guard struct {
	Pos    Vec2
	Player *Vec2
}

func (g *Guard) SeesPlayer() bool { return g.Pos.X == g.Player.X }

//coro:task
func (g *Guard) Patrol(co *coro.Co, route []Vec2) {
	for _, wp := range route {
		g.WalkTo(co, wp) // calling another task awaits it
		co.Sleep(1500 * time.Millisecond)
		if co.UntilTimeout(g.SeesPlayer, time.Second/2) {
			g.Alert(co)
		}
	}
}

//coro:task
func (g *Guard) WalkTo(co *coro.Co, to Vec2) {
	for g.Pos != to {
		// One step a tick, diagonally if need be.
		g.Pos.X += cmp.Compare(to.X, g.Pos.X)
		g.Pos.Y += cmp.Compare(to.Y, g.Pos.Y)
		co.Yield()
	}
	fmt.Println(co.Now(), "at", to)
}

//coro:task
func (g *Guard) Alert(co *coro.Co) {
	fmt.Println(co.Now(), "who goes there?")
	co.WaitTicks(3)
}

func Main() {
	g := &Guard{Player: &Vec2{4, 9}}
	s := coro.NewScheduler()
	h := s.Start(g.PatrolTask([]Vec2{{2, 0}, {4, 3}, {0, 0}}))
	ticks := 0
	for ; !h.Done(); ticks++ {
		s.Tick(100 * time.Millisecond)
	}
	fmt.Println("ticks:", ticks)
}
