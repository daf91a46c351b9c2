package view

import (
	"iter"
	"math"

	"github.com/corogen/corogen/examples/heist/script"
)

var (
	floorColour  = rgb(0x171d33)
	carpetColour = rgb(0x3a1830)
	roofColour   = rgb(0x0c0f1e)
	wallColour   = rgb(0x2f3a66)
	artColours   = [...]colour{rgb(0x3fa7a0), rgb(0xc8577a), rgb(0xd9a05b), rgb(0x6f7fe0), rgb(0x8fbf6a)}
)

// tiles yields the column and row of each tile in the picture.
func (v *View) tiles() iter.Seq2[int, int] {
	low, high := v.Place(v.picture.Min), v.Place(v.picture.Max)
	return func(yield func(x, y int) bool) {
		for y := max(int(low.Y)-1, 0); y < min(int(high.Y)+2, v.world.Grid.Height); y++ {
			for x := max(int(low.X)-1, 0); x < min(int(high.X)+2, v.world.Grid.Width); x++ {
				if !yield(x, y) {
					return
				}
			}
		}
	}
}

func corner(x, y int) vec { return xy(float64(x), float64(y)) }

// scatter returns a number that looks random and is the same for a tile every time.
func scatter(x, y int) int { return int(uint32(x*73856093^y*19349663) * 2654435761 >> 20) }

func (v *View) drawFloor() {
	grid := v.world.Grid
	v.screen.Fill(roofColour)
	floor := floorColour.mix(rgb(0x35142a), v.world.Alarm*(0.1+0.35*v.pulse(0.8)))
	v.tile(vec{}, grid.Size(), floor, floor)
	if v.stage.Camera.View > farView {
		return
	}
	for x, y := range v.tiles() {
		switch at := corner(x, y); {
		case v.carpeted(x, y):
			v.tile(at, xy(1, 1), carpetColour, carpetColour)
			v.shape(shape{centre: at.Add(xy(0.5, 0.5)), half: xy(0.13, 0.13), angle: math.Pi / 4, outline: 0.03}, gold.fade(0.1))
			v.trim(x, y, func(x, y int) bool { return !v.carpeted(x, y) }, 0.06, carpetColour.mix(gold, 0.25))
		case (x+y)%2 == 0 && grid.At(x, y) != script.Wall:
			v.box(at, xy(1, 1), 0, ice.light(0.018+0.004*float64(scatter(x, y)%3)))
		}
	}
}

// carpeted reports whether a tile is carpet, or something that stands on it.
func (v *View) carpeted(x, y int) bool {
	at := v.world.Grid.At
	return at(x, y) == script.Carpet || at(x, y) != script.Wall && at(x-1, y) == script.Carpet && at(x+1, y) == script.Carpet
}

// trim lines the sides of a tile that face a certain kind of neighbour.
func (v *View) trim(x, y int, faces func(x, y int) bool, width float64, k colour) {
	at := corner(x, y)
	if faces(x, y-1) {
		v.tile(at, xy(1, width), k, k)
	}
	if faces(x, y+1) {
		v.tile(at.Add(xy(0, 1-width)), xy(1, width), k, k)
	}
	if faces(x-1, y) {
		v.tile(at, xy(width, 1), k, k)
	}
	if faces(x+1, y) {
		v.tile(at.Add(xy(1-width, 0)), xy(width, 1), k, k)
	}
}

func (v *View) drawWalls() {
	for x, y := range v.tiles() {
		switch at := corner(x, y); v.world.Grid.At(x, y) {
		case script.Wall:
			v.drawWall(x, y)
		case script.Pedestal:
			v.drawPedestal(at, scatter(x, y))
		case script.Crate:
			wood := rgb(0x4a3a38)
			v.dropShadow(at)
			v.box(at.Add(xy(0.02, 0.02)), xy(0.96, 0.96), 0.06, wood.mix(black, 0.4))
			v.box(at.Add(xy(0.02, 0.02)), xy(0.96, 0.78), 0.06, wood)
			v.shape(shape{centre: at.Add(xy(0.5, 0.41)), half: xy(0.36, 0.27), outline: 0.03}, black.fade(0.25))
		}
	}
}

func (v *View) drawWall(x, y int) {
	const face = 0.58 // the height of a wall that looks south
	at := corner(x, y)
	open := func(x, y int) bool { return v.world.Grid.At(x, y) != script.Wall }
	edge := steel.mix(red, 0.5*v.world.Alarm*v.pulse(0.8))
	v.tile(at, xy(1, 1), roofColour, roofColour)
	v.trim(x, y, open, 0.06, edge)
	if !open(x, y+1) {
		return
	}
	v.tile(at.Add(xy(0, 1-face)), xy(1, face), wallColour, wallColour.mix(black, 0.35))
	v.tile(at.Add(xy(0, 1-face)), xy(1, 0.06), edge, edge)
	v.tile(at.Add(xy(0, 1)), xy(1, 0.45), black.fade(0.4), colour{})
	if n := scatter(x, y); x%3 == 0 && !open(x-1, y) && !open(x+1, y) { // a painting
		paint := artColours[n%len(artColours)]
		v.blot(at.Add(xy(0.5, 1)), 1.1, gold.light(0.06))
		v.box(at.Add(xy(0.16, 0.55)), xy(0.68, 0.37), 0.02, gold.mix(black, 0.35))
		v.tile(at.Add(xy(0.2, 0.59)), xy(0.6, 0.29), paint.mix(black, 0.2), paint.mix(black, 0.65))
		v.disc(at.Add(xy(0.33+0.1*float64(n%4), 0.71)), 0.06, white.fade(0.6))
	}
}

func (v *View) dropShadow(at vec) {
	v.shape(shape{centre: at.Add(xy(0.55, 0.68)), half: xy(0.52, 0.5), radius: 0.2, blur: 0.4}, black.fade(0.45))
}

func (v *View) drawPedestal(at vec, n int) {
	stone := rgb(0x39446e)
	if v.stage.Camera.View > farView {
		v.tile(at, xy(1, 1), stone, stone)
		return
	}
	v.dropShadow(at)
	v.box(at, xy(1, 1), 0.1, stone.mix(black, 0.4))
	v.box(at, xy(1, 0.8), 0.1, stone)
	if v.world.Crowd {
		return
	}
	top, k := at.Add(xy(0.5, 0.4)), artColours[n%len(artColours)]
	v.box(at.Add(xy(0.1, 0.08)), xy(0.8, 0.64), 0.06, night.fade(0.55))
	v.blot(top, 1.3, k.light(0.16))
	switch n / 7 % 3 {
	case 0:
		v.disc(top, 0.2, k)
		v.disc(top.Sub(xy(0.06, 0.06)), 0.07, white.fade(0.55))
	case 1:
		v.ring(top, 0.17, 0.08, k)
	case 2:
		v.shape(shape{centre: top, half: xy(0.17, 0.17), angle: math.Pi / 4, radius: 0.03}, k)
		v.shape(shape{centre: top, half: xy(0.07, 0.07), angle: math.Pi / 4}, white.fade(0.45))
	}
}

// drawPlants comes after the thief, so that the leaves cover her.
func (v *View) drawPlants() {
	for x, y := range v.tiles() {
		if v.world.Grid.At(x, y) != script.Plant {
			continue
		}
		centre, alpha := corner(x, y).Add(xy(0.5, 0.5)), 1.0
		if v.world.Thief.Hidden() && v.world.Thief.Pos.Dist(centre) < 0.75 {
			alpha = 0.6
		}
		v.blot(centre.Add(xy(0, 0.1)), 0.9, black.fade(0.4*alpha))
		for layer, green := range [...]colour{rgb(0x17553f), rgb(0x2a8a5a)} {
			for leaf := range 7 {
				angle := (float64(leaf)+0.5*float64(layer))*2*math.Pi/7 + float64(x) + 0.05*math.Sin(1.5*v.clock+float64(leaf))
				v.line(centre.Add(script.Polar(angle, 0.12)), centre.Add(script.Polar(angle, 0.46-0.14*float64(layer))), 0.19-0.04*float64(layer), green.fade(alpha))
			}
		}
	}
}
