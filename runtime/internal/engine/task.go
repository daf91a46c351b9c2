package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A Task is the right to run a frame once.
type Task[T any] struct {
	_     [0]*T // forbids conversion to a task of another result
	claim Claim
}

// DefinedOver matches coro.TaskOf[T], so that generated code need not name T.
type DefinedOver[T any] interface {
	~struct {
		_     [0]*T
		claim Claim
	}
}

// ClaimOf forgets the type of t's result.
func ClaimOf[T any](t Task[T]) Claim { return t.claim }

// TaskFor gives c a type of result again.
func TaskFor[T any](c Claim) Task[T] { return Task[T]{claim: c} }

// A Claim is a Task of any result.
//
// Frames are recycled, so a Task that pointed to its frame could not tell a second use
// from the first use of another Task. It points to a Ticket instead, and is good while that
// has the same generation. The ticket is recycled as the task starts, so a running
// coroutine pays nothing for the check.
type Claim struct {
	ticket *Ticket
	gen    uint64
}

// A Ticket holds a frame until its task starts.
type Ticket struct {
	frame Frame
	gen   uint64
}

// Tickets is the pool of tickets.
var Tickets = pool.Find((*Ticket)(nil))

// NewTask returns the task that runs f.
func NewTask[T any](f Frame) Task[T] { return Issue[T](f, pool.Get[Ticket]()) }

// Issue is NewTask with a ticket that has just come from its pool.
func Issue[T any](f Frame, t *Ticket) Task[T] {
	t.frame = f
	return Task[T]{claim: Claim{t, t.gen}}
}

// take uses the claim up, and returns its frame.
func (c Claim) take() Frame {
	f := c.spend()
	pool.Put(c.ticket)
	return f
}

// take is Claim.take where a scheduler is at hand, which makes it cheaper.
func (s *Scheduler) take(c Claim) Frame { return inlinedTake()(s, c) }

// inlinedTake returns take as a literal, for the same reason as inlinedStart.
func inlinedTake() func(*Scheduler, Claim) Frame {
	return func(s *Scheduler, c Claim) Frame {
		f := c.spend()
		if s.spareTickets.Put(c.ticket) {
			s.spareTickets.Flush()
		}
		return f
	}
}

// spend is take, but leaves it to the caller to recycle the ticket.
func (c Claim) spend() Frame {
	t := c.ticket
	if t == nil {
		panic("coro: use of the zero Task; get a Task from a generated constructor, Func or Fiber")
	}
	if t.gen != c.gen {
		panic("coro: Task used twice; a Task is started or awaited once, so call its constructor again")
	}
	f := t.frame
	t.frame = nil
	t.gen++
	return f
}

// Await calls t's frame.
func Await[T any](c *Co, t Task[T]) Status { return c.await(t.claim) }

func (c *Co) await(t Claim) Status { return c.Call(inlinedTake()(c.s, t)) }

// Result returns the result of the finished callee, and releases it.
func Result[T any](c *Co) T { return takeResult[T](c, c.returned) }

// Discard releases the finished callee.
func Discard(c *Co) { c.returned.Release(c) }

func takeResult[T any](c *Co, f Frame) T {
	v := resultOf[T](f)
	f.Release(c)
	return v
}

// A finishedFrame stands for a frame that had returned when its game was saved.
type finishedFrame struct{ result any }

func (*finishedFrame) Resume(*Co) Status  { return Done }
func (*finishedFrame) Release(*Co)        {}
func (*finishedFrame) Trace(*trace.Trace) {}
