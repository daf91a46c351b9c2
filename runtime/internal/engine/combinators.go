package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// Race is the frame of Race and, with no result, of All.
type Race struct{ join }

// NewRace returns a Race with no arms yet.
func NewRace() *Race { return newRace(firstReturn) }

// NewAll returns an All with no arms yet.
func NewAll() *Race { return newRace(noReturn) }

func newRace(rule rule) *Race {
	f := pool.Get[Race]()
	f.init(rule)
	return f
}

func (f *Race) Result() int   { return f.winner }
func (f *Race) Release(c *Co) { f.reset(c); pool.Put(f) }

// AllErr is the frame of AllErr.
type AllErr struct{ join }

// NewAllErr returns an AllErr with no arms yet.
func NewAllErr() *AllErr {
	f := pool.Get[AllErr]()
	f.init(firstError)
	return f
}

func (f *AllErr) Result() error {
	if f.winnerFrame == nil {
		return nil
	}
	return resultOf[error](f.winnerFrame)
}

func (f *AllErr) Release(c *Co) { f.reset(c); pool.Put(f) }

// An Outcome has the layout of coro.TimeoutResult.
type Outcome[T any] = struct {
	R0 T
	R1 bool
}

// timeout is a race between a task and a Sleep. R is the type of its result.
type timeout[T any, R ~Outcome[T]] struct{ join }

// NewTimeout returns the task that runs t for at most d.
func NewTimeout[T any, R ~Outcome[T]](d time.Duration, t Task[T]) Task[R] {
	f := pool.Get[timeout[T, R]]()
	f.init(firstReturn)
	f.Add(t.claim)
	f.arms = append(f.arms, arm{frame: newSleep(d)}) // second, so that t wins a tie
	return NewTask[R](f)
}

func (f *timeout[T, R]) Result() R {
	if f.winner != 0 {
		return R{}
	}
	return R{resultOf[T](f.winnerFrame), true}
}

func (f *timeout[T, R]) Release(c *Co) { f.reset(c); pool.Put(f) }
