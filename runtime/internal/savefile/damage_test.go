package savefile_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

func TestBadFiles(t *testing.T) {
	good := marshal(t, savetest.New(), level)
	changed := func(at int, to byte) []byte {
		data := bytes.Clone(good)
		data[at] = to
		return data
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a save file"},
		{[]byte(`{"Tick": 3, "Log": ["a file of another kind"]}`), "not a save file"},
		{good[:5], "truncated"},
		{good[:len(good)-1], "truncated"},
		{append(bytes.Clone(good), 0), "damaged"},
		{changed(100, ^good[100]), "damaged"},
		{changed(8, 2), "version 2 of the format, which is newer than this program's 1"},
		{marshal(t, savetest.NewValues(), level), "the file holds a *Values, not a *savetest.Game"},
	} {
		g, _, err := corostate.Unmarshal[savetest.Game](c.data, level)
		if wantError(t, err, c.want); g != nil {
			t.Errorf("%v came with a game", err)
		}
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestASmallFileCannotAskForMuchMemory(t *testing.T) {
	var data []byte
	{
		type Chunk struct{ N int }
		data = marshal(t, &box[[]Chunk]{make([]Chunk, 5000)})
	}
	type Chunk struct {
		N     int
		Tiles [1 << 16]byte `coro:"-"`
	}
	var err error
	if n := allocated(func() { _, _, err = corostate.Unmarshal[box[[]Chunk]](data) }); n > 1<<20 {
		t.Errorf("a file of %d bytes allocated %d", len(data), n)
	}
	wantError(t, err, "out of proportion")

	_, err = corostate.Marshal(&box[[]Chunk]{make([]Chunk, 300)})
	wantError(t, err, "the limit for a file of", "behind pointers")

	huge := binary.AppendUvarint(bytes.Clone(data[:20]), 1<<40)
	wire.Seal(huge)
	_, _, err = corostate.Unmarshal[box[[]Chunk]](huge)
	wantError(t, err, "damaged: at byte 26, a count is 1099511627776")
}

func TestMarshalRefusesWhatIsPastALimit(t *testing.T) {
	skipOnFibers(t)
	group, task, key := coro.NewScheduler().NewGroup(), coro.SleepTask(0), any(nil)
	for range 10_000 {
		group, task, key = group.NewGroup(), coro.AllTask(task), box[any]{key}
	}
	for want, root := range map[string]any{
		"groups nest more deeply than the limit of 256":                      &group,
		"tasks that have not begun nest more deeply than the limit of 10000": &task,
		"interfaces nest more deeply in a key than the limit of 100":         &map[any]bool{key: true},
	} {
		_, err := corostate.Marshal(root)
		wantError(t, err, want)
		checksum(t, root)
	}
}

// seeds returns saves from the ticks in which the games have the most kinds of wait.
func seeds(t testing.TB) (files [][]byte) {
	for g, storm := savetest.New(), savetest.NewStorm(1, ignorePanics); g.Tick < 20; {
		storm.Update()
		if g.Update(); slices.Contains([]int{1, 5, 8, 13, 15}, g.Tick) {
			g.Log = nil
			files = append(files, marshal(t, g, level), marshal(t, storm))
		}
	}
	return files
}

// loadAndPlay gives data a right checksum, and plays whatever loads.
func loadAndPlay(t testing.TB, data []byte) (loaded bool) {
	data = bytes.Clone(data)
	wire.Seal(data)
	if g := tryToLoad[savetest.Game](t, data); g != nil && g.Scheduler != nil {
		play(t, g.Scheduler, func() { g.Tick++; g.Interfere() })
		return true
	}
	if storm := tryToLoad[savetest.Storm](t, data); storm != nil && storm.Scheduler != nil {
		play(t, storm.Scheduler, storm.Interfere)
		return true
	}
	return false
}

func tryToLoad[T any](t testing.TB, data []byte) *T {
	stopSpins := coro.Watchdog(time.Hour, func(coro.Stall) {})
	root, _, err := corostate.Unmarshal[T](data, level, corostate.SchedulerOptions(ignorePanics, stopSpins))
	if (root == nil) == (err == nil) {
		t.Fatalf("got the game %p and the error %v", root, err)
	}
	if err == nil {
		checksum(t, root, level)
	}
	return root
}

// play ticks a scheduler whose scripts may panic, since their variables can be anything. The engine must stay sound.
func play(t testing.TB, s *coro.Scheduler, interfere func()) {
	for range 12 {
		verify(t, s)
		s.Tick(savetest.Step)
		verify(t, s)
		func() {
			defer func() { _ = recover() }() // it may meet a nil field, say
			interfere()
		}()
	}
	s.Snapshot()
	s.Close()
	verify(t, s)
}

func TestDamageBehindTheChecksum(t *testing.T) {
	files, random, loaded := seeds(t), rand.New(rand.NewPCG(1, 1)), 0
	const tries = 600
	for range tries {
		data := bytes.Clone(files[random.IntN(len(files))])
		at := len(data) - 1 - random.IntN(len(data)/2) // the first half is mostly names
		data[at] = []byte{0, 1, data[at] + 1, data[at] - 1, data[at] ^ 1<<random.IntN(8)}[random.IntN(5)]
		if loadAndPlay(t, data) {
			loaded++
		}
	}
	if loaded < tries/20 || loaded > tries*19/20 {
		t.Errorf("%d of %d damaged files loaded, so the test tries too little of one kind", loaded, tries)
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { loadAndPlay(t, data) })
}
