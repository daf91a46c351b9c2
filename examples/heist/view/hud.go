package view

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/corogen/corogen/examples/heist/script"
)

// drawStage draws all that lies over the world but the overlay and the menu.
func (v *View) drawStage() {
	s := v.stage
	v.drawVignette(black.fade(0.45).mix(red.fade(0.22), v.world.Alarm*v.pulse(0.8)).mix(ice.fade(0.3), v.world.Thief.Slow))
	if s.Letterbox > 0 {
		bar := 64 * s.Letterbox
		v.tile(xy(0, 0), xy(Width, bar), black, black)
		v.tile(xy(0, Height-bar), xy(Width, bar), black, black)
		v.text("Enter to skip", xy(Width-28, Height-bar+32), style{v.regular, 15, text.AlignEnd}, grey)
	}
	if s.Objective != "" {
		for _, target := range s.Targets {
			v.drawPointer(*target)
		}
		v.drawStatus()
		v.drawControls()
	}
	v.drawSpeech()
	// The menu takes the middle of the screen from these two.
	free := 1 - v.Game.Menu.Shown
	banner := s.Banner
	banner.Shown *= free
	v.drawBanner(banner)
	if s.Report != nil {
		report := *s.Report
		report.Shown *= free
		v.drawReport(report)
	}
	v.dim(s.Fade)
}

func (v *View) dim(amount float64) {
	if amount > 0 {
		v.tile(xy(0, 0), xy(Width, Height), night.fade(amount), night.fade(amount))
	}
}

func (v *View) drawVignette(k colour) {
	const depth = 130
	outer := [...]vec{xy(0, 0), xy(Width, 0), xy(Width, Height), xy(0, Height)}
	inner := [...]vec{xy(depth, depth), xy(Width-depth, depth), xy(Width-depth, Height-depth), xy(depth, Height-depth)}
	for i := range outer {
		j := (i + 1) % len(outer)
		v.wedge(inner[i], outer[i], outer[j], colour{}, k, k)
		v.wedge(outer[j], inner[i], inner[j], k, colour{}, colour{})
	}
}

func (v *View) panel(corner, size vec, alpha float64) {
	v.box(corner, size, 10, night.fade(0.88*alpha))
	v.shape(shape{centre: corner.Add(size.Scale(0.5)), half: size.Scale(0.5), radius: 10, outline: 1}, steel.fade(alpha))
}

// drawPointer marks a target, or points at it from the thief if it is out of the picture.
func (v *View) drawPointer(target vec) {
	tip, angle := v.onScreen(target).Sub(xy(0, 32+8*v.pulse(1.2))), math.Pi/2
	if !v.shows(target, -1) {
		angle = target.Sub(v.world.Thief.Pos).Angle()
		tip = v.onScreen(v.world.Thief.Pos).Add(script.Polar(angle, 58+5*v.pulse(1.2)))
	}
	for _, side := range [...]float64{-0.7, 0.7} {
		v.line(tip, tip.Sub(script.Polar(angle+side, 12)), 3.5, mint.fade(0.85))
	}
}

func (v *View) drawStatus() {
	w, thief := v.world, v.world.Thief
	v.panel(xy(16, 14), xy(390, 72), 1)
	v.text(v.stage.Objective, xy(32, 36), style{v.bold, 18, text.AlignStart}, white)

	const row = 66
	v.box(xy(32, row-4), xy(96, 8), 4, steel.fade(0.5))
	v.box(xy(32, row-4), xy(96*thief.Focus, 8), 4, ice)
	for i := range script.Coins {
		v.ring(xy(152+19*float64(i), row), 5.5, 3, lit(gold, i < thief.Coins))
	}
	if w.Crowd {
		return
	}
	for i := range script.Lives {
		at, k := xy(222+22*float64(i), row+3), lit(red, i < thief.Lives)
		v.line(at, at.Add(xy(-4, -5)), 9, k)
		v.line(at, at.Add(xy(4, -5)), 9, k)
	}
	for i, key := range w.Keys {
		v.drawKeycard(xy(300+24*float64(i), row), 19, lit(mint, key.Taken))
	}
	v.text(fmt.Sprintf("%d/%d", thief.Gold, len(w.Gold)), xy(392, row), style{v.bold, 15, text.AlignEnd}, gold)
}

func lit(k colour, on bool) colour {
	if on {
		return k
	}
	return steel.mix(night, 0.4)
}

func (v *View) drawControls() {
	hints := [][2]string{
		{"WASD", "move"}, {"Shift", "sprint"}, {"Click or F", "throw a coin"}, {"Space", "slow time"},
		{"R", "rewind"}, {"K", "save"}, {"L", "load"}, {"Esc", "menu"}, {"Tab", "overlay"},
	}
	if v.world.Crowd {
		hints[4] = [2]string{"Z", "zoom"} // in place of the rewind
	}
	v.tile(xy(0, Height-32), xy(Width, 32), night.fade(0.8), night.fade(0.9))
	at := xy(24, Height-16)
	for _, hint := range hints {
		at.X += v.text(hint[0], at, style{v.bold, 14, text.AlignStart}, white) + 7
		at.X += v.text(hint[1], at, style{v.regular, 14, text.AlignStart}, grey) + 26
	}
}

func (v *View) drawSpeech() {
	s := v.stage
	if s.Speaker == "" {
		return
	}
	corner, k := xy(Width/2-390, Height-108-40*s.Letterbox), gold
	if s.Speaker == script.Magpie {
		k = mint
	}
	v.panel(corner, xy(780, 64), 1)
	face := corner.Add(xy(36, 32))
	v.disc(face, 22, k.mix(night, 0.35))
	v.line(face.Add(xy(-10, -2)), face.Add(xy(10, -2)), 17, night)
	for _, side := range [...]float64{-9, 9} {
		v.disc(face.Add(xy(side, -2)), 5, white)
		v.disc(face.Add(xy(side+1.5, -2)), 2.5, night)
	}
	v.wedge(face.Add(xy(0, 15)), face.Add(xy(-4, 6)), face.Add(xy(4, 6)), orange, white, white)
	v.text(string(s.Speaker), corner.Add(xy(72, 18)), style{v.bold, 13, text.AlignStart}, k)
	v.text(s.Speech, corner.Add(xy(72, 41)), style{v.regular, 18, text.AlignStart}, white)
}

func (v *View) drawBanner(b script.Banner) {
	if b.Shown == 0 {
		return
	}
	middle := Height/2 - 170*v.world.Alarm // out of the way of the bullets
	v.tile(xy(0, middle-70*b.Shown), xy(Width, 140*b.Shown), night.fade(0.75), night.fade(0.75))
	spaced := strings.Join(strings.Split(b.Title, ""), " ")
	v.text(spaced, xy(Width/2-60*(1-b.Shown), middle-16), style{v.bold, 68, text.AlignCenter}, white.mix(red, v.world.Alarm).fade(b.Shown))
	v.text(b.Subtitle, xy(Width/2+60*(1-b.Shown), middle+42), style{v.regular, 20, text.AlignCenter}, grey.fade(b.Shown))
}

func (v *View) drawReport(r script.Report) {
	v.dim(0.55 * r.Shown)
	corner := xy(Width/2-220, 180+40*(1-r.Shown))
	v.panel(corner, xy(440, 330), r.Shown)
	title, k := "CAUGHT", red
	if r.Escaped {
		title, k = "GOT AWAY", mint
	}
	v.text(title, corner.Add(xy(220, 56)), style{v.bold, 44, text.AlignCenter}, k.fade(r.Shown))
	for i, row := range [...][2]string{
		{"Time", r.Time.Round(time.Second).String()},
		{"Gold", fmt.Sprintf("%d of %d", r.Gold, r.AllGold)},
		{"Times spotted", fmt.Sprint(r.Spotted)},
		{"Rank", r.Rank},
	} {
		y := 124 + 36*float64(i)
		v.text(row[0], corner.Add(xy(56, y)), style{v.regular, 20, text.AlignStart}, grey.fade(r.Shown))
		v.text(row[1], corner.Add(xy(384, y)), style{v.bold, 20, text.AlignEnd}, white.fade(r.Shown))
	}
	v.text("Enter to go again, or hold R to rewind", corner.Add(xy(220, 294)), style{v.regular, 16, text.AlignCenter}, gold.fade(r.Shown))
}

// drawRewind tints the picture while time runs back, and shows how far it can still go.
func (v *View) drawRewind() {
	if !v.Rewinding {
		return
	}
	v.tile(xy(0, 0), xy(Width, Height), ice.fade(0.1), ice.fade(0.1))
	v.drawVignette(ice.fade(0.4))
	corner := xy(Width/2-130, 14)
	v.panel(corner, xy(260, 72), 1)
	for _, x := range [...]float64{44, 64} {
		v.wedge(corner.Add(xy(x, 28)), corner.Add(xy(x+20, 16)), corner.Add(xy(x+20, 40)), ice, ice, ice)
	}
	v.text("REWIND", corner.Add(xy(100, 28)), style{v.bold, 26, text.AlignStart}, white)
	v.box(corner.Add(xy(20, 52)), xy(220, 8), 4, steel.fade(0.5))
	v.box(corner.Add(xy(20, 52)), xy(220*v.Past, 8), 4, ice)
}

func (v *View) drawNotice() {
	if v.Notice != "" {
		v.tile(xy(0, 96), xy(Width, 36), night.fade(0.8), night.fade(0.8))
		v.text(v.Notice, xy(Width/2, 114), style{v.regular, 18, text.AlignCenter}, gold)
	}
}
