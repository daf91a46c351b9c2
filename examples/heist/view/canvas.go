package view

import (
	"bytes"
	"errors"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/corogen/corogen/examples/heist/script"
)

type vec = script.Vec

func xy(x, y float64) vec { return vec{X: x, Y: y} }

func vecOf(p image.Point) vec { return xy(float64(p.X), float64(p.Y)) }

// shapeShader draws a rounded box from its distance field, which gives discs,
// lines, outlines and glows too: smooth at any size, and all in one batch.
const shapeShader = `//kage:unit pixels
package main

// shape is the half width, the half height, the corner radius, and the blur or,
// if negative, the width of an outline.
func Fragment(_ vec4, at vec2, colour vec4, shape vec4) vec4 {
	q := abs(at) - shape.xy + shape.z
	d := length(max(q, 0)) + min(max(q.x, q.y), 0) - shape.z
	if shape.w < 0 {
		d = abs(d) + shape.w/2
	}
	return colour * smoothstep(0, 1, 0.5-d/max(shape.w, 1.4))
}
`

// A canvas batches shapes. Its arguments are in units, which look maps to pixels.
type canvas struct {
	screen *ebiten.Image
	origin vec
	scale  float64

	shader              *ebiten.Shader
	regular, bold, mono *text.GoTextFaceSource
	vertices            []ebiten.Vertex
	indices             []uint32
}

func newCanvas() (*canvas, error) {
	var c canvas
	var errs [4]error
	c.shader, errs[0] = ebiten.NewShader([]byte(shapeShader))
	c.regular, errs[1] = text.NewGoTextFaceSource(bytes.NewReader(goregular.TTF))
	c.bold, errs[2] = text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF))
	c.mono, errs[3] = text.NewGoTextFaceSource(bytes.NewReader(gomono.TTF))
	return &c, errors.Join(errs[:]...)
}

// look puts a place in the middle of the screen, and fits width units across it.
func (c *canvas) look(centre vec, width float64) {
	bounds := c.screen.Bounds()
	c.scale = float64(bounds.Dx()) / width
	c.origin = vecOf(bounds.Min.Add(bounds.Max)).Scale(0.5).Sub(centre.Scale(c.scale))
}

func (c *canvas) pixel(p vec) vec { return c.origin.Add(p.Scale(c.scale)) }

// A shape is a rounded box. All but its centre and half size may be left out.
type shape struct {
	centre, half  vec
	angle, radius float64
	blur, outline float64
}

func (c *canvas) shape(s shape, k colour) {
	centre, half, edge := c.pixel(s.centre), s.half.Scale(c.scale), (s.blur-s.outline)*c.scale
	margin := math.Abs(edge)/2 + 1
	along := script.Polar(s.angle, 1)
	first := uint32(len(c.vertices))
	for _, corner := range [...]vec{xy(-1, -1), xy(1, -1), xy(1, 1), xy(-1, 1)} {
		at := xy(corner.X*(half.X+margin), corner.Y*(half.Y+margin))
		v := k.vertex(centre.Add(xy(at.X*along.X-at.Y*along.Y, at.X*along.Y+at.Y*along.X)))
		v.SrcX, v.SrcY = float32(at.X), float32(at.Y)
		v.Custom0, v.Custom1, v.Custom2, v.Custom3 = float32(half.X), float32(half.Y), float32(s.radius*c.scale), float32(edge)
		c.vertices = append(c.vertices, v)
	}
	c.indices = append(c.indices, first, first+1, first+2, first, first+2, first+3)
}

func (c *canvas) box(corner, size vec, radius float64, k colour) {
	c.shape(shape{centre: corner.Add(size.Scale(0.5)), half: size.Scale(0.5), radius: min(radius, size.X/2, size.Y/2)}, k)
}

func (c *canvas) disc(centre vec, r float64, k colour) {
	c.shape(shape{centre: centre, half: xy(r, r), radius: r}, k)
}

func (c *canvas) ring(centre vec, r, width float64, k colour) {
	c.shape(shape{centre: centre, half: xy(r, r), radius: r, outline: width}, k)
}

// blot is a disc that fades to nothing at r.
func (c *canvas) blot(centre vec, r float64, k colour) {
	c.shape(shape{centre: centre, half: xy(r/2, r/2), radius: r / 2, blur: r}, k)
}

func (c *canvas) line(a, b vec, width float64, k colour) {
	c.shape(shape{centre: a.Lerp(b, 0.5), half: xy((a.Dist(b)+width)/2, width/2), angle: b.Sub(a).Angle(), radius: width / 2}, k)
}

// arc draws a share of a circle, clockwise from the top.
func (c *canvas) arc(centre vec, r, width, share float64, k colour) {
	const piece = 1.0 / 32
	at := func(t float64) vec { return centre.Add(script.Polar(2*math.Pi*(t-0.25), r)) }
	for t := 0.0; t < share; t += piece {
		c.line(at(t), at(min(t+piece, share)), width, k)
	}
}

// wedge is a triangle with hard edges and a colour for each corner.
func (c *canvas) wedge(tip, a, b vec, atTip, atA, atB colour) {
	first := uint32(len(c.vertices))
	c.vertices = append(c.vertices, atTip.vertex(c.pixel(tip)), atA.vertex(c.pixel(a)), atB.vertex(c.pixel(b)))
	c.indices = append(c.indices, first, first+1, first+2)
}

// tile is a rectangle with hard edges, so that it meets the next without a seam.
func (c *canvas) tile(corner, size vec, top, bottom colour) {
	opposite := corner.Add(size)
	c.wedge(corner, xy(opposite.X, corner.Y), opposite, top, top, bottom)
	c.wedge(corner, xy(corner.X, opposite.Y), opposite, top, bottom, bottom)
}

func (c *canvas) flush() {
	c.screen.DrawTrianglesShader32(c.vertices, c.indices, c.shader, nil)
	c.vertices, c.indices = c.vertices[:0], c.indices[:0]
}

// A style is a way to set text.
type style struct {
	font  *text.GoTextFaceSource
	size  float64
	align text.Align
}

// text draws a line over all that came before, centred on at's height, and returns its width.
func (c *canvas) text(s string, at vec, st style, k colour) float64 {
	c.flush()
	face := &text.GoTextFace{Source: st.font, Size: math.Round(st.size * c.scale)}
	var op text.DrawOptions
	op.PrimaryAlign, op.SecondaryAlign = st.align, text.AlignCenter
	at = c.pixel(at)
	op.GeoM.Translate(math.Round(at.X), math.Round(at.Y))
	op.ColorScale.Scale(k.r, k.g, k.b, k.a)
	text.Draw(c.screen, s, face, &op)
	return text.AdvanceAt(s, len(s), face) / c.scale
}
