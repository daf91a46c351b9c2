package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/runtime/coro"
)

// overlayWidth is what the overlay takes of the screen, with its margins.
const overlayWidth = 364

// An Overlay shows the scheduler at work.
type Overlay struct {
	Stats coro.Stats
	Ticks [120]time.Duration // what the latest ones took, oldest first
	Guard *script.Guard      // the selected one
	Mind  coro.Info          // his coroutine
}

// drawSelection marks a guard and the path that he is on.
func (v *View) drawSelection(g *script.Guard) {
	width := v.stage.Camera.View / 600
	v.ring(g.Pos, 0.45+3*width, width, ice.fade(0.9))
	from := g.Pos
	for _, to := range g.Path {
		v.line(from, to, width, ice.fade(0.4))
		v.disc(to, 2*width, ice)
		from = to
	}
}

func (v *View) drawOverlay(o *Overlay) {
	const width, lineHeight = overlayWidth - 24, 17
	lines := describe(o.Mind, 0)
	corner := xy(Width-width-12, 14)
	v.panel(corner, xy(width, 126+lineHeight*float64(len(lines))), 1)

	var total time.Duration
	longest := max(slices.Max(o.Ticks[:]), 1)
	for i, d := range o.Ticks {
		total += d
		height := 1 + 24*float64(d)/float64(longest)
		v.box(corner.Add(xy(16+float64(i)*(width-32)/float64(len(o.Ticks)), 88-height)), xy(1.8, height), 0, ice.fade(0.6))
	}
	mean := total / time.Duration(len(o.Ticks))
	for i, figure := range [...][2]string{
		{fmt.Sprint(o.Stats.Live), "coroutines"},
		{fmt.Sprint(o.Stats.Resumed), "resumed"},
		{brief(mean), "per Tick"},
	} {
		at := corner.Add(xy(16+106*float64(i), 24))
		v.text(figure[0], at, style{v.bold, 20, text.AlignStart}, white)
		v.text(figure[1], at.Add(xy(0, 21)), style{v.regular, 13, text.AlignStart}, grey)
	}

	v.text("The ringed guard; right-click or G for another", corner.Add(xy(16, 105)), style{v.regular, 13, text.AlignStart}, ice)
	for i, l := range lines {
		y := 125 + lineHeight*float64(i)
		v.text(l.text, corner.Add(xy(16+14*float64(l.depth), y)), style{v.mono, 12, text.AlignStart}, white)
		v.text(l.note, corner.Add(xy(width-16, y)), style{v.mono, 12, text.AlignEnd}, l.colour)
	}
}

type treeLine struct {
	depth      int
	text, note string
	colour     colour
}

// describe lists a coroutine's calls from the outside in, then its children.
// Each call has its place in the source, but for the last: it has what it waits for.
func describe(info coro.Info, depth int) (lines []treeLine) {
	for i, call := range slices.Backward(info.Calls) {
		l := treeLine{depth, "  " + call.Task, fmt.Sprintf("%s:%d", call.File, call.Line), grey}
		if len(lines) == 0 {
			l.text = "• " + call.Task
		}
		if i == 0 {
			l.note, l.colour = state(info), gold
		}
		lines = append(lines, l)
	}
	for _, child := range info.Children {
		lines = append(lines, describe(child, depth+1)...)
	}
	return lines
}

func state(info coro.Info) string {
	switch {
	case info.Paused:
		return "paused"
	case info.State == coro.Sleeping:
		return fmt.Sprintf("sleeping %.1f s", info.Left.Seconds())
	}
	return info.State.String()
}

func brief(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%.1f µs", d.Seconds()*1e6)
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1e3)
}
