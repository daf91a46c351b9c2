package view

import (
	"math"

	"github.com/corogen/corogen/examples/heist/script"
)

func (v *View) drawCones() {
	for _, g := range v.world.Guards {
		if g.Mood == script.Dazed || !v.shows(g.Pos, g.Sight) {
			continue
		}
		switch k := moodColours[g.Mood]; {
		case v.stage.Camera.View > farView:
			left, right := script.Polar(g.Facing-script.HalfCone, g.Sight), script.Polar(g.Facing+script.HalfCone, g.Sight)
			v.wedge(g.Pos, g.Pos.Add(left), g.Pos.Add(right), k.fade(0.4), colour{}, colour{})
		case v.world.Crowd:
			v.drawCone(g, 8, k.fade(0.3), k.fade(0.03))
		default:
			v.drawCone(g, 96, k.fade(0.42), k.fade(0.11))
		}
	}
}

// drawCone shows just what a guard sees: it casts the rays that he does.
func (v *View) drawCone(g *script.Guard, slices int, near, far colour) {
	var lastEnd vec
	var lastColour colour
	for i := range slices + 1 {
		ray := script.Polar(g.Facing+script.HalfCone*(2*float64(i)/float64(slices)-1), g.Sight)
		free := v.world.Grid.Ray(g.Pos, ray)
		end, k := g.Pos.Add(ray.Scale(free)), near.mix(far, free)
		if i > 0 {
			v.wedge(g.Pos, lastEnd, end, near, lastColour, k)
		}
		if i == 0 || i == slices {
			v.line(g.Pos, end, 0.03, far)
		}
		lastEnd, lastColour = end, k
	}
}

func (v *View) drawActors() {
	w := v.world
	for _, g := range w.Guards {
		switch {
		case !v.shows(g.Pos, 1):
		case v.stage.Camera.View > farView:
			v.disc(g.Pos, 0.34, uniform(g).mix(white, 0.15))
		default:
			v.drawGuard(g)
		}
	}
	for _, key := range w.Keys {
		if !key.Taken {
			v.blot(key.Pos, 0.9, mint.light(0.2+0.2*v.pulse(1)))
			v.drawKeycard(key.Pos, 0.42, mint)
		}
	}
	if !w.Thief.Escaped {
		v.drawThief(w.Thief)
	}
	if w.Crowd {
		v.ring(w.Thief.Pos, v.stage.Camera.View/110+0.4, v.stage.Camera.View/600, mint)
		return
	}
	v.drawPlants()
	for _, b := range w.Bullets {
		v.drawBullet(b)
	}
}

func uniform(g *script.Guard) colour {
	switch {
	case g.Captain:
		return rgb(0xd8dcec)
	case g.Mood == script.Calm:
		return rgb(0x4f74d9)
	}
	return rgb(0x4f74d9).mix(moodColours[g.Mood], 0.75)
}

// drawBody draws feet, shoulders and hands from above. It returns a function
// that gives places ahead of the body and to its right.
func (v *View) drawBody(at vec, facing float64, clothes colour) func(ahead, right float64) vec {
	forward := script.Polar(facing, 1)
	local := func(ahead, right float64) vec {
		return at.Add(forward.Scale(ahead)).Add(xy(-forward.Y, forward.X).Scale(right))
	}
	stride := 0.17 * math.Sin(5*(at.X+1.3*at.Y)) // so feet move only when the body does
	v.blot(at.Add(xy(0.04, 0.1)), 0.7, black.fade(0.55))
	for _, side := range [...]float64{-1, 1} {
		v.line(local(side*stride-0.04, side*0.12), local(side*stride+0.1, side*0.12), 0.15, night)
		v.disc(local(0.08-0.6*side*stride, side*0.31), 0.09, clothes.mix(black, 0.25))
	}
	v.line(local(0, -0.18), local(0, 0.18), 0.36, clothes)
	return local
}

func (v *View) drawGuard(g *script.Guard) {
	local := v.drawBody(g.Pos, g.Facing, uniform(g))
	hat := rgb(0x1f2f6b)
	if g.Captain {
		hat = gold.mix(orange, 0.4)
	}
	v.line(local(0.2, 0.24), local(0.38, 0.17), 0.1, moodColours[g.Mood]) // his torch
	v.disc(local(0.12, 0), 0.15, night)
	v.disc(local(0.01, 0), 0.18, hat)
	v.disc(local(0.1, 0), 0.04, gold)

	above, k := g.Pos.Sub(xy(0, 0.85)), moodColours[g.Mood]
	switch g.Mood {
	case script.Dazed:
		for star := range 3 {
			orbit := script.Polar(5*v.clock+2.1*float64(star), 0.32)
			v.disc(g.Pos.Add(xy(orbit.X, 0.4*orbit.Y-0.5)), 0.06, gold)
		}
	case script.Chasing:
		v.disc(above, 0.3, k)
		v.line(above.Sub(xy(0, 0.16)), above.Add(xy(0, 0.02)), 0.09, white)
		v.disc(above.Add(xy(0, 0.17)), 0.05, white)
	case script.Searching, script.Wary:
		v.disc(above, 0.28, night.fade(0.8))
		v.arc(above, 0.29, 0.07, min(g.Suspicion, 1), red)
		v.drawQuestionMark(above, k)
	}
}

// drawQuestionMark uses no text, which would end the batch for each of a crowd.
func (v *View) drawQuestionMark(at vec, k colour) {
	stroke := [...]vec{xy(-0.09, -0.1), xy(-0.04, -0.16), xy(0.05, -0.16), xy(0.1, -0.09), xy(0, 0), xy(0, 0.05)}
	for i := range stroke[1:] {
		v.line(at.Add(stroke[i]), at.Add(stroke[i+1]), 0.06, k)
	}
	v.disc(at.Add(xy(0, 0.16)), 0.04, k)
}

func (v *View) drawThief(t *script.Thief) {
	if t.Slow > 0 {
		for echo := 1.0; echo <= 3; echo++ {
			v.disc(t.Pos.Sub(t.Velocity.Scale(0.06*echo)), 0.3-0.04*echo, mint.fade(0.25*t.Slow/echo))
		}
	}
	if !t.Hidden() {
		v.blot(t.Pos, 1.5, mint.light(0.13))
	}
	local := v.drawBody(t.Pos, t.Facing, mint.mix(night, 0.15))
	v.disc(local(-0.24, 0.06), 0.13+0.008*float64(t.Gold), rgb(0x9a7550)) // the swag
	v.disc(local(0.08, 0), 0.15, skin)
	v.disc(local(0, 0), 0.17, rgb(0x10302f))
	if diamond := v.world.Diamond; diamond != nil && diamond.Taken {
		v.drawDiamond(t.Pos.Sub(xy(0, 0.7)), 0.2)
	}
}

func (v *View) drawBullet(b *script.Bullet) {
	k, size, tail := pink, 0.13, vec{}
	switch b.Kind {
	case script.Dart:
		k, size, tail = orange, 0.09, b.Velocity.Scale(0.06)
	case script.Shell:
		k, size = red, 0.22+0.05*v.pulse(6)
	}
	v.blot(b.Pos, 4*size, k.light(0.4))
	v.line(b.Pos.Sub(tail), b.Pos, 2*size, k)
	v.disc(b.Pos, 0.55*size, white)
}

func (v *View) drawEffects() {
	for _, e := range v.world.Effects {
		if !v.shows(e.Pos, e.Size+e.Pos.Dist(e.To)) {
			continue
		}
		left := 1 - e.Age
		spread := e.Size * (1 - left*left*left)
		switch e.Kind {
		case script.Ripple:
			v.drawRipple(e, spread, white.fade(0.35*left))
		case script.Smoke:
			for puff := range 9 {
				angle := 2.4*float64(puff) + e.Age
				v.blot(e.Pos.Add(script.Polar(angle, spread*float64(puff+2)/14)), 0.7*spread, grey.fade(0.45*left))
			}
		case script.Sparkle:
			for spark := range 10 {
				angle := 2 * math.Pi * float64(spark) / 10
				v.line(e.Pos.Add(script.Polar(angle, spread*(1-0.4*left))), e.Pos.Add(script.Polar(angle, spread)), 0.07*e.Size, gold.fade(left))
			}
		case script.Toss:
			ground := e.Pos.Lerp(e.To, e.Age)
			v.blot(ground, 0.25, black.fade(0.6))
			v.disc(ground.Sub(xy(0, 4*e.Age*left)), v.stage.Camera.View/250, gold)
		}
	}
}

// drawRipple goes just as far as the noise is heard.
func (v *View) drawRipple(e *script.Effect, spread float64, k colour) {
	const pieces = 96
	var last vec
	for i := range pieces + 1 {
		angle := 2 * math.Pi * float64(i) / pieces
		at := e.Pos.Add(script.Polar(angle, min(spread, v.world.Carries(e.Pos, angle, e.Size))))
		if i > 0 {
			v.line(last, at, v.stage.Camera.View/500, k)
		}
		last = at
	}
}
