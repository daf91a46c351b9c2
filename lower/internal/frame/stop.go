package frame

import (
	"go/token"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// A stop is a state as a report shows it: the start, or a call in the task's own source.
// All the states of an inlined call are one stop, so inlining does not change a task's graph.
type stop struct {
	pos    token.Pos
	text   string
	resume *ir.Block // nil for a call that never returns
}

// stops holds those of one frame, in source order.
type stops struct {
	all     []stop
	ofBlock map[*ir.Block]int // that ends in it
	ofState map[*State]int
}

func (l *Layout) stops() *stops {
	s := &stops{all: []stop{{pos: l.Pos, resume: l.Blocks[0]}}, ofBlock: map[*ir.Block]int{}, ofState: map[*State]int{}}
	add := func(b *ir.Block, at stop) { s.ofBlock[b], s.all = len(s.all), append(s.all, at) }
	for _, b := range l.Blocks {
		if i := slices.IndexFunc(l.Inlined, func(call *ir.Inlined) bool { return call.From == b }); i >= 0 {
			at := stop{pos: l.Inlined[i].Pos, text: l.Inlined[i].Text}
			if slices.Contains(l.Blocks, l.Inlined[i].After) {
				at.resume = l.Inlined[i].After
			}
			add(b, at)
		}
		if suspend, ok := b.End.(*ir.Suspend); ok {
			if suspend.In == nil {
				add(b, stop{suspend.Pos, suspend.Text, suspend.Resume})
			}
			s.ofState[l.stateOf[suspend]] = len(s.all) - 1 // a callee's blocks follow its call
		}
	}
	return s
}

// adding returns numbers with that of state's stop, for states that come in order.
func (s *stops) adding(numbers []int, state *State) []int {
	if n := s.ofState[state]; len(numbers) == 0 || numbers[len(numbers)-1] != n {
		return append(numbers, n)
	}
	return numbers
}

// next finds where the frame may stop, once it goes on from at.
func (s *stops) next(at stop) (numbers []int, mayEnd bool) {
	var seen set
	for work := []*ir.Block{at.resume}; len(work) > 0; {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; b == nil || !seen.Insert(b.Index) {
			continue
		}
		next := b.Successors()
		if n, stops := s.ofBlock[b]; stops {
			numbers, next = append(numbers, n), next[:len(next)-1]
		}
		mayEnd = mayEnd || !isNot[*ir.Return](b.End)
		work = append(work, next...)
	}
	slices.Sort(numbers)
	return numbers, mayEnd
}
