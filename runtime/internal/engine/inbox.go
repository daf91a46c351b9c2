package engine

import (
	"sync"
	"sync/atomic"
)

// A post is a function to call, or else a waker to wake.
type post struct {
	f     func()
	waker Waker
}

// maxSparePosts bounds the buffer that a burst of posts leaves behind.
const maxSparePosts = 1 << 14

// An inbox takes posts from any goroutine.
type inbox struct {
	pending atomic.Bool // spares a Tick the lock

	mu      sync.Mutex // guards the next three
	posts   []post
	sleeper interrupter // what Run is blocked in
	closed  bool

	// Only the ticking goroutine touches these.
	taken []post // moved out of posts, and being handled
	head  int    // the next of them
}

type interrupter interface{ Interrupt() }

func (b *inbox) add(p post) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	b.posts = append(b.posts, p)
	b.pending.Store(true)
	b.wakeSleeper()
}

// wakeSleeper needs the lock.
func (b *inbox) wakeSleeper() {
	if b.sleeper != nil {
		b.sleeper.Interrupt()
		b.sleeper = nil
	}
}

// setSleeper names what the next post must interrupt. It reports false, and does
// nothing, if a post is waiting already.
func (b *inbox) setSleeper(sleeper interrupter) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pending.Load() {
		return false
	}
	b.sleeper = sleeper
	return true
}

func (b *inbox) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed, b.posts = true, nil
}

// Post has the next Tick call f. It is safe from any goroutine.
func (s *Scheduler) Post(f func()) {
	if f == nil {
		panic("coro: Post of a nil function")
	}
	s.CheckIdentity()
	s.inbox.add(post{f: f})
}

// takePosts handles the posts that have arrived. Those that they make wait for the next Tick.
func (s *Scheduler) takePosts() {
	b := &s.inbox
	b.mu.Lock()
	if len(b.taken) == 0 {
		b.taken, b.posts = b.posts, b.taken
	} else { // the last Tick was cut short
		b.taken, b.posts = append(b.taken, b.posts...), nil
	}
	b.pending.Store(false)
	b.mu.Unlock()

	defer func() {
		if len(b.taken) > 0 {
			b.pending.Store(true)
		}
	}()
	for b.head < len(b.taken) && !s.closed {
		p := b.taken[b.head]
		b.taken[b.head] = post{}
		b.head++
		if p.f == nil {
			p.waker.Wake()
		} else {
			s.callPosted(p.f)
			s.runPendingWork()
		}
	}
	b.taken, b.head = b.taken[:0], 0
	if cap(b.taken) > maxSparePosts || s.closed {
		b.taken = nil
	}
}

func (s *Scheduler) callPosted(f func()) {
	defer func() {
		if v := recover(); v != nil {
			s.addFailure(s.capture(v))
		}
	}()
	f()
}
