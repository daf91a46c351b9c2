// Duel is a fighting game in the terminal, with rollback netplay over UDP. Package fight has
// the game, package netplay the rollback, and this one the sockets and the screen.
//
// Without flags, two bots fight over a bad loopback network, and a spectator joins late.
// With -play you are the left one. To meet another process:
//
//	duel -play -side left  -listen 127.0.0.1:7001 -peer 127.0.0.1:7002
//	duel -play -side right -listen 127.0.0.1:7002 -peer 127.0.0.1:7001
//	duel -side spectator -peer 127.0.0.1:7001
//
// Datagrams are not authenticated, so keep it to a network that you trust.
package main

//go:generate go run ../../cmd/corogen -strict

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/corogen/corogen/examples/duel/fight"
	"github.com/corogen/corogen/examples/duel/netplay"
	"github.com/corogen/corogen/runtime/coro"
)

var sides = []string{"left", "right"}

var (
	play   = flag.Bool("play", false, "take a bot's place: "+keyHelp)
	length = flag.Duration("for", 0, "stop after this long")
	side   = flag.String("side", "left", "with -peer: left, right or spectator")
	own    = flag.String("listen", "127.0.0.1:0", "with -peer: this end's `host:port`")
	peer   = flag.String("peer", "", "the `host:port` of another process")
	delay  = flag.Duration("delay", 60*time.Millisecond, "hold back each datagram this long")
	jitter = flag.Duration("jitter", 40*time.Millisecond, "and up to this much longer")
	loss   = flag.Float64("loss", 0.1, "the `share` of datagrams to drop")
)

func main() {
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "duel:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, quit := signal.NotifyContext(context.Background(), os.Interrupt)
	defer quit()
	if *length > 0 {
		time.AfterFunc(*length, quit)
	}

	var first controls = newBot(uint64(time.Now().UnixNano()))
	if *play && *side != "spectator" {
		old, err := term.MakeRaw(int(os.Stdin.Fd()))
		if err != nil {
			return fmt.Errorf("-play needs a terminal: %w", err)
		}
		defer term.Restore(int(os.Stdin.Fd()), old)
		k := &keyboard{pressed: make(chan fight.Input)}
		go func() { k.read(os.Stdin); quit() }()
		first = k
	}

	a := &arena{weather: weather{*delay, *jitter, *loss}}
	defer a.close()
	var duel coro.TaskOf[error]
	switch {
	case *peer == "":
		a.seat(0, first)
		a.seat(1, newBot(2))
		a.spectator, duel = new(netplay.Spectator), a.localTask()
	case *side == "spectator":
		a.spectator, duel = new(netplay.Spectator), a.remoteTask(*own, *peer)
	case slices.Contains(sides, *side):
		a.seat(slices.Index(sides, *side), first)
		duel = a.remoteTask(*own, *peer)
	default:
		return errors.New("-side is left, right or spectator")
	}

	var err error
	coro.Run(coro.RaceTask(duel.Into(&err), a.showTask(ctx)))
	return err
}

// show draws on a terminal, or else prints a report each second, until ctx is done.
//
//coro:task
func (a *arena) show(co *coro.Co, ctx context.Context) {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		for ctx.Err() == nil {
			co.Sleep(time.Second)
			fmt.Println(strings.Join(a.lines(false), "\n"))
		}
		return
	}
	const home, endLine, clearRest = "\x1b[H", "\x1b[K\r\n", "\x1b[J"
	help := "Ctrl-C quits"
	if *play {
		help = keyHelp
	}
	for ; ctx.Err() == nil; co.Sleep(2 * fight.Step) {
		fmt.Print(home, strings.Join(append(a.lines(true), help), endLine), endLine, clearRest)
	}
}
