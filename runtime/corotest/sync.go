package corotest

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/corostate"
)

const (
	rollbackTicks = 8
	// A game goes through bytes first after this many ticks, and then as often. It is a prime, so
	// that it does not keep in step with a game's own rhythms.
	reloadTicks = 23
)

// SyncTest checks that a game can be rolled back and saved. It plays two games from start, and
// calls step for each tick from 0 on. One game just plays. The other is rolled back 8 ticks on
// every tick and plays them again, and now and then goes through Marshal and Unmarshal.
//
// It fails with the first tick after which they differ, and the path of the field or task
// variable. Step must depend only on its arguments. It skips under -tags corofibers.
func SyncTest[G any](t testing.TB, ticks int, start func() *G, step func(g *G, tick int), opts ...corostate.Option) {
	t.Helper()
	if abi.Fibers {
		t.Skip("corotest: under -tags corofibers there is no state to roll back")
		return
	}
	checkStamps(t)
	s := &syncTest[G]{straight: start(), rewound: start(), step: step, opts: opts}
	defer func() { s.history.Close() }()
	s.history = corostate.NewHistory(s.rewound, rollbackTicks+1, opts...)
	if err := s.run(ticks); err != nil {
		t.Fatalf("corotest: %v", err)
	}
}

type syncTest[G any] struct {
	straight, rewound *G
	step              func(*G, int)
	opts              []corostate.Option
	history           *corostate.History // checkpoint n is from before step n
}

func (s *syncTest[G]) run(ticks int) error {
	if err := s.history.Save(0); err != nil {
		return fmt.Errorf("before tick 0: %w", err)
	}
	if err := s.compare("two games from start differ", "start must give the same game each time"); err != nil {
		return fmt.Errorf("before tick 0: %w", err)
	}
	for tick := range ticks {
		s.step(s.straight, tick)
		if err := s.play(tick, tick%reloadTicks == reloadTicks-1 || tick == ticks-1); err != nil {
			return fmt.Errorf("tick %d: %w", tick, err)
		}
	}
	return nil
}

// play takes the rewound game through one tick, rolls it back, and plays it up to there again.
func (s *syncTest[G]) play(tick int, reload bool) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("only the game that is rolled back panics: %v%s\n\n%s", v, s.suspects(), debug.Stack())
		}
	}()
	s.step(s.rewound, tick)
	from := max(tick+1-rollbackTicks, 0)
	if err := s.history.Restore(from); err != nil {
		return err
	}
	how := "the game that is rolled back differs"
	if reload {
		if err := s.reload(from); err != nil {
			return err
		}
		how = "the game that is rolled back, and has just been saved and loaded, differs"
	}
	for ; from <= tick; from++ {
		s.step(s.rewound, from)
		if err := s.history.Save(from + 1); err != nil {
			return err
		}
	}
	return s.compare(how, "look for state that the root does not reach, the order of a map, real time and global random numbers")
}

// reload replaces the rewound game, which stands before the given tick, with what it loads as.
func (s *syncTest[G]) reload(tick int) error {
	data, err := corostate.Marshal(s.rewound, s.opts...)
	if err != nil {
		return err
	}
	loaded, _, err := corostate.Unmarshal[G](data, s.opts...)
	if err != nil {
		return err
	}
	s.history.Close()
	s.rewound, s.history = loaded, corostate.NewHistory(loaded, rollbackTicks+1, s.opts...)
	return s.history.Save(tick)
}

func (s *syncTest[G]) compare(how, advice string) error {
	difference, err := corostate.Diff(s.straight, s.rewound, s.opts...)
	if difference == "" {
		return err
	}
	return fmt.Errorf("%s: %s%s\n\t%s", how, difference, s.suspects(), advice)
}

// suspects returns a line about the fields that are not state and that differ, or "".
func (s *syncTest[G]) suspects() string {
	paths := hiddenDifferences(s.straight, s.rewound)
	if len(paths) == 0 {
		return ""
	}
	return fmt.Sprintf("\n\tthese differ too, and are no state because of their coro tags: %s; remove the tag of any that the game depends on",
		strings.Join(paths, ", "))
}
