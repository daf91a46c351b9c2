package view

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/corogen/corogen/examples/heist/script"
)

const menuWidth, menuHeight, itemWidth, itemSpacing = 440, 300, 392, 48

// menuCorner is that of a menu that has slid in.
var menuCorner = xy((Width-menuWidth)/2, 190)

// itemCentre is measured from the menu's corner.
func itemCentre(item float64) vec { return xy(menuWidth/2, 114+itemSpacing*item) }

// MenuItem returns the index of the menu's line that is at a pixel.
func (v *View) MenuItem(pixel image.Point) (item int, ok bool) {
	for i := range script.MenuItems {
		if d := v.onHUD(pixel).Sub(menuCorner.Add(itemCentre(float64(i)))); math.Abs(d.X) < itemWidth/2 && math.Abs(d.Y) <= itemSpacing/2 {
			return i, true
		}
	}
	return 0, false
}

func (v *View) drawMenu() {
	m := v.Game.Menu
	if m.Shown == 0 {
		return
	}
	v.dim(0.55 * m.Shown)
	corner := menuCorner.Sub(xy(0, 40*(1-m.Shown)))
	v.panel(corner, xy(menuWidth, menuHeight), m.Shown)
	v.shape(shape{centre: corner.Add(itemCentre(m.Cursor)), half: xy(itemWidth/2, 20), radius: 8}, mint.fade(0.22*m.Shown))
	v.text("PAUSED", corner.Add(xy(menuWidth/2, 50)), style{v.bold, 34, text.AlignCenter}, mint.fade(m.Shown))
	for i, item := range script.MenuItems {
		v.text(item, corner.Add(itemCentre(float64(i))), style{v.regular, 20, text.AlignCenter}, white.fade(m.Shown))
	}
	const keys = "Up and Down, then Enter; or click. Esc resumes."
	v.text(keys, corner.Add(xy(menuWidth/2, menuHeight-30)), style{v.regular, 15, text.AlignCenter}, grey.fade(m.Shown))
}
