package script

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

const (
	crowdSize = 10_000

	// The plaza is a lattice of lots. Most have pedestals in the middle.
	lotSize            = 6
	lotsWide, lotsHigh = 48, 27
)

func (g *Game) startCrowd() {
	random := rand.New(rand.NewPCG(1, 2))
	w := g.reset(plaza(random))
	w.Crowd, w.inlinePaths = true, g.options.InlinePaths
	w.Thief.Pos = cell{lotsWide / 2 * lotSize, lotsHigh / 2 * lotSize}.centre()
	for i := range crowdSize {
		route := lotRoute(i%(lotsWide*lotsHigh), random)
		guard := w.hire(route, 2.2)
		guard.Pos = route[3].Lerp(route[0], random.Float64())
	}
	g.Stage.Camera = w.frame(w.Thief.Pos, playView)
	g.aim("Nobody can hold you here. Start a riot")
	g.thiefGroup.Start(w.Thief.obeyTask())
	g.worldGroup.Start(g.zoomTask())
	g.radio("Ten thousand, each with a mind of his own. Your coins are firecrackers; Z zooms.")
}

func plaza(random *rand.Rand) *Grid {
	grid := &Grid{Width: lotsWide * lotSize, Height: lotsHigh * lotSize}
	grid.tiles = bytes.Repeat([]byte{Floor}, grid.Width*grid.Height)
	for y := 2; y < grid.Height; y += lotSize {
		for x := 2; x < grid.Width; x += lotSize {
			for _, c := range []cell{{x, y}, {x + 1, y}, {x, y + 1}, {x + 1, y + 1}}[:random.IntN(5)] {
				grid.tiles[c.y*grid.Width+c.x] = Pedestal
			}
		}
	}
	return grid
}

// lotRoute returns a way round a lot, from any corner and in either direction.
func lotRoute(lot int, random *rand.Rand) []Vec {
	origin := Vec{float64(lot % lotsWide * lotSize), float64(lot / lotsWide * lotSize)}
	inset := func() float64 { return 0.4 + 1.2*random.Float64() }
	left, top, right, bottom := inset(), inset(), lotSize-inset(), lotSize-inset()
	route := []Vec{origin.Add(Vec{left, top}), origin.Add(Vec{right, top}), origin.Add(Vec{right, bottom}), origin.Add(Vec{left, bottom})}
	if random.IntN(2) == 0 {
		slices.Reverse(route)
	}
	first := random.IntN(len(route))
	return slices.Concat(route[first:], route[:first])
}

// zoom steps through the views of the crowd. A press cuts the last move short.
//
//coro:task
func (g *Game) zoom(co *coro.Co) {
	for {
		for _, view := range [...]float64{80, lotsWide*lotSize + 6, playView} {
			move := co.Spawn(g.zoomToTask(view))
			g.controls.press(co, Zoom)
			move.Cancel()
		}
	}
}

//coro:task
func (g *Game) zoomTo(co *coro.Co, view float64) {
	g.Stage.pan(co, g.World.frame(g.World.Thief.Pos, view), time.Second)
	g.Stage.directed = false
}
