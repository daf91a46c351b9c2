package recipes

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Chase has a ball that physics moves, and a camera that a script moves.
type Chase struct {
	Ball, Speed, Camera float64
	afterPhysics        coro.Event[struct{}]
}

// Frame runs the scripts, then physics, and then the scripts that wait for physics.
func (c *Chase) Frame(s *coro.Scheduler, dt time.Duration) {
	s.Tick(dt)
	c.Ball += c.Speed * dt.Seconds()
	c.afterPhysics.Emit(struct{}{})
	s.Flush()
}

// Follow keeps the camera on the ball, never a frame behind.
//
//coro:task
func (c *Chase) Follow(co *coro.Co) {
	for {
		c.afterPhysics.Wait(co)
		c.Camera = c.Ball
	}
}
