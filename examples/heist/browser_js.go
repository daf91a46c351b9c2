package main

import (
	"syscall/js"

	"github.com/corogen/corogen/examples/heist/session"
)

// A host is the platform's side of the game. In a browser it shows the game's state to the page.
type host struct {
	data js.Value
}

func (h *host) open() (session.Store, error) {
	h.data = js.Global().Get("document").Get("body").Get("dataset")
	return session.LocalStorage("corogen-heist"), nil
}

// update sets the body's data attributes, since nothing else can read a canvas. The browser test relies on them.
func (h *host) update(a *app) {
	game := a.session.Game
	h.data.Set("clock", game.World.Clock.Seconds())
	h.data.Set("letterbox", game.Stage.Letterbox)
	h.data.Set("thief", game.World.Thief.Pos.X)
	h.data.Set("paused", game.Paused())
	h.data.Set("notice", a.notice)
}
