//go:build !js && !corofibers

package session

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

func start(t *testing.T, store Store) *Session {
	s := New(script.NewGame(coro.NewScheduler(), script.Options{InlinePaths: true}), store)
	t.Cleanup(s.Close)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func hold(t *testing.T, s *Session, buttons script.Buttons, ticks int) {
	t.Helper()
	for range ticks {
		must(t, s.Update(script.Input{Held: buttons}))
	}
}

func sum(t *testing.T, s *Session) uint64 {
	t.Helper()
	sum, err := corostate.Checksum(s.Game)
	must(t, err)
	return sum
}

func TestRewindGoesBackFiveSecondsAndNoFurther(t *testing.T) {
	s := start(t, nil)
	hold(t, s, script.Confirm, 100)
	oldest := sum(t, s)
	hold(t, s, script.Right, Reach-1)
	previous := sum(t, s)
	hold(t, s, script.Right, 1)

	must(t, s.Rewind(1))
	if sum(t, s) != previous {
		t.Error("rewinding one tick does not give the tick before")
	}
	for range Reach {
		must(t, s.Rewind(2))
	}
	if s.Tick != 100 || s.Past() != 0 || sum(t, s) != oldest {
		t.Errorf("at tick %d with %d to go, want the state of tick 100 and 0", s.Tick, s.Past())
	}

	hold(t, s, script.Left, 10)
	must(t, s.Rewind(Reach))
	if sum(t, s) != oldest {
		t.Error("a second rewind does not reach the end of the first")
	}
}

func TestTimeInTheMenuIsNotRewound(t *testing.T) {
	s := start(t, nil)
	first := sum(t, s)
	hold(t, s, 0, 10)
	hold(t, s, script.Pause, 2*Reach)
	hold(t, s, script.Confirm, 10)
	must(t, s.Rewind(Reach))
	if sum(t, s) != first {
		t.Errorf("rewound to tick %d, want the start", s.Tick)
	}
}

func TestTheCrowdHasNoPast(t *testing.T) {
	s := start(t, nil)
	hold(t, s, script.Pause, 5)
	hold(t, s, script.PointAt(2)|script.Confirm, 5)
	if !s.Game.World.Crowd || s.Past() != 0 {
		t.Errorf("crowd is %v with a past of %d ticks, want true and 0", s.Game.World.Crowd, s.Past())
	}
	must(t, s.Rewind(1))
}

func TestASaveOutlivesItsSession(t *testing.T) {
	file := File(filepath.Join(t.TempDir(), "new", "quick.save"))
	saved, loaded := start(t, file), start(t, file)
	if err := loaded.Load(); !errors.Is(err, ErrNoSave) {
		t.Errorf("Load before Save: %v, want %v", err, ErrNoSave)
	}
	hold(t, saved, 0, 200) // into the cutscene
	must(t, saved.Save())
	hold(t, loaded, script.Confirm, 50)
	must(t, loaded.Load())
	if loaded.Past() != 0 {
		t.Error("the old game's past can still be rewound")
	}
	hold(t, saved, script.Up, 900)
	hold(t, loaded, script.Up, 900)
	if sum(t, saved) != sum(t, loaded) {
		t.Error("the loaded game went another way")
	}
}

func TestADamagedSaveLeavesTheGameRunning(t *testing.T) {
	path := filepath.Join(t.TempDir(), "quick.save")
	s := start(t, File(path))
	must(t, s.Save())
	must(t, os.Truncate(path, 100))
	hold(t, s, 0, 10)
	before := sum(t, s)
	if s.Load() == nil {
		t.Fatal("a truncated file loaded")
	}
	if sum(t, s) != before || s.Past() != 10 {
		t.Error("the failed load changed the game")
	}
}
