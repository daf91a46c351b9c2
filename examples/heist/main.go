// Heist is a small stealth game on Ebitengine. Its behaviour is in package script,
// and its looks in package view.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/examples/heist/view"
	"github.com/corogen/corogen/runtime/coro"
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

func run() (err error) {
	s := coro.NewScheduler()
	defer s.Close()
	game := script.NewGame(s, script.Options{Crowd: *crowd, InlinePaths: *record != "" || *replay != ""})

	a := &app{scheduler: s, game: game}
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
	return os.WriteFile(*record, []byte(a.recorded.String()), 0o666)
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
