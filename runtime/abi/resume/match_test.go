package resume

import (
	"reflect"
	"testing"
)

// The strict rules are tested on real source in lower/internal/manifest. These are the rest.

func wait(prints Prints, live ...int) Place { return Place{Kind: Yield, Prints: prints, Live: live} }

func quest(variables []Variable, start []int, waits ...Place) *Frame {
	return &Frame{Package: "example.com/game", Task: "quest", Variables: variables, States: append([]Place{{Kind: Start, Live: start}}, waits...)}
}

func always(int) bool { return true }

func TestRulesInOrder(t *testing.T) {
	saved := quest(nil, nil, wait("b.s.o.t")).Save(1, always)
	saved.Label = "rest"
	labelled, promised := wait("1.1.1.1"), wait("2.2.2.2")
	labelled.Label, promised.WasIDs = "rest", []string{"b"}
	// Each state is found by a stronger rule than those before it.
	states := []Place{wait("3.3.o.3"), wait("4.4.4.t"), wait("5.s.5.5"), wait("b.6.6.6"), promised, labelled}
	for n := 1; n <= len(states); n++ {
		program := NewProgram([]*Frame{quest(nil, nil, states[:n]...)})
		if m, why := program.Match(&saved, true); why != nil || m.State != n {
			t.Errorf("lenient, of %d states: got %d and %v", n, m.State, why)
		}
		if m, why := program.Match(&saved, false); (why == nil) != (n > 2) || why == nil && m.State != n {
			t.Errorf("strict, of %d states: got %d and %v", n, m.State, why)
		}
	}
}

func TestMissingPrintsMatchNothing(t *testing.T) {
	program := NewProgram([]*Frame{quest(nil, nil, wait("b.s.o."))})
	for _, prints := range []Prints{"", "...", "x.x.x.", "x"} {
		if _, why := program.Match(&Saved{Task: "example.com/game.quest", Kind: Yield, Prints: prints}, true); why == nil {
			t.Errorf("%q was matched", prints)
		}
	}
}

func TestWeakerRuleDoesNotMoveAWait(t *testing.T) {
	saved := quest(nil, nil, wait("b.s.o.t")).Save(1, always)
	program := NewProgram([]*Frame{quest([]Variable{{Name: "gold"}}, nil, wait("b.1.1.1", 0), wait("2.2.o.2"))})
	if _, why := program.Match(&saved, true); why == nil || why.Problem != VariableUnsaved {
		t.Errorf("got %v, want that gold was not saved", why)
	}
}

// A patch marks a task restart after its argument was dropped. Its saves load, but must never restart with zero.
func TestLostArgumentsStayLost(t *testing.T) {
	n := Variable{Name: "n", First: true}
	unmarked := quest([]Variable{n}, []int{0}, wait("b.s.o.t"))
	marked := quest([]Variable{n, {Name: FirstName("n"), First: true, Optional: true}}, []int{0}, wait("b.s.o.t", 1))
	marked.Restart = true
	program := NewProgram([]*Frame{marked})

	saved := unmarked.Save(1, always)
	for range 2 {
		m, why := program.Match(&saved, false)
		if why != nil || !m.ArgumentsLost || m.Loads != nil {
			t.Fatalf("got %+v and %v", m, why)
		}
		if _, why := program.MatchRestart(&saved); why == nil {
			t.Error("it restarts without its argument")
		}
		saved = marked.Save(1, always)
		saved.ArgumentsLost = m.ArgumentsLost
	}

	saved.ArgumentsLost = false
	if m, why := program.MatchRestart(&saved); why != nil || !reflect.DeepEqual(m.Loads, []Load{{To: 0, From: 0}}) {
		t.Errorf("with its argument: got %+v and %v", m, why)
	}
}

func TestEqualDefersKeepTheirOrder(t *testing.T) {
	version := func(before1, before2 Prints) *Frame {
		f := quest(nil, nil, wait("b.s.o.t"))
		f.Defers = []Place{{Kind: Defer, Prints: before1 + "...same"}, {Kind: Defer, Prints: before2 + "...same"}}
		f.States[1].Pending = []int{0, 1}
		return f
	}
	saved := version("a", "b").Save(1, always)
	m, why := NewProgram([]*Frame{version("c", "d")}).Match(&saved, false)
	if why != nil || !reflect.DeepEqual(m.Defers, []DeferMatch{{Index: 0}, {Index: 1}}) {
		t.Errorf("got %+v and %v", m.Defers, why)
	}
	fewer := version("c", "d")
	fewer.States[1].Pending = []int{0}
	if _, why := NewProgram([]*Frame{fewer}).Match(&saved, false); why == nil || why.Problem != DeferGone {
		t.Errorf("two pending calls became one: %v", why)
	}
}
