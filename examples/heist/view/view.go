// Package view draws a game of heist. It reads the script's state and never changes it.
package view

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/corogen/corogen/examples/heist/script"
)

// The HUD is laid out on a screen of this size, whatever the real one is.
const (
	Width  = 1280
	Height = Width / script.Aspect
)

// farView is the width of the picture, in tiles, beyond which details are left out.
const farView = 60

// A Frame is all that is drawn at one time.
type Frame struct {
	Game      *script.Game
	Overlay   *Overlay // or nil
	Rewinding bool
	Past      float64 // how much there is to rewind, from 0 to 1
	Notice    string
}

// A View draws games, and tells what the mouse is over.
type View struct {
	*canvas

	// Of the latest frame:
	Frame
	picture image.Rectangle // the pixels that the overlay leaves to the game
	world   *script.World
	stage   *script.Stage
	clock   float64 // seconds
}

// New returns a view that will first draw game.
func New(game *script.Game) (*View, error) {
	c, err := newCanvas()
	return &View{canvas: c, stage: &game.Stage, picture: image.Rect(0, 0, Width, Height)}, err
}

// onHUD returns the point of the HUD that is at a pixel.
func (v *View) onHUD(pixel image.Point) vec {
	return vecOf(pixel.Sub(v.picture.Min)).Scale(Width / float64(v.picture.Dx()))
}

// Place returns the place in the world that is at a pixel.
func (v *View) Place(pixel image.Point) script.Vec {
	camera := v.stage.Camera
	return camera.Centre.Add(v.onHUD(pixel).Sub(xy(Width/2, Height/2)).Scale(camera.View / Width))
}

// Sees reports whether a guard is in the picture.
func (v *View) Sees(g *script.Guard) bool { return v.shows(g.Pos, 0) }

// onScreen returns the point of the HUD that is over a place in the world.
func (v *View) onScreen(place vec) vec {
	return xy(Width/2, Height/2).Add(place.Sub(v.stage.Camera.Centre).Scale(Width / v.stage.Camera.View))
}

// shows reports whether anything within r of a place is in the picture.
func (v *View) shows(place vec, r float64) bool {
	camera := v.stage.Camera
	d := place.Sub(camera.Centre)
	return math.Abs(d.X) < camera.View/2+r && math.Abs(d.Y) < camera.View/2/script.Aspect+r
}

// pulse swings between 0 and 1.
func (v *View) pulse(perSecond float64) float64 {
	return 0.5 + 0.5*math.Sin(2*math.Pi*perSecond*v.clock)
}

// Draw draws a frame. The overlay stands beside a smaller picture, so that it hides nothing.
func (v *View) Draw(screen *ebiten.Image, frame Frame) {
	v.Frame, v.world, v.stage = frame, frame.Game.World, &frame.Game.Stage
	v.clock = v.world.Clock.Seconds()
	v.picture = screen.Bounds()
	if v.Overlay != nil {
		v.screen = screen
		v.look(xy(Width/2, Height/2), Width)
		v.drawOverlay(v.Overlay)
		v.flush()
		size := v.picture.Size().Mul(Width - overlayWidth).Div(Width)
		v.picture = image.Rectangle{Max: size}.Add(image.Pt(0, (v.picture.Dy()-size.Y)/2))
	}
	v.screen = screen.SubImage(v.picture).(*ebiten.Image)
	v.drawPicture()
}

func (v *View) drawPicture() {
	shake := xy(math.Sin(90*v.clock), math.Cos(71*v.clock)).Scale(0.2 * v.world.Shake * v.world.Shake)
	v.look(v.stage.Camera.Centre.Add(shake), v.stage.Camera.View)
	v.drawFloor()
	v.drawCones()
	v.drawWalls()
	if !v.world.Crowd {
		v.drawProps()
	}
	if v.Overlay != nil {
		v.drawSelection(v.Overlay.Guard)
	}
	v.drawActors()
	v.drawEffects()

	v.look(xy(Width/2, Height/2), Width)
	v.drawStage()
	v.drawMenu()
	v.drawRewind()
	v.drawNotice()
	v.flush()
}
