package engine

import (
	"slices"
	"sync"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A join is the frame of a combinator. Its first step starts the arms as children of the
// caller. An arm that wins or panics decides it, which cancels the other arms. When the
// last arm has ended the caller is woken, and the join's second step returns or panics.
//
// It is no task, since the losers must be cancelled before anything else runs.
type join struct {
	arms    []arm
	inline  [3]arm // where arms begins
	long    *[]arm // from longArms; it holds the short list meanwhile
	rule    rule
	started bool
	decided bool
	pending int // arms that have not ended

	winner      int   // or -1
	winnerFrame Frame // which holds its result
	failure     *unwind.Panic
	receipts    receipts
}

type arm struct {
	frame Frame    // until it starts
	id    slots.ID // from then on
}

// A rule says which return of an arm wins.
type rule uint8

const (
	noReturn    rule = iota // All
	firstReturn             // Race, Timeout
	firstError              // AllErr
)

// A pooled frame keeps a list of up to maxSpareArms arms. A longer list waits in
// longArms, which the collector empties. While there are checkpoints, which may know a
// list, each stays with its frame.
const maxSpareArms = 32

var longArms = sync.Pool{New: func() any { return new([]arm) }}

func (j *join) init(rule rule) {
	j.rule, j.winner = rule, -1
	if j.arms == nil {
		j.arms = j.inline[:0]
	}
}

// Add gives the combinator one more arm.
func (j *join) Add(t Claim) {
	if len(j.arms) == maxSpareArms && !pool.HasHolds() {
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
			s.relations.of(a.id.Slot).join = j
		}
		return joining
	}
	if p := j.failure; p != nil {
		j.failure = nil
		s.Rethrow(p)
	}
	if j.receipts.newest != nil {
		j.deliver(s)
	}
	return Done
}

// armReturned takes the frame of the arm in slot.
func (j *join) armReturned(s *Scheduler, slot uint32, f Frame) {
	if j.decided || j.rule == noReturn || j.rule == firstError && resultOf[error](f) == nil {
		f.Release(&s.co)
		return
	}
	// The arms were all live at once, so no two have had the same slot.
	j.winner, j.winnerFrame = slices.IndexFunc(j.arms, func(a arm) bool { return a.id.Slot == slot }), f
	j.decide(s)
}

// armPanicked takes the panic of an arm, and reports false if it has one already.
func (j *join) armPanicked(s *Scheduler, p *unwind.Panic) bool {
	if j.failure != nil {
		return false
	}
	j.failure = p
	j.decide(s)
	return true
}

func (j *join) decide(s *Scheduler) {
	if j.decided {
		return
	}
	j.decided = true
	for i, a := range j.arms {
		if i == j.winner || !s.slots.Alive(a.id) {
			continue
		}
		// Inside a cleanup a race aborts its losers, or a Timeout could not bound it.
		if r := s.requestCancel(a.id.Slot); r.flags&inCleanup != 0 && j.rule == firstReturn {
			if caller := s.record(s.relations.of(r.slot).parent); caller.flags&(ending|inCleanup) != 0 && caller.state != stopped {
				r.flags |= aborting
			}
		}
	}
}

func (j *join) armEnded(s *Scheduler, caller uint32) {
	j.pending--
	if j.pending == 0 && s.record(caller).state == joining {
		s.wake(caller)
	}
}

// reset releases what j holds and makes it fit for its pool.
func (j *join) reset(c *Co) {
	for _, a := range j.arms {
		if a.frame != nil {
			a.frame.Release(c)
		}
	}
	if j.winnerFrame != nil {
		j.winnerFrame.Release(c)
	}
	if j.failure != nil { // the caller was cancelled before it could take it
		c.s.addFailure(j.failure)
	}
	arms := j.arms
	clear(arms)
	if j.long != nil && !pool.HasHolds() {
		*j.long, arms = arms, *j.long
		longArms.Put(j.long)
	}
	*j = join{arms: arms[:0]}
}

func (j *join) unstarted() []Frame {
	var frames []Frame
	for _, a := range j.arms {
		frames = append(frames, a.frame)
	}
	return frames
}

func (j *join) asJoin() *join { return j }

// Trace adds nothing: the caller's entry names the combinator.
func (j *join) Trace(*trace.Trace) {}
