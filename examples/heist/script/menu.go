package script

import "github.com/corogen/corogen/runtime/coro"

// MenuItems are the lines of the pause menu.
var MenuItems = [...]string{resumeItem: "Resume", heistItem: "Start the heist again", crowdItem: "Crowd mode: 10,000 guards"}

const (
	resumeItem = iota
	heistItem
	crowdItem
)

// A Menu is the pause menu.
type Menu struct {
	Shown  float64 // from 0 to 1
	Cursor float64 // an index of MenuItems, or on its way between two
}

// serveMenu belongs to no group, so it goes on while the world stands still.
//
//coro:task
func (g *Game) serveMenu(co *coro.Co) {
	var slide coro.Handle
	for {
		g.controls.press(co, Pause)
		g.level.Pause()
		slide.Cancel()
		slide = co.Spawn(tweenTask(&g.Menu.Shown, 1, 200*ms))

		switch g.choose(co) {
		case heistItem:
			g.startHeist(false)
		case crowdItem:
			g.startCrowd()
		}

		g.level.Resume()
		slide.Cancel()
		slide = co.Spawn(tweenTask(&g.Menu.Shown, 0, 150*ms))
	}
}

// choose returns the item that the player picks.
//
//coro:task
func (g *Game) choose(co *coro.Co) int {
	var glide coro.Handle
	defer func() { glide.Cancel() }()
	item := resumeItem
	g.Menu.Cursor = resumeItem
	for {
		pressed := g.controls.press(co, Up|Down|Confirm|Pause|anyItem)
		for i := range MenuItems {
			if g.controls.holds(PointAt(i)) {
				item = i
			}
		}
		switch pressed &^ anyItem {
		case Up:
			item = max(item-1, 0)
		case Down:
			item = min(item+1, len(MenuItems)-1)
		case Confirm:
			return item
		case Pause:
			return resumeItem
		}
		glide.Cancel()
		glide = co.Spawn(tweenTask(&g.Menu.Cursor, float64(item), 100*ms))
	}
}
