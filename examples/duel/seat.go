package main

import (
	"net/netip"

	"github.com/corogen/corogen/examples/duel/fight"
	"github.com/corogen/corogen/examples/duel/netplay"
	"github.com/corogen/corogen/runtime/coro"
)

// The tasks of this package run on a scheduler of their own. They hold sockets, and are never rolled back.

// A player joins a peer to its controls and its link.
type player struct {
	*netplay.Peer
	controls controls
}

// play goes on until it fails or is cancelled.
//
//coro:task
func (p *player) play(co *coro.Co, l *link, other netip.AddrPort) error {
	return coro.AllErr(co, p.advanceTask(l, other), p.listenTask(l, other))
}

//coro:task
func (p *player) advance(co *coro.Co, l *link, other netip.AddrPort) error {
	for due := co.Now(); ; co.Sleep(due - co.Now()) {
		due += fight.Step
		if err := p.Advance(p.controls.input(&p.Match.Fighters[p.Side])); err != nil {
			return err
		}
		co.Spawn(l.sendTask(message{Update: new(p.Update())}, other))
	}
}

//coro:task
func (p *player) listen(co *coro.Co, l *link, other netip.AddrPort) error {
	for {
		m, from, err := l.receive(co)
		switch {
		case m.Update != nil && samePlace(from, other):
			err = p.Receive(*m.Update)
		case m.Request != nil:
			var feed netplay.Feed
			feed, err = p.Answer(*m.Request)
			co.Spawn(l.sendTask(message{Feed: &feed}, from))
		}
		if err != nil {
			return err
		}
	}
}

// watch has s follow the peer at an address, until it fails or is cancelled.
//
//coro:task
func watch(co *coro.Co, s *netplay.Spectator, l *link, peer netip.AddrPort) error {
	asking := co.Spawn(askTask(s, l, peer))
	defer asking.Cancel()
	for {
		m, from, err := l.receive(co)
		if m.Feed != nil && samePlace(from, peer) {
			err = s.Receive(*m.Feed)
		}
		if err != nil {
			return err
		}
	}
}

//coro:task
func ask(co *coro.Co, s *netplay.Spectator, l *link, peer netip.AddrPort) {
	for ; ; co.Sleep(fight.Step) {
		co.Spawn(l.sendTask(message{Request: new(s.Request())}, peer))
	}
}

// samePlace allows for a socket that gives IPv4 addresses in their IPv6 form.
func samePlace(a, b netip.AddrPort) bool {
	return a.Addr().Unmap() == b.Addr().Unmap() && a.Port() == b.Port()
}
