// Heist is a small stealth game on Ebitengine. Its behaviour is in package script,
// its looks in package view, and its rewind and saves in package session.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/examples/heist/session"
	"github.com/corogen/corogen/examples/heist/view"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

var (
	crowd  = flag.Bool("crowd", false, "start in the crowd mode")
	record = flag.String("record", "", "on quitting, write all input to `file`")
	replay = flag.String("replay", "", "play the input in `file`, then hand over")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(); err != nil {
		log.Fatal("heist: ", err)
	}
}

func run() error {
	a := new(app)
	store, err := a.host.open()
	if err != nil {
		return err
	}
	recordings := *record != "" || *replay != ""
	game, reloaded := corostate.Reloaded[script.Game]()
	if !reloaded || recordings { // a recording begins with the game
		game = script.NewGame(coro.NewScheduler(), script.Options{Crowd: *crowd, InlinePaths: recordings})
	}
	a.session = session.New(game, store)
	defer a.session.Close()

	if a.view, err = view.New(game); err != nil {
		return err
	}
	if *replay != "" {
		if a.replay, err = readRecording(*replay); err != nil {
			return err
		}
	}
	if *record != "" {
		a.recorded = new(script.Recording)
	}

	ebiten.SetWindowTitle("Heist")
	ebiten.SetWindowSize(view.Width, view.Height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err := ebiten.RunGame(a); err != nil || a.recorded == nil {
		return err
	}
	return os.WriteFile(*record, []byte((*a.recorded)[:a.session.Tick].String()), 0o666)
}

func readRecording(path string) (script.Recording, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := script.ReadRecording(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}
