package ir

import (
	"go/types"
	"iter"

	"github.com/corogen/corogen/lower/internal/task"
)

// These serve a range over a function, whose loop pulls values from an *abi.Gen.
type (
	// Iterate makes the Gen. It holds both ways to do so, and package frame chooses: from
	// the frame of Iterator, or by running Func on a real stack.
	Iterate struct {
		Iterator *task.Task // nil if check has chosen the stack
		TypeArgs []types.Type
		Args     []Expr // the receiver, if any, and the arguments; Func has them all
		Spread   bool

		Func   Expr
		Values int    // how many it yields at a time
		Text   string // describes the loop, for messages
	}
	// More is what an iterator's latest yield has returned.
	More struct{}
	// Unwinding is the panic under which a Defer runs.
	Unwinding struct{}
)

func (*Iterate) expr()  {}
func (More) expr()      {}
func (Unwinding) expr() {}

func (e *Iterate) children() []Node { return nodes([]Expr{e.Func}, Types(e.TypeArgs)) }
func (More) children() []Node       { return nil }
func (Unwinding) children() []Node  { return nil }

func (More) String() string      { return "more" }
func (Unwinding) String() string { return "unwinding" }

// Walk yields every node of t's Funcs, but for those of their deferred calls.
func (t *Task) Walk() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for _, fn := range t.Funcs {
			for _, b := range fn.Blocks {
				for root := range b.Nodes() {
					if !walk(root, yield) {
						return
					}
				}
			}
		}
	}
}

// Iterators returns those whose frames t starts or calls, each once, in the order of first mention.
func (t *Task) Iterators() (used []*task.Task) {
	seen := map[*task.Task]bool{nil: true}
	for n := range t.Walk() {
		var it *task.Task
		switch n := n.(type) {
		case *Iterate:
			it = n.Iterator
		case *Invoke:
			it = n.Iterator
		}
		if !seen[it] {
			seen[it], used = true, append(used, it)
		}
	}
	return used
}
