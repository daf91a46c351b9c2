package engine

import "github.com/corogen/corogen/runtime/internal/trace"

// A laterFrame is a postponed dynamic call that finds its callee only when it runs, as Go does. It
// then gives that its own place in the chain of calls, so that recover works there.
type laterFrame func() Claim

// Later returns the task that, when it starts, is replaced by the one that find returns.
func Later(find func() Claim) Claim { return NewTask[struct{}](laterFrame(find)).claim }

func (find laterFrame) Resume(c *Co) Status {
	callee := c.s.take(find())
	c.s.record(c.slot).top = callee
	return again
}

func (laterFrame) Release(*Co)        {}
func (laterFrame) Trace(*trace.Trace) {}
