package ir

import "go/token"

// An Inlined is a call whose callee's code has been copied into the caller.
type Inlined struct {
	Callee *Func
	Pos    token.Pos
	Text   string   // the source of the call, for traces
	In     *Inlined // the call whose code makes this one, or nil for the Func's own
	// From is the block that jumps into the callee, and After the one to which that returns. Only
	// the Func's own calls have them. After is not among the Blocks if the callee never returns.
	From, After *Block
	// Stateless reports that the callee has one wait, at which a trace shows it from its start.
	Stateless bool
}

// Running says whose code follows: that of an inlined call or, for nil, the Func's own. The frame
// notes it in its state, so that the trace of a panic or a dump lists the same calls as without inlining.
type Running struct{ In *Inlined }

func (*Running) instr()           {}
func (*Running) children() []Node { return nil }

// Describe returns the call that s waits for, with the name of the inlined task that makes it, if any.
func (s *Suspend) Describe() string {
	if s.In == nil {
		return s.Text
	}
	return s.Text + " in " + s.In.Callee.Name
}
