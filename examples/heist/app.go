package main

import (
	"errors"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/examples/heist/session"
	"github.com/corogen/corogen/examples/heist/view"
	"github.com/corogen/corogen/runtime/corostate"
)

const (
	rewindSpeed = 2   // ticks a frame
	noticeTime  = 150 // frames
)

// An app is the [ebiten.Game].
type app struct {
	session *session.Session
	view    *view.View
	host    host

	overlay     view.Overlay
	showOverlay bool
	picked      bool // the player chose the overlay's guard
	mouse       mouse
	rewinding   bool
	notice      string
	noticeLeft  int

	// Both have an Input for each of the session's ticks, so a rewind moves back in them too.
	replay   script.Recording
	recorded *script.Recording
}

func (a *app) Update() error {
	corostate.Offer(a.session.Game) // under corogen run, hands the game to its next build
	if a.noticeLeft--; a.noticeLeft == 0 {
		a.notice = ""
	}
	switch {
	case anyJustPressed(saveKeys):
		a.tell(a.session.Save(), "Saved", "Not saved")
	case anyJustPressed(loadKeys) && (a.replay != nil || a.recorded != nil):
		a.say("A recording cannot hold a load")
	case anyJustPressed(loadKeys):
		a.tell(a.session.Load(), "Loaded", "Not loaded")
	}
	err := a.advance()
	a.steerOverlay()
	a.host.update(a)
	return err
}

// advance moves the game on by a frame, forwards or back.
func (a *app) advance() error {
	game := a.session.Game
	a.rewinding = ebiten.IsKeyPressed(rewindKey) && !game.Paused() && !game.World.Crowd
	if a.rewinding {
		return a.session.Rewind(rewindSpeed)
	}
	in, tick := a.readInput(), a.session.Tick
	if tick < len(a.replay) {
		in = a.replay[tick]
	}
	if a.recorded != nil {
		*a.recorded = append((*a.recorded)[:tick], in)
	}

	err := a.session.Update(in)
	ticks := a.overlay.Ticks[:]
	ticks[copy(ticks, ticks[1:])] = a.session.Took
	return err
}

// tell shows how a save or a load went. The player gets a few words, and the log the whole error.
func (a *app) tell(err error, done, failed string) {
	switch {
	case err == nil:
		a.say(done)
	case errors.Is(err, session.ErrNoSave):
		a.say("There is no save yet. K makes one.")
	case errors.Is(err, corostate.ErrBusy):
		a.say(failed + ": the crowd is searching for paths. Pause, and try again.")
	default:
		a.say(failed + ". The console says why.")
		log.Print("heist: ", err)
	}
}

func (a *app) say(notice string) { a.notice, a.noticeLeft = notice, noticeTime }

func (a *app) Draw(screen *ebiten.Image) {
	game := a.session.Game
	frame := view.Frame{Game: game, Rewinding: a.rewinding, Past: float64(a.session.Past()) / float64(session.Reach), Notice: a.notice}
	if a.showOverlay {
		a.overlay.Stats = game.Scheduler().Stats()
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
