//go:build !linux || coronetstd

package coronet

import (
	"sync"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// exitGrace is how long a closing scheduler waits for the system to take what
// was written. The process may be about to end, and that data with it.
const exitGrace = time.Second

// A poller is the [coro.Source] of one scheduler's sockets. It passes on the
// news from their goroutines.
type poller struct {
	scheduler *coro.Scheduler
	ticks     uint32
	sockets   map[*socket]struct{}
	polled    []*direction
	flushes   sync.WaitGroup
	bell      doorbell
	bubble    *bubble // nil outside testing/synctest

	mu   sync.Mutex
	news []*direction
}

func openPoller(s *coro.Scheduler) (*poller, error) {
	return &poller{scheduler: s, sockets: map[*socket]struct{}{}, bell: newDoorbell(), bubble: currentBubble()}, nil
}

// notify has the next Poll wake d. It is safe from any goroutine.
func (p *poller) notify(d *direction) {
	p.mu.Lock()
	p.news = append(p.news, d)
	p.mu.Unlock()
	p.Interrupt()
}

func (p *poller) Poll() {
	p.ticks++
	p.mu.Lock()
	p.polled, p.news = p.news, p.polled[:0]
	p.mu.Unlock()
	for _, d := range p.polled {
		d.wake()
	}
	clear(p.polled)
}

func (p *poller) Wait(timeout time.Duration) {
	if p.bubble.idle() {
		for s := range p.sockets {
			s.inlet.halt()
		}
	}
	p.bell.wait(timeout)
}

func (p *poller) Interrupt() { p.bell.ring() }

func (p *poller) Close() {
	for s := range p.sockets {
		s.close()
	}
	flushed := make(chan struct{})
	go func() {
		p.flushes.Wait()
		close(flushed)
	}()
	select {
	case <-flushed:
	case <-time.After(exitGrace):
	}
}
