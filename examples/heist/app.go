package main

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/examples/heist/view"
	"github.com/corogen/corogen/runtime/coro"
)

// An app is the [ebiten.Game].
type app struct {
	scheduler *coro.Scheduler
	game      *script.Game
	view      *view.View

	overlay     view.Overlay
	showOverlay bool
	picked      bool // the player chose the overlay's guard
	mouse       mouse

	replay   script.Recording // what is left of it
	recorded *script.Recording
}

func (a *app) Update() error {
	in := a.readInput()
	if len(a.replay) > 0 {
		in, a.replay = a.replay[0], a.replay[1:]
	}
	if a.recorded != nil {
		*a.recorded = append(*a.recorded, in)
	}

	start := time.Now()
	a.game.Update(in)
	ticks := a.overlay.Ticks[:]
	ticks[copy(ticks, ticks[1:])] = time.Since(start)

	a.steerOverlay()
	return nil
}

func (a *app) Draw(screen *ebiten.Image) {
	frame := view.Frame{Game: a.game}
	if a.showOverlay {
		a.overlay.Stats = a.scheduler.Stats()
		a.overlay.Mind, _ = a.overlay.Guard.Mind.Info()
		frame.Overlay = &a.overlay
	}
	a.view.Draw(screen, frame)
}

// Layout uses every pixel of the largest picture that fits the window.
func (a *app) Layout(width, height int) (int, int) {
	pixels := max(min(float64(width), float64(height)*script.Aspect)*ebiten.Monitor().DeviceScaleFactor(), 16)
	return int(pixels), int(pixels / script.Aspect)
}
