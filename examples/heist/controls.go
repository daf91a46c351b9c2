package main

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/corogen/corogen/examples/heist/script"
)

var bindings = map[script.Buttons][]ebiten.Key{
	script.Up:      {ebiten.KeyW, ebiten.KeyArrowUp},
	script.Down:    {ebiten.KeyS, ebiten.KeyArrowDown},
	script.Left:    {ebiten.KeyA, ebiten.KeyArrowLeft},
	script.Right:   {ebiten.KeyD, ebiten.KeyArrowRight},
	script.Sprint:  {ebiten.KeyShift},
	script.Focus:   {ebiten.KeySpace},
	script.Throw:   {ebiten.KeyF},
	script.Confirm: {ebiten.KeyEnter, ebiten.KeyNumpadEnter},
	script.Pause:   {ebiten.KeyEscape, ebiten.KeyP},
	script.Zoom:    {ebiten.KeyZ},
}

// These keys act on the session, so the game and its recordings never see them.
// Browsers reload the page on F5, hence the letters.
var (
	rewindKey = ebiten.KeyR
	saveKeys  = []ebiten.Key{ebiten.KeyK, ebiten.KeyF5}
	loadKeys  = []ebiten.Key{ebiten.KeyL, ebiten.KeyF9}
)

func anyJustPressed(keys []ebiten.Key) bool {
	return slices.ContainsFunc(keys, inpututil.IsKeyJustPressed)
}

// A mouse is what the controls remember of the last frame's.
type mouse struct {
	at image.Point
	// onMenu is set from a click in the menu until its release, so that choosing Resume throws no coin.
	onMenu bool
}

// readInput returns what the player is doing to the game.
func (a *app) readInput() (in script.Input) {
	game := a.session.Game
	for button, keys := range bindings {
		if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
			in.Held |= button
		}
	}
	at, down := image.Pt(ebiten.CursorPosition()), ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	moved, clicked := at != a.mouse.at, inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	a.mouse = mouse{at: at, onMenu: down && (a.mouse.onMenu || game.Paused())}
	item, overItem := a.view.MenuItem(at)
	switch thief := game.World.Thief; {
	case game.Paused() && overItem && clicked:
		in.Held |= script.PointAt(item) | script.Confirm
	case game.Paused() && overItem && moved: // a mouse at rest leaves the cursor to the keys
		in.Held |= script.PointAt(item)
	case down && !a.mouse.onMenu:
		in.Held |= script.Throw
		in.Aim = a.view.Place(at)
	case in.Held&script.Throw != 0:
		in.Aim = thief.Pos.Add(script.Polar(thief.Facing, 8))
	}
	return in
}

// steerOverlay handles the controls that are no part of the game, or of a recording.
func (a *app) steerOverlay() {
	if inpututil.IsKeyJustPressed(ebiten.KeyTab) {
		a.showOverlay = !a.showOverlay
	}
	w := a.session.Game.World
	selected := slices.Index(w.Guards, a.overlay.Guard)
	if selected < 0 || !a.picked && a.overlay.Guard.Pos.Dist(w.Thief.Pos) > 9 { // of an old world, or left behind
		a.overlay.Guard, a.picked = w.NearestGuard(w.Thief.Pos), false
	}
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyG):
		inTurn := slices.Concat(w.Guards[selected+1:], w.Guards[:selected+1])
		if next := slices.IndexFunc(inTurn, a.view.Sees); next >= 0 {
			a.overlay.Guard, a.picked = inTurn[next], true
		}
		a.showOverlay = true
	case inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight):
		a.overlay.Guard, a.picked, a.showOverlay = w.NearestGuard(a.view.Place(a.mouse.at)), true, true
	}
}
