package structure

// Sections stand in source order, but for two groupings. Both put a join after a dispatch
// of its own, so that the sections which lead to it simply run off their ends:
//
//	case 0, 4:                        switch f.state {
//		if f.state == 0 {             case 0: ...
//			g.Mood = Calm             case 1: ...
//		} else {                      }
//			g.next++                  the join that leads nowhere else
//		}
//		the head of the loop

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

// A part is a section and its place among the others.
type part struct {
	section *frame.Section // nil for the end of a leaf generator
	numbers []int          // the values of the state that lead to it
	from    []*part        // those that jump to it, itself aside
	to      []*part        // those that it jumps to, itself aside
	loops   bool           // it jumps to itself
}

func (p *part) isJoin() bool { return p.section != nil && p.section.State == nil }

// followsCall reports whether p is the state after a call, which the frame is in whenever control gets there.
func (p *part) followsCall() bool {
	return p.section != nil && p.section.State != nil && p.section.State.Suspend != nil && p.section.State.Suspend.Invoke() != nil
}

// A group is a dispatch among inner, then last. Either may be missing.
type group struct {
	inner []*group
	last  *part
}

// states returns the numbers that lead into any of groups.
func states(groups ...*group) (numbers []int) {
	for _, g := range groups {
		numbers = append(numbers, states(g.inner...)...)
		if g.last != nil {
			numbers = append(numbers, g.last.numbers...)
		}
	}
	slices.Sort(numbers)
	return numbers
}

type structurer struct {
	layout     *frame.Layout
	parts      []*part
	partOf     map[*ir.Block]*part // by root
	nextNumber int                 // for a join
	looped     bool                // some jump dispatches again
}

func (s *structurer) findParts() {
	l := s.layout
	s.partOf = map[*ir.Block]*part{}
	sections := slices.DeleteFunc(slices.Clone(l.Sections), func(section *frame.Section) bool {
		return l.Stateless && section.State != nil && section.State.Number > 0 // resuming is starting
	})
	for _, section := range sections {
		if s.forwardsTo(section) == nil {
			s.partOf[section.Root] = &part{section: section}
			s.parts = append(s.parts, s.partOf[section.Root])
		}
	}
	for _, section := range sections {
		if section.State == nil {
			continue
		}
		p := s.partOf[section.Root]
		if join := s.forwardsTo(section); join != nil {
			p = s.partOf[join]
		}
		p.numbers = append(p.numbers, section.State.Number)
	}
	switch recovered := s.partOf[l.Recovered]; {
	case recovered != nil:
		recovered.numbers = append(recovered.numbers, l.FinalState)
	case l.Recovered != nil:
		s.parts = append(s.parts, &part{section: &frame.Section{Root: l.Recovered}, numbers: []int{l.FinalState}})
	case l.ResumesWhenEnded():
		s.parts = append(s.parts, &part{numbers: []int{l.FinalState}})
	}
	for _, p := range s.parts {
		if p.section != nil {
			s.findJumps(p)
		}
	}
}

// forwardsTo returns the join at which a state goes on, if it does nothing before that.
func (s *structurer) forwardsTo(section *frame.Section) *ir.Block {
	jump, jumps := section.Root.End.(*ir.Goto)
	if !jumps || section.State == nil || section.State.Loads != nil || len(section.Root.Instrs) > 0 || !s.layout.IsRoot(jump.Target) {
		return nil
	}
	return jump.Target
}

func (s *structurer) findJumps(p *part) {
	for _, b := range p.section.Blocks {
		targets := b.Successors()
		if suspend, ok := b.End.(*ir.Suspend); ok && !s.layout.GoesOn(suspend) {
			targets = targets[:len(targets)-1]
		}
		for _, target := range targets {
			switch other := s.partOf[target]; {
			case other == nil:
			case other == p:
				p.loops = true
			case len(other.from) == 0 || other.from[len(other.from)-1] != p:
				p.to, other.from = append(p.to, other), append(other.from, p)
			}
		}
	}
}

// arrange groups the parts.
func (s *structurer) arrange() *group {
	whole := &group{last: s.epilogue()}
	rest := slices.DeleteFunc(slices.Clone(s.parts), func(p *part) bool { return p == whole.last })

	feeders, moved := map[*part][]*part{}, map[*part]bool{}
	for _, p := range rest {
		feeders[p] = feedersOf(p)
		for _, feeder := range feeders[p] {
			moved[feeder] = true
		}
	}
	for _, p := range rest {
		var inner []*group
		for _, feeder := range feeders[p] {
			inner = append(inner, &group{last: feeder})
		}
		switch previous := len(whole.inner) - 1; {
		case moved[p]:
		case len(inner) == 1:
			whole.inner = append(whole.inner, inner[0], &group{last: p})
		case len(p.numbers) == 0 && len(p.from) == 1 && previous >= 0 && whole.inner[previous].last == p.from[0] && whole.inner[previous].inner == nil:
			whole.inner[previous] = &group{inner: []*group{whole.inner[previous]}, last: p} // only the one above leads to it
		default:
			whole.inner = append(whole.inner, &group{inner: inner, last: p})
		}
	}
	return whole
}

// epilogue returns the part to put below the dispatch, or nil: of the joins that lead
// nowhere else, the one that most lead to.
func (s *structurer) epilogue() (best *part) {
	for _, p := range s.parts {
		if p.isJoin() && len(p.to) == 0 && len(p.from) > 0 && (best == nil || len(p.from)+len(p.numbers) >= len(best.from)+len(best.numbers)) {
			best = p
		}
	}
	if best != nil && len(best.from) == 1 && len(best.numbers) > 0 && len(s.parts) > 3 {
		return nil // as a case it reads better, and is reached as directly
	}
	return best
}

// feedersOf returns the states to move in front of p: those that only the dispatch enters,
// and that lead only to p. A single one moves only if it runs in every Tick, since it takes
// away the fallthrough of whatever stood there.
func feedersOf(p *part) (feeders []*part) {
	if !p.isJoin() {
		return nil
	}
	for _, from := range p.from {
		if len(from.from) == 0 && len(from.to) == 1 && !from.isJoin() {
			feeders = append(feeders, from)
		}
	}
	if len(feeders) == 1 && !runsOften(feeders[0].section.State) {
		return nil
	}
	return feeders
}

func runsOften(s *frame.State) bool {
	if s.Suspend == nil {
		return false
	}
	switch s.Suspend.Wait.(type) {
	case ir.Yield, ir.Poll, *ir.Produce:
		return true
	}
	return false
}
