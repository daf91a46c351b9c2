package report

import (
	"bytes"
	"fmt"
	"html"
	"math"

	"github.com/corogen/corogen/bench/internal/scene"
)

// The chart's layout, in pixels.
const (
	chartWidth = 860
	plotLeft   = 250
	plotRight  = chartWidth - 30
	plotTop    = 84
	rowHeight  = 28
)

// The axis spans these powers of ten.
const minPower, maxPower = -1, 3

// Each peer has a shape as well as a colour.
var markers = map[scene.Peer]struct{ colour, path string }{
	scene.Release:    {"#009e73", "m0 6l6.5 -11h-13z"},
	scene.Switch:     {"#555555", "m-5 -5h10v10h-10z"},
	scene.CPP:        {"#0072b2", "m0 -6.5l6.5 6.5l-6.5 6.5l-6.5 -6.5z"},
	scene.Pull:       {"#e69f00", "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0 -11 0z"},
	scene.Goroutines: {"#cc4a3c", "m0 -6l6.5 11h-13z"},
}

type canvas struct{ bytes.Buffer }

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(text))
}

func (c *canvas) line(x1, y1, x2, y2 float64, attributes string) {
	fmt.Fprintf(c, "<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>\n", x1, y1, x2, y2, attributes)
}

func (c *canvas) mark(x, y float64, peer scene.Peer) {
	m := markers[peer]
	fmt.Fprintf(c, "<path d=\"M%.1f %.1f%s\" fill=\"%s\" stroke=\"white\"/>\n", x, y, m.path, m.colour)
}

func abscissa(power float64) float64 {
	return plotLeft + (power-minPower)/(maxPower-minPower)*(plotRight-plotLeft)
}

// Chart draws each peer's figures over corogen's, as SVG. It leaves out a row
// that does not fit the axis.
func Chart(rows []Row) []byte {
	var plot canvas
	bottom := float64(plotTop)
	for _, r := range rows {
		if !fits(r) {
			continue
		}
		y := bottom + rowHeight/2
		bottom += rowHeight
		plot.line(plotLeft, y, plotRight, y, `stroke="#eee"`)
		plot.text(plotLeft-14, y+4, `text-anchor="end"`, r.Name)
		for _, peer := range scene.Peers[1:] {
			if ratio := r.Ratio(peer, scene.Corogen); !math.IsNaN(ratio) {
				plot.mark(abscissa(math.Log10(ratio)), y, peer)
			}
		}
	}

	var c canvas
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" font-family="sans-serif" font-size="13" fill="#222">`+"\n", chartWidth, bottom+54)
	c.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	c.text(20, 28, `font-size="16" font-weight="bold"`, "What the same work costs, as a multiple of corogen's time or memory")
	for i, peer := range scene.Peers[1:] {
		x := plotLeft + 6 + 115*float64(i)
		c.mark(x, 54, peer)
		c.text(x+12, 58, "", string(peer))
	}
	for power := float64(minPower); power <= maxPower; power++ {
		x, stroke, label := abscissa(power), `stroke="#ccc"`, fmt.Sprint(math.Pow(10, power), "×")
		if power == 0 {
			stroke, label = `stroke="#009e73" stroke-width="2.5"`, "corogen"
		}
		c.line(x, plotTop-6, x, bottom+4, stroke)
		c.text(x, bottom+20, `text-anchor="middle"`, label)
	}
	c.text(abscissa(0)-10, bottom+42, `text-anchor="end" fill="#666"`, "← cheaper than corogen")
	c.text(abscissa(0)+10, bottom+42, `fill="#666"`, "dearer than corogen →")
	c.Write(plot.Bytes())
	c.WriteString("</svg>\n")
	return c.Bytes()
}

func fits(r Row) bool {
	for peer := range r.Figures {
		if power := math.Log10(r.Ratio(peer, scene.Corogen)); !(minPower <= power && power <= maxPower) {
			return false
		}
	}
	return true
}
