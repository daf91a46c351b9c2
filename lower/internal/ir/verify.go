package ir

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/container/intsets"
)

// Verify checks the invariants that the package's comment lists. An error is a fault of
// the pass that ran last.
func (f *Func) Verify() error {
	// Each check may rely on those before it.
	for _, check := range []func() error{f.verifyGraph, f.verifyVariables, f.verifyDefers, f.verifyAssignedBeforeUse} {
		if err := check(); err != nil {
			return fmt.Errorf("bad IR for %s: %w", f.Name, err)
		}
	}
	return nil
}

func (f *Func) has(b *Block) bool {
	return b != nil && b.Index < len(f.Blocks) && f.Blocks[b.Index] == b
}

func (f *Func) verifyGraph() error {
	entries := make([]int, len(f.Blocks))
	for i, b := range f.Blocks {
		if b.Index != i || b.End == nil {
			return fmt.Errorf("block %d is numbered %v, or has no terminator", i, b)
		}
	}
	for _, b := range f.Blocks {
		for _, target := range b.Successors() {
			if !f.has(target) {
				return fmt.Errorf("%v jumps out of the function", b)
			}
			entries[target.Index]++
		}
		for _, in := range b.Instrs {
			if err := verifyExits(in); err != nil {
				return fmt.Errorf("%v: %w", b, err)
			}
		}
	}
	if entries[0] != 0 {
		return fmt.Errorf("a jump leads to the entry")
	}
	reached := f.Reachable()
	resumed := map[*Block]*Suspend{}
	for _, b := range f.Blocks {
		if !reached[b] {
			return fmt.Errorf("%v cannot be reached", b)
		}
		if s, ok := b.End.(*Suspend); ok {
			if entries[s.Resume.Index] != 1 {
				return fmt.Errorf("a jump leads to the resume block %v", s.Resume)
			}
			if _, produces := s.Wait.(*Produce); s.Invoke() == nil && produces != (f.Yields != nil) {
				return fmt.Errorf("%v confuses a task's wait with a generator's", b)
			}
			resumed[s.Resume] = s
		}
	}
	for _, b := range f.Blocks {
		if err := verifyReceive(b, resumed[b]); err != nil {
			return err
		}
	}
	return nil
}

// Reachable returns the blocks that the start or a recovery leads to.
func (f *Func) Reachable() map[*Block]bool {
	reached := map[*Block]bool{}
	for work := []*Block{f.Recovered, f.Blocks[0]}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if b != nil && !reached[b] {
			reached[b] = true
			work = append(work, b.Successors()...)
		}
	}
	return reached
}

func verifyExits(in Instr) error {
	var inside []*Leave
	for n := range Walk(in) {
		if exit, ok := n.(*Leave); ok {
			inside = append(inside, exit)
		}
	}
	if !slices.Equal(inside, ExitsOf(in)) {
		return fmt.Errorf("an instruction lists %d exits, and has %d", len(ExitsOf(in)), len(inside))
	}
	return nil
}

// verifyReceive checks b, which is the resume block of s unless that is nil.
func verifyReceive(b *Block, s *Suspend) error {
	expected := s != nil && s.Invoke() != nil
	for i, in := range b.Instrs {
		receive, ok := in.(*Receive)
		if ok != (expected && i == 0) || ok && receive.From != s {
			return fmt.Errorf("%v has a Receive out of place, or lacks one", b)
		}
		if ok && receive.Targets != nil && len(receive.Targets) != len(s.Invoke().Results) {
			return fmt.Errorf("%v receives %d of %d results", b, len(receive.Targets), len(s.Invoke().Results))
		}
	}
	if expected && len(b.Instrs) == 0 {
		return fmt.Errorf("%v lacks a Receive", b)
	}
	return nil
}

func (f *Func) verifyVariables() error {
	for i, v := range f.Vars {
		if v.ID != i {
			return fmt.Errorf("variable %d is numbered as %v", i, v)
		}
	}
	for _, b := range f.Blocks {
		for n := range b.Nodes() {
			for v := range Mentions(n) {
				if v.ID >= len(f.Vars) || f.Vars[v.ID] != v {
					return fmt.Errorf("%v mentions %v, which is another function's", b, v)
				}
			}
			_, advances := n.(*Advance) // each iteration of a range counts as declaring its index
			for ref := range Refs(n) {
				if ref.Var.Final && ref.Access&Write != 0 && !advances {
					return fmt.Errorf("%v writes the final %v", b, ref.Var)
				}
			}
			in, _ := n.(Instr)
			for _, target := range TargetsOf(in) {
				if target.Var != nil && target.Var.Final && target.Var.Role == Declared && !target.New {
					return fmt.Errorf("%v assigns the final %v", b, target.Var)
				}
			}
		}
	}
	return nil
}

func (f *Func) verifyDefers() error {
	if f.Recovered == nil && (f.Defers != nil || f.DeferList != nil) {
		return fmt.Errorf("there are deferred calls, and no block to follow them")
	}
	for _, b := range f.Blocks {
		run, runs := b.End.(*RunDefers)
		if _, returns := b.End.(*Return); returns && b != cmp.Or(f.Recovered, b) {
			return fmt.Errorf("%v returns without running the deferred calls", b)
		}
		if !runs && slices.Contains(b.Successors(), f.Recovered) || runs && run.Target != f.Recovered {
			return fmt.Errorf("%v does not pass through RunDefers to the block that follows them", b)
		}
	}
	return nil
}

// verifyAssignedBeforeUse looks for a path from the start on which a variable is read
// before it has a value. It tracks such reads backwards, which keeps the sets small.
func (f *Func) verifyAssignedBeforeUse() error {
	unassigned := make([]intsets.Sparse, len(f.Blocks)) // read, from the top of each block on, before any assignment
	predecessors := make([][]int, len(f.Blocks))
	var pending, reads intsets.Sparse
	for _, b := range f.Blocks {
		for _, target := range b.Successors() {
			predecessors[target.Index] = append(predecessors[target.Index], b.Index)
		}
		pending.Insert(-b.Index) // negated, so that the last block comes first
	}
	for i := 0; pending.TakeMin(&i); {
		f.readsFrom(f.Blocks[-i], unassigned, &reads)
		if !reads.Equals(&unassigned[-i]) {
			unassigned[-i].Copy(&reads)
			for _, predecessor := range predecessors[-i] {
				pending.Insert(-predecessor)
			}
		}
	}
	for _, id := range unassigned[0].AppendTo(nil) {
		if v := f.Vars[id]; !v.Pinned && !slices.Contains(f.Inputs(), v) {
			return fmt.Errorf("%v may be read before it has a value", v)
		}
	}
	return nil
}

// readsFrom sets reads to the variables that are read unassigned from the top of b, given those of its successors.
func (f *Func) readsFrom(b *Block, unassigned []intsets.Sparse, reads *intsets.Sparse) {
	remove := func(s *intsets.Sparse, vars []*Var) {
		for _, v := range vars {
			s.Remove(v.ID)
		}
	}
	add := func(n Node) {
		for ref := range Refs(n) {
			if ref.Access&(Read|Covered) == Read {
				reads.Insert(ref.Var.ID)
			}
		}
	}
	reads.Clear()
	for _, target := range b.End.Successors() {
		reads.UnionWith(&unassigned[(*target).Index])
	}
	add(b.End)
	if _, returns := b.End.(*Return); returns {
		add(Tuple(Reads(f.Results)))
	}
	for _, in := range slices.Backward(b.Instrs) {
		if verbatim, ok := in.(*Verbatim); ok {
			remove(reads, verbatim.Kills)
		}
		for _, exit := range ExitsOf(in) {
			var beyond intsets.Sparse
			beyond.Copy(&unassigned[exit.Target.Index])
			remove(&beyond, exit.Kills)
			reads.UnionWith(&beyond)
		}
		for _, target := range TargetsOf(in) {
			if target.Var != nil {
				reads.Remove(target.Var.ID)
			}
		}
		add(in)
	}
}
