package main

import (
	"encoding/json"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/corogen/corogen/examples/duel/netplay"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

// A message is a datagram. It has one of its fields.
type message struct {
	Update  *netplay.Update  `json:",omitempty"`
	Request *netplay.Request `json:",omitempty"`
	Feed    *netplay.Feed    `json:",omitempty"`
}

// weather is what a link does to each datagram that it sends.
type weather struct {
	delay, jitter time.Duration
	loss          float64
}

// A link is a UDP socket with bad weather.
type link struct {
	conn    *coronet.UDPConn
	weather weather
	random  *rand.Rand
	buffer  [1 << 16]byte
}

//coro:task
func listen(co *coro.Co, address string, w weather) (*link, error) {
	conn, err := coronet.ListenUDP(co, "udp", address)
	if err != nil {
		return nil, err
	}
	return &link{conn: conn, weather: w, random: rand.New(rand.NewPCG(1, 2))}, nil
}

// send is for Spawn: each datagram has its own delay, so one may overtake another.
//
//coro:task
func (l *link) send(co *coro.Co, m message, to netip.AddrPort) {
	if l.random.Float64() < l.weather.loss {
		return
	}
	co.Sleep(l.weather.delay + time.Duration(l.random.Float64()*float64(l.weather.jitter)))
	data, _ := json.Marshal(m)   // numbers and bytes always encode
	l.conn.WriteTo(co, data, to) // an error is one more lost datagram
}

// receive waits for a message, and passes over datagrams that are none.
//
//coro:task
func (l *link) receive(co *coro.Co) (message, netip.AddrPort, error) {
	for {
		n, from, err := l.conn.ReadFrom(co, l.buffer[:])
		var m message
		if err != nil || json.Unmarshal(l.buffer[:n], &m) == nil {
			return m, from, err
		}
	}
}
