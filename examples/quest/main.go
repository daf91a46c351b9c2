// Quest plays one second of a story each time it is run, and saves in the middle of the script.
package main

//go:generate go tool corogen -strict
//coro:state

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

type Game struct {
	Scheduler *coro.Scheduler
	Gold      int
	Screen    io.Writer `coro:"-"`
}

//coro:task
func (g *Game) Quest(co *coro.Co, reward int) {
	for _, place := range []string{"the gate", "the forest"} {
		fmt.Fprintln(g.Screen, "You reach", place)
		//coro:resume travel
		co.Sleep(time.Second)
	}
	g.Gold += reward
	fmt.Fprintln(g.Screen, "You have", g.Gold, "gold")
}

func save(g *Game, path string) error {
	data, err := corostate.Marshal(g)
	if err != nil {
		return err
	}
	// A failed write must not destroy the last good save.
	if err := os.WriteFile(path+".new", data, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func load(path string) (*Game, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	g, report, err := corostate.Unmarshal[Game](data)
	for _, field := range report.Dropped {
		log.Println("this version has no", field)
	}
	return g, err
}

func play(path string, screen io.Writer) error {
	g, err := load(path)
	if errors.Is(err, fs.ErrNotExist) {
		g = &Game{Scheduler: coro.NewScheduler()}
		g.Scheduler.Start(g.QuestTask(10))
	} else if err != nil {
		return err
	}
	g.Screen = screen
	g.Scheduler.Tick(time.Second)
	return save(g, path)
}

func main() {
	if err := play("quest.save", os.Stdout); err != nil {
		log.Fatal(err)
	}
}
