package savefile_test

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/savefile"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

var (
	damagedFiles = flag.Int("damaged", 300, "how many damaged files to load")
	damageSeed   = flag.Uint64("seed", 1, "the seed of their damage")
)

// seeds returns saves from the ticks in which the games have the most kinds of wait.
func seeds(t testing.TB) (files []*chart) {
	for g, storm := savetest.New(), savetest.NewStorm(1, ignorePanics); g.Tick < 30; storm.Update() {
		if slices.Contains([]int{0, 1, 4, 7, 10, 13, 15, 24}, g.Tick) {
			g.Log = nil
			files = append(files, newChart(t, marshal(t, g, level)), newChart(t, marshal(t, storm)))
		}
		g.Update()
	}
	return files
}

// loadAndPlay gives data a right checksum, and plays whatever loads.
func loadAndPlay(t testing.TB, data []byte) (loaded bool) {
	wire.Seal(data)
	if bytes.Contains(data, []byte("*Storm")) {
		storm := tryToLoad[savetest.Storm](t, data)
		return storm != nil && play(t, storm.Scheduler, storm.Interfere)
	}
	g := tryToLoad[savetest.Game](t, data)
	return g != nil && play(t, g.Scheduler, func() { g.Tick++; g.Interfere() })
}

// tryToLoad returns nil if data is refused.
func tryToLoad[T any](t testing.TB, data []byte) *T {
	stopSpins := coro.Watchdog(time.Hour, func(coro.Stall) {})
	root, _, err := corostate.Unmarshal[T](data, level, corostate.SchedulerOptions(ignorePanics, stopSpins))
	if (root == nil) == (err == nil) || errors.Is(err, savefile.ErrFault) {
		t.Fatalf("got the game %p and the error %v", root, err)
	}
	if err == nil {
		checksum(t, root, level)
	}
	return root
}

// play ticks s, or reports false if that is nil or zero. Its scripts may panic, since their variables can be
// anything, but the engine must stay sound.
func play(t testing.TB, s *coro.Scheduler, interfere func()) bool {
	if s == nil || reflect.ValueOf(s).Elem().IsZero() {
		return false
	}
	for range 10 {
		s.Tick(savetest.Step)
		verify(t, s)
		func() {
			defer func() { _ = recover() }() // it may meet a nil field, say
			interfere()
		}()
	}
	verify(t, s)
	s.Snapshot()
	s.Close()
	verify(t, s)
	return true
}

func TestDamageBehindTheChecksum(t *testing.T) {
	files, loaded := seeds(t), 0
	var file int
	var edits []byte
	defer func() {
		if v := recover(); v != nil || t.Failed() {
			t.Errorf("FuzzUnmarshalValues(%d, %q): %v\n%s", file, edits, v, debug.Stack())
		}
	}()
	random := rand.New(rand.NewPCG(*damageSeed, 0))
	for i := 0; i < *damagedFiles && !t.Failed(); i++ {
		file, edits = random.IntN(len(files)), nil
		for range editLen * (1 + random.IntN(3)) {
			edits = append(edits, byte(random.Uint32()))
		}
		if loadAndPlay(t, files[file].edited(edits)) {
			loaded++
		}
	}
	if !t.Failed() && (loaded < *damagedFiles/10 || loaded > *damagedFiles*9/10) {
		t.Errorf("%d of %d damaged files loaded, so the test tries too little of one kind", loaded, *damagedFiles)
	}
}

// In tick 16 of the game, some coroutines are closing and some only run the defers of an interrupted task.
func TestEachFlagOfACoroutineFlipped(t *testing.T) {
	g := savetest.New()
	for g.Tick < 16 {
		g.Update()
	}
	file, refused := newChart(t, marshal(t, g, level)), 0
	for i, s := range file.sites {
		owner, _, _ := strings.Cut(s.name, ".")
		if (owner == "Coroutine" || owner == "Unless") && s.typ.Kind == wire.Bool {
			edit := []byte{setSmall, byte(i), byte(i >> 8), 1, 0}
			if s.start < s.end {
				edit[0] = remove
			}
			t.Run(s.name, func(t *testing.T) {
				if !loadAndPlay(t, file.edited(edit)) {
					refused++
				}
			})
		}
	}
	if refused == 0 {
		t.Error("every file loaded")
	}
}

func TestAGroupWhoseClockHasRunOut(t *testing.T) {
	s := coro.NewScheduler()
	outer := s.NewGroup()
	outer.NewGroup().Start(coro.SleepTask(math.MaxInt64))
	outer.SetSpeed(1e300)
	s.Tick(time.Second)
	outer.SetSpeed(1)
	outer.NewGroup().Start(coro.UntilTask(never))
	play(t, roundTrip(t, s, corostate.Asset("never", never)), func() {})
}

func never() bool { return false }

func FuzzUnmarshalBytes(f *testing.F) {
	for _, file := range seeds(f) {
		f.Add(file.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { loadAndPlay(t, bytes.Clone(data)) })
}

func FuzzUnmarshalValues(f *testing.F) {
	files := seeds(f)
	for i := range files {
		f.Add(uint8(i), []byte{copyPeer, 0, 1, 0, 0})
	}
	f.Fuzz(func(t *testing.T, file uint8, edits []byte) {
		loadAndPlay(t, files[int(file)%len(files)].edited(edits))
	})
}
