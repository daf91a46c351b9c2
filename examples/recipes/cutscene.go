package recipes

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Stage shows cutscenes.
type Stage struct {
	Subtitle string
	Darkness float64 // from 0 to 1
	GateOpen bool
	Skip     coro.Event[struct{}]
}

// Cutscene plays the scene at the gate, unless it is skipped.
//
//coro:task
func (s *Stage) Cutscene(co *coro.Co) {
	defer func() { s.GateOpen, s.Darkness = true, 0 }() // what the scene leaves behind, however far it got
	defer func() {
		s.fade(co, 1, time.Second/2)
		s.GateOpen = true // in the dark
		s.fade(co, 0, time.Second/2)
	}()
	coro.Race(co, s.Skip.WaitTask(), s.atTheGateTask())
}

//coro:task
func (s *Stage) atTheGate(co *coro.Co) {
	s.say(co, "Who goes there?")
	s.say(co, "A friend.")
	s.GateOpen = true
	s.say(co, "Then pass.")
}

//coro:task
func (s *Stage) say(co *coro.Co, line string) {
	s.Subtitle = line
	defer func() { s.Subtitle = "" }()
	co.Sleep(2 * time.Second)
}

//coro:task
func (s *Stage) fade(co *coro.Co, to float64, d time.Duration) {
	for s.Darkness != to {
		co.Yield()
		s.Darkness = approach(s.Darkness, to, co.Delta().Seconds()/d.Seconds())
	}
}
