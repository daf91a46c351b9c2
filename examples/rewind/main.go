// Rewind lights a fuse, lets it go off, and goes back to stamp it out.
package main

//go:generate go tool corogen -strict
//coro:state

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

type Game struct {
	Scheduler *coro.Scheduler
	Fuse      coro.Handle
	Screen    io.Writer `coro:"-"`
}

//coro:task
func (g *Game) Burn(co *coro.Co) {
	for left := 3; left > 0; left-- {
		g.show(fmt.Sprint(left))
		co.Sleep(time.Second)
	}
	g.show("boom")
}

func (g *Game) show(text string) {
	if g.Screen != nil {
		fmt.Fprintln(g.Screen, text)
	}
}

func NewGame() *Game {
	g := &Game{Scheduler: coro.NewScheduler()}
	g.Fuse = g.Scheduler.Start(g.BurnTask())
	return g
}

func main() {
	if err := play(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func play(screen io.Writer) error {
	g := NewGame()
	g.Screen = screen
	defer g.Scheduler.Close()
	if err := playAndRewind(g); err != nil {
		return err
	}
	g.Scheduler.Tick(time.Second) // 1
	g.Fuse.Cancel()
	g.Scheduler.Tick(time.Second)
	return nil
}

func playAndRewind(g *Game) error {
	history := corostate.NewHistory(g, 8) // keeps the latest 8 checkpoints
	defer history.Close()
	for tick := range 4 {
		if err := history.Save(tick); err != nil {
			return err
		}
		g.Scheduler.Tick(time.Second) // 3, 2, 1, boom
	}
	return history.Restore(2) // Burn is asleep again, and left is 2
}
