package savefile_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/savefile"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

func difference(t testing.TB, a, b any) *wire.Difference {
	t.Helper()
	skipOnFibers(t)
	d, err := savefile.Difference(a, b, &classify.Config{Assets: []classify.Asset{{Name: "level", Value: reflect.ValueOf(savetest.Level)}}})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestDifferenceNamesTheFirstField(t *testing.T) {
	for want, change := range map[string]func(g *savetest.Game){
		"Game.Tick is 0 in one and 1 in the other":                             func(g *savetest.Game) { g.Tick++ },
		"Game.Values.Floats[2] is +Inf in one and 0 in the other":              func(g *savetest.Game) { g.Values.Floats[2] = 0 },
		`Game.Values.Names["b"][0] is 2 in one and 3 in the other`:             func(g *savetest.Game) { g.Values.Names["b"][0]++ },
		"Game.Values.Nil is nil in one and empty in the other":                 func(g *savetest.Game) { g.Values.Nil = []int{} },
		"Game.Values.Bytes is of length 2 in one and of length 1 in the other": func(g *savetest.Game) { g.Values.Bytes = g.Values.Bytes[:1] },
		"Game.Values.Any[0] is int in one and string in the other":             func(g *savetest.Game) { g.Values.Any[0] = "7" },
		"Game.Values.Shapes[0].Y is 3 in one and 0 in the other":               func(g *savetest.Game) { g.Values.Shapes[0] = vec{X: 2} },
		"Game.Values.Alias is a reference to":                                  func(g *savetest.Game) { g.Values.Alias = maps.Clone(g.Values.Names) },
	} {
		a, b := savetest.New(), savetest.New()
		change(b)
		if d := difference(t, a, b); d == nil || !strings.HasPrefix(d.Error(), want) {
			t.Errorf("got %v, want %s", d, want)
		}
		if checksum(t, a, level) == checksum(t, b, level) {
			t.Errorf("the checksums agree although %s", want)
		}
	}
	a, b := savetest.New(), savetest.New()
	b.Scratch++
	if d := difference(t, a, b); d != nil {
		t.Errorf("a field that is not state made a difference: %v", d)
	}
}

func TestDifferenceNamesTheTaskAndItsVariable(t *testing.T) {
	start := func(d time.Duration) *box[*coro.Scheduler] {
		s := coro.NewScheduler()
		s.Start(coro.SleepTask(0))
		s.Start(coro.SleepTask(d))
		return &box[*coro.Scheduler]{s}
	}
	const want = "box.V.Coroutines[1].Calls, task Sleep, variable left is 1 in one and 2 in the other"
	if d := difference(t, start(1), start(2)); d == nil || d.Error() != want {
		t.Errorf("got %v, want %s", d, want)
	}
}
