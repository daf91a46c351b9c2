package main

import (
	"time"

	"github.com/corogen/corogen/examples/duel/netplay"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

// lateness is how long into a local duel its spectator joins.
const lateness = 3 * time.Second

// An arena has the copies of the match that this process shows.
type arena struct {
	weather   weather
	players   []*player
	spectator *netplay.Spectator // or nil
}

// seat adds a player on one side.
func (a *arena) seat(side int, c controls) {
	a.players = append(a.players, &player{netplay.NewPeer(side), c})
}

func (a *arena) close() {
	for _, p := range a.players {
		p.Close()
	}
	if a.spectator != nil {
		a.spectator.Close()
	}
}

// local runs two players and a late spectator, each on its own loopback socket.
//
//coro:task
func (a *arena) local(co *coro.Co) error {
	var links [3]*link
	for i := range links {
		l, err := listen(co, "127.0.0.1:0", a.weather)
		if err != nil {
			return err
		}
		defer l.conn.Close()
		links[i] = l
	}
	left, right := links[0].conn.LocalAddr(), links[1].conn.LocalAddr()
	return coro.AllErr(co,
		a.players[0].playTask(links[0], right),
		a.players[1].playTask(links[1], left),
		coro.FuncOf(func(co *coro.Co) error {
			co.Sleep(lateness)
			return watch(co, a.spectator, links[2], left)
		}))
}

// remote runs one player, or the spectator, with the other end in another process.
//
//coro:task
func (a *arena) remote(co *coro.Co, own, other string) error {
	to, err := coronet.ResolveUDP(co, "udp", other)
	if err != nil {
		return err
	}
	l, err := listen(co, own, a.weather)
	if err != nil {
		return err
	}
	defer l.conn.Close()
	if a.spectator != nil {
		return watch(co, a.spectator, l, to)
	}
	return a.players[0].play(co, l, to)
}
