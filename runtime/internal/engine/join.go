package engine

import (
	"sync"
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// A rule says which return of an arm cancels the others.
type rule uint8

const (
	noReturn    rule = iota // All
	firstReturn             // Race, Timeout
	firstError              // AllErr
)

// A pooled frame keeps a list of up to maxSpareArms arms. A longer list waits in
// longArms, which the collector empties.
const maxSpareArms = 32

var longArms = sync.Pool{New: func() any { return new([]arm) }}

// A join is the frame of a combinator: it starts its arms as children and
// waits until all have ended. It is written by hand because losers must be
// cancelled before anything else runs.
type join struct {
	arms     []arm
	inline   [3]arm
	long     *[]arm // from longArms; it holds the short list meanwhile
	pending  int
	winner   int
	first    Frame // the winner's frame, which holds its result
	failure  *Unwinding
	receipts receipts
	rule     rule
	started  bool
	decided  bool
}

type arm struct {
	frame Frame // until it starts
	id    id
}

func (j *join) init(rule rule) {
	j.rule, j.winner = rule, -1
	if j.arms == nil {
		j.arms = j.inline[:0]
	}
}

// Add gives the combinator one more arm.
func (j *join) Add(t Claim) {
	if len(j.arms) == maxSpareArms {
		j.long = longArms.Get().(*[]arm)
		j.arms, *j.long = append((*j.long)[:0], j.arms...), j.arms
		clear(*j.long)
	}
	j.arms = append(j.arms, arm{frame: t.take()})
}

func (j *join) Resume(c *Co) Status {
	s := c.s
	if !j.started && len(j.arms) > 0 {
		j.started, j.pending = true, len(j.arms)
		for i := range j.arms {
			a := &j.arms[i]
			a.id, a.frame = s.startChild(c.slot, a.frame), nil
			k := s.kin(a.id.slot)
			k.join, k.arm = j, uint32(i)
		}
		return joining
	}
	if u := j.failure; u != nil {
		j.failure = nil
		s.Rethrow(u)
	}
	if j.receipts.newest != nil {
		j.deliver(s)
	}
	return Done
}

// returned takes the frame of an arm that has returned.
func (j *join) returned(s *Scheduler, index uint32, f Frame) {
	if j.decided || j.rule == noReturn || j.rule == firstError && resultOf[error](f) == nil {
		f.Release(&s.co)
		return
	}
	j.winner, j.first = int(index), f
	j.decide(s)
}

// fail takes the panic of an arm, unless it has one already.
func (j *join) fail(s *Scheduler, u *Unwinding) bool {
	if j.failure != nil {
		return false
	}
	j.failure = u
	j.decide(s)
	return true
}

func (j *join) decide(s *Scheduler) {
	if j.decided {
		return
	}
	j.decided = true
	for i, a := range j.arms {
		if i != j.winner && s.alive(a.id) {
			s.doom(a.id.slot)
		}
	}
}

func (j *join) armEnded(s *Scheduler, owner uint32) {
	if j.pending--; j.pending == 0 && s.record(owner).state == joining {
		s.wake(owner)
	}
}

// reset releases what j holds and makes it fit for its pool.
func (j *join) reset(c *Co) {
	for _, a := range j.arms {
		if a.frame != nil {
			a.frame.Release(c)
		}
	}
	if j.first != nil {
		j.first.Release(c)
	}
	if j.failure != nil { // the caller was cancelled before it could take it
		c.s.report(j.failure)
	}
	arms := j.arms
	clear(arms)
	if j.long != nil {
		*j.long, arms = arms, *j.long
		longArms.Put(j.long)
	}
	*j = join{arms: arms[:0]}
}

func (j *join) inner() []Frame {
	var frames []Frame
	for _, a := range j.arms {
		frames = append(frames, a.frame)
	}
	return frames
}

// Trace adds nothing: the caller's entry names the combinator.
func (j *join) Trace(*Trace) {}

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
	if f.first == nil {
		return nil
	}
	return resultOf[error](f.first)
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
	f.arms = append(f.arms, arm{frame: newSleep(d)})
	return NewTask[R](f)
}

func (f *timeout[T, R]) Result() R {
	if f.winner != 0 {
		return R{}
	}
	return R{resultOf[T](f.first), true}
}

func (f *timeout[T, R]) Release(c *Co) { f.reset(c); pool.Put(f) }
