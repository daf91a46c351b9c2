package savefile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile"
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

func TestNoPrefixLoads(t *testing.T) {
	good := marshal(t, savetest.NewValues(), level)
	for n := range good {
		cut := bytes.Clone(good[:n])
		wire.Seal(cut)
		if _, _, err := corostate.Unmarshal[savetest.Values](cut, level); err == nil || errors.Is(err, savefile.ErrFault) {
			t.Fatalf("the first %d bytes gave %v", n, err)
		}
	}
}

func structWith(name, field string, t *wire.Type) *wire.Type {
	return &wire.Type{Kind: wire.Struct, Name: name, Fields: []wire.Field{{Name: field, Type: t}}}
}

// forgeInterface returns the file of a box[any] that holds an empty struct of any name, or a pointer to one.
func forgeInterface(path, name string, pointer bool) []byte {
	signature, _, _ := strings.Cut(name, "[")
	empty := &wire.Type{Kind: wire.Struct, Name: signature}
	w, held := new(wire.Writer), &wire.Type{Kind: wire.Concrete, Name: path + "." + name, Elem: empty}
	kind, rest := wire.Box, []byte{2, 0} // the number of the box, and its mask
	if pointer {
		held.Name, held.Elem = "*"+held.Name, &wire.Type{Kind: wire.Pointer, Name: "*" + signature}
		kind, rest = wire.Run, append(w.AppendRef(nil, wire.Ref{Object: 2}), 1, 0)
	}
	w.Object(wire.Object{Kind: wire.Box, Type: &wire.Type{Kind: wire.Pointer, Name: "*box"}})
	w.Object(wire.Object{Kind: wire.Run, Type: structWith("box", "V", &wire.Type{Kind: wire.Dynamic, Name: "interface"})})
	w.Object(wire.Object{Kind: kind, Type: empty})
	return w.AppendFile(nil, w.AppendRef(nil, wire.Ref{Object: 1}), []byte{1, 1, byte(w.Type(held) + 1)}, rest)
}

func TestAFileMayNameAnyTypeOfTheProgram(t *testing.T) {
	skipOnFibers(t)
	loaded := 0
	for _, pointer := range memory.LinkedTypes() {
		if pointer.Kind() != reflect.Pointer || pointer.Elem().PkgPath() == "" {
			continue
		}
		for _, asPointer := range []bool{false, true} {
			switch root, _, err := corostate.Unmarshal[box[any]](forgeInterface(pointer.Elem().PkgPath(), pointer.Elem().Name(), asPointer)); {
			case errors.Is(err, savefile.ErrFault):
				t.Errorf("%v: %v", pointer, err)
			case err == nil:
				loaded++
				_, _ = corostate.Marshal(root) // it may refuse, but must not panic
			}
		}
	}
	if loaded < 100 {
		t.Errorf("only %d loaded", loaded)
	}
}

// Two bytes of a file are a call, and they can name a type of any size.
func TestRepeatingALargeTypeIsOutOfProportion(t *testing.T) {
	skipOnFibers(t)
	number, wide := &wire.Type{Kind: wire.Int, Name: "number"}, &wire.Type{Kind: wire.Struct, Name: "Combinator"}
	for i := range 10_000 {
		wide.Fields = append(wide.Fields, wire.Field{Name: strconv.Itoa(i), Type: number})
	}
	variables := []wire.Field{{Name: "combinator", Type: &wire.Type{Kind: wire.Variable, Elem: wide}}}
	for _, call := range []*wire.Type{
		{Kind: wire.Call, Name: "github.com/corogen/corogen/runtime/coro.Race", Wait: []string{"", "start"}, Fields: variables},
		{Kind: wire.Call, Name: "gone." + strings.Repeat("x", 4000), Wait: []string{strings.Repeat("y", 4000), "start"}},
	} {
		const tasks = 10_000
		w, calls := new(wire.Writer), &wire.Type{Kind: wire.Calls, Name: "calls"}
		coroutines := &wire.Type{Kind: wire.List, Name: "list", Elem: structWith("Coroutine", "Calls", calls)}
		w.Object(wire.Object{Kind: wire.Box, Type: &wire.Type{Kind: wire.Pointer, Name: "*Scheduler"}})
		w.Object(wire.Object{Kind: wire.Run, Type: structWith("Scheduler", "Coroutines", coroutines)})
		values := wire.AppendCount(append(w.AppendRef(nil, wire.Ref{Object: 1}), 1, 1), tasks)
		for i := range tasks {
			w.Object(wire.Object{Kind: wire.Chain})
			values = wire.AppendCount(append(values, 1), 2+i)
		}
		data := w.AppendFile(nil, values, slices.Repeat([]byte{1, byte(w.Type(call) + 1), 0}, tasks))
		_, _, err := corostate.Unmarshal[coro.Scheduler](data)
		wantError(t, err, "out of proportion")
	}
}
