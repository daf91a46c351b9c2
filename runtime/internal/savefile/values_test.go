package savefile_test

import (
	"bytes"
	"container/list"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

type vec = savetest.Vec

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// checkValues checks that v is what NewValues returns, with all that it shares.
func checkValues(t *testing.T, v *savetest.Values) {
	t.Helper()
	want := savetest.NewValues()
	for field, got := range reflect.ValueOf(v).Elem().Fields() {
		switch field.Name {
		case "Ranks", "Mixed", "Funcs", "Luck", "Cipher": // DeepEqual cannot judge these
		default:
			if w := reflect.ValueOf(want).Elem().FieldByIndex(field.Index); !reflect.DeepEqual(got.Interface(), w.Interface()) {
				t.Errorf("%s is %v, want %v", field.Name, got, w)
			}
		}
	}
	v.Alias["new"] = nil
	for name, holds := range map[string]bool{
		"a ring":                 v.Ring.Next.Next == v.Ring,
		"an interior pointer":    v.Aim == &v.Ring.Next.Y,
		"slices of one array":    &v.Tail[0] == &v.Whole[2] && &v.Window[0] == &v.Whole[1],
		"one map in two fields":  len(v.Names) == 4,
		"pointers as keys":       len(v.Ranks) == 3 && v.Ranks[v.Ring] == 1 && v.Ranks[v.Ring.Next] == 2,
		"interfaces as keys":     v.Mixed[1] == vec{X: 1} && v.Mixed["one"] == vec{Y: 1} && v.Mixed[v.Ring] == vec{X: 2, Y: 2},
		"a pointer in interface": v.Shapes[1] == savetest.Shape(v.Ring),
		"negative zero":          math.Signbit(v.Floats[1]),
		"errors in variables":    v.Errors[0] == savetest.ErrLocked && v.Errors[1] == io.EOF,
		"wrapped errors":         errors.Is(v.Errors[3], savetest.ErrLocked) && errors.Is(v.Errors[4], io.EOF),
		"functions":              v.Funcs[0]() == 1 && v.Funcs[1]() == 30 && v.Funcs[2]() == 2 && v.Funcs[3] == nil,
		"random numbers":         v.Cipher.Uint64() == want.Cipher.Uint64(),
		"a pointer into asset":   v.Spawn == &savetest.Level.Spawns[2],
	} {
		if !holds {
			t.Errorf("lost %s", name)
		}
	}
}

func TestValues(t *testing.T) { checkValues(t, roundTrip(t, savetest.NewValues(), level)) }

func TestPointersIntoWhatIsMetLater(t *testing.T) {
	type celsius float64
	type cell struct {
		first  float64
		grid   [2][3]vec
		hidden int `coro:"-"`
	}
	type state struct {
		first     *float64
		converted *celsius
		row       []vec
		y         *float64
		hidden    *int
		second    *cell
		cells     []cell
	}
	cells := make([]cell, 3)
	cells[1].grid[1][2].Y, cells[1].hidden = 7, 9
	s := roundTrip(t, &state{&cells[0].first, (*celsius)(&cells[2].first), cells[1].grid[1][1:], &cells[1].grid[1][2].Y, &cells[1].hidden, &cells[1], cells})
	c := &s.cells[1]
	if s.first != &s.cells[0].first || (*float64)(s.converted) != &s.cells[2].first || &s.row[0] != &c.grid[1][1] || s.y != &c.grid[1][2].Y ||
		s.second != c || s.hidden != &c.hidden || *s.y != 7 || c.hidden != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestOverlappingSlicesWithNoWhole(t *testing.T) {
	array := []*vec{{X: 0}, {X: 1}, {X: 2}, {X: 3}, {X: 4}}
	s := *roundTrip(t, &[][]*vec{array[2:4], array[0:3], array[4:]})
	if &s[0][0] != &s[1][2] || s[0][1].X != 3 || s[1][0].X != 0 || s[2][0].X != 4 || cap(s[1]) != 3 {
		t.Errorf("got %v", s)
	}
}

func TestRootInsideAnObject(t *testing.T) {
	type inner struct{ outer any }
	type outer struct {
		n     int
		inner inner
	}
	o := &outer{n: 5}
	o.inner.outer = o
	loaded := roundTrip(t, &o.inner, corostate.Include[outer]())
	if whole := loaded.outer.(*outer); &whole.inner != loaded || whole.n != 5 {
		t.Errorf("got %+v", whole)
	}
}

func TestLongListsTakeNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	type cons struct{ rest any }
	type state struct {
		nodes *savetest.Node
		boxes any
		next  map[*savetest.Node]*savetest.Node
		tails [][]*vec
	}
	s := &state{next: map[*savetest.Node]*savetest.Node{}}
	array := make([]*vec, 10_000)
	for i := range array {
		s.nodes, s.boxes, s.tails = &savetest.Node{Next: s.nodes}, cons{s.boxes}, append(s.tails, array[i:])
	}
	for key, n := s.nodes, 0; n < len(array); n++ { // each key is reached only as the value of the one before
		s.next[key] = new(savetest.Node)
		key = s.next[key]
	}
	roundTrip(t, s)
}

func TestEqualStatesGiveEqualBytes(t *testing.T) {
	type state struct {
		s       *coro.Scheduler
		handles map[coro.Handle]string
		ended   []coro.Handle
		list    []int
		numbers map[float64]bool
		nan     float64
		c       *coro.Chan[int]
	}
	build := func(detours int, nan uint64) *state {
		s := &state{s: coro.NewScheduler(), handles: map[coro.Handle]string{}, list: make([]int, 2, 2+detours), numbers: map[float64]bool{}}
		s.nan, s.c = math.Float64frombits(nan), coro.NewChan[int](9)
		var junk []coro.Handle
		for range detours {
			junk = append(junk, s.s.Start(coro.SleepTask(time.Hour)))
		}
		for i := range 100 {
			s.numbers[float64((i+detours)%100)] = true
			if i < len(junk) {
				junk[i].Cancel()
			}
			h := s.s.Start(coro.SleepTask(time.Duration(i) * time.Second))
			if s.handles[h] = fmt.Sprint(i); i%10 == 0 {
				h.Cancel()
				s.ended = append(s.ended, h)
			}
		}
		s.s.Tick(time.Second)
		return s
	}
	a, b := build(0, 0x7ff8000000000001), build(77, 0xfff8000000000000)
	if !bytes.Equal(marshal(t, a), marshal(t, b)) || checksum(t, a) != checksum(t, b) {
		t.Fatal(difference(t, a, b))
	}
	loaded := roundTrip(t, a)
	if len(loaded.handles) != 100 || loaded.handles[loaded.ended[3]] != "30" || !loaded.ended[3].Done() {
		t.Errorf("the handles are %v", loaded.handles)
	}
}

func TestKeysThatNothingElseReaches(t *testing.T) {
	type state struct{ Set map[*savetest.Node]int }
	build := func(change int) *state {
		s, shared := &state{map[*savetest.Node]int{}}, &savetest.Node{}
		for i := range 20 {
			n := &savetest.Node{Next: &savetest.Node{Next: shared}}
			if s.Set[n] = i % 2; i == 7 {
				switch change {
				case 1:
					s.Set[n] = 5
				case 2:
					n.Next.X = 1
				case 3:
					shared.Y = 1
				}
			}
		}
		return s
	}
	sums := map[uint64]bool{}
	for change := range 4 {
		sum := checksum(t, build(change))
		if sums[sum] || sum != checksum(t, build(change)) {
			t.Errorf("change %d does not have a sum of its own", change)
		}
		sums[sum] = true
	}
	if d := difference(t, build(0), build(2)); d == nil || d.Path != "state.Set" {
		t.Errorf("the difference is %v", d)
	}
	_, err := corostate.Marshal(build(0))
	wantError(t, err, "state.Set: a key of this map is a pointer or Handle that is reached no other way")
}

func TestForeignErrors(t *testing.T) {
	_, missing := os.Open("no such file")
	syntax := json.Unmarshal([]byte("{"), new(int))
	saved := []error{missing, syntax, syntax, fmt.Errorf("late: %w", context.DeadlineExceeded)}
	errs := *roundTrip(t, &saved)
	for i := range errs {
		if errs[i].Error() != saved[i].Error() {
			t.Errorf("got %q, want %q", errs[i], saved[i])
		}
	}
	if !errors.As(errs[0], new(*fs.PathError)) || !errors.Is(errs[0], fs.ErrNotExist) || errs[1] != errs[2] || !errors.Is(errs[3], context.DeadlineExceeded) {
		t.Errorf("got %#v", errs)
	}
	if errs = *roundTrip(t, &saved, corostate.Include[json.SyntaxError]()); !errors.As(errs[1], new(*json.SyntaxError)) {
		t.Errorf("an included error is a %T", errs[1])
	}
}

func TestRuntimeErrorsStaySo(t *testing.T) {
	recovered := func(f func()) (v any) {
		defer func() { v = recover() }()
		f()
		return nil
	}
	var none []int
	saved := []any{recovered(func() { _ = none[0] }), recovered(func() { _ = any(none).(int) }), recovered(func() { panic(nil) })}
	for i, v := range *roundTrip(t, &saved) {
		if err, ok := v.(runtime.Error); !ok || err.Error() != saved[i].(error).Error() {
			t.Errorf("%v has become %#v", saved[i], v)
		}
	}
}

func TestLocksAndZones(t *testing.T) {
	type state struct {
		read, written sync.RWMutex
		local         time.Time
		zones         [3]*time.Location
	}
	s := &state{local: time.Now(), zones: [3]*time.Location{nil, time.UTC, time.Local}}
	s.read.RLock()
	s.written.Lock()
	loaded := roundTrip(t, s)
	if loaded.read.TryLock() || loaded.written.TryRLock() || loaded.local != s.local.Round(0) || loaded.zones != s.zones {
		t.Errorf("got %+v", loaded)
	}
	loaded.read.RUnlock()
	loaded.written.Unlock()
}

func TestAssets(t *testing.T) {
	type state struct {
		buffer *bytes.Buffer
		writer io.Writer
		route  []vec
		table  map[string]int `coro:"shared"`
		hook   func() int
		done   chan int
	}
	build := func(n int) (*state, []corostate.Option) {
		buffer, route := new(bytes.Buffer), make([]vec, 4)
		s := &state{buffer, buffer, route[1:3], map[string]int{"n": n}, func() int { return n }, make(chan int)}
		return s, []corostate.Option{
			corostate.Asset("buffer", buffer), corostate.Asset("route", route), corostate.Asset("table", s.table),
			corostate.Asset("hook", s.hook), corostate.Asset("done", s.done),
		}
	}
	old, oldAssets := build(1)
	now, assets := build(2)
	data := marshal(t, old, oldAssets...)
	s := unmarshal[state](t, data, assets...)
	if s.buffer != now.buffer || s.writer != now.writer || &s.route[0] != &now.route[0] || s.table["n"] != 2 || s.hook() != 2 || s.done != now.done {
		t.Errorf("got %+v, want %+v", s, now)
	}
	_, _, err := corostate.Unmarshal[state](data, assets[1:]...)
	wantError(t, err, `state.buffer: it refers to the asset "buffer"; pass corostate.Asset`)
	_, _, err = corostate.Unmarshal[state](data, append(assets[1:], corostate.Asset("buffer", new(vec)))...)
	wantError(t, err, "state.buffer: it points to a savetest.Vec, where a bytes.Buffer is needed")

	shared := &state{table: old.table}
	_, err = corostate.Marshal(shared)
	wantError(t, err, `state.table: it is tagged coro:"shared"`, "corostate.Asset")
	if checksum(t, shared) != checksum(t, &state{table: now.table}) || checksum(t, shared) == checksum(t, new(state)) {
		t.Error("the checksum of a shared field should tell only whether it is nil")
	}
}

func TestInclude(t *testing.T) {
	type state struct{ Queue *list.List }
	s := &state{list.New()}
	s.Queue.PushBack("first")
	s.Queue.PushBack(vec{X: 2})
	if queue := roundTrip(t, s, corostate.Include[list.List]()).Queue; queue.Len() != 2 || queue.Front().Next().Value != (vec{X: 2}) || queue.Back().Next() != nil {
		t.Errorf("got %+v", queue)
	}
	_, _, err := corostate.Unmarshal[state](marshal(t, s, corostate.Include[list.List]()))
	wantError(t, err, "state.Queue: list.List holds pointers", "Include[list.List]")
}

func TestWhatIsNoState(t *testing.T) {
	skipOnFibers(t)
	type item struct{ Value any }
	type state struct{ Items map[string][]*item }
	scheduler := func(use func(*coro.Scheduler)) *coro.Scheduler {
		s := coro.NewScheduler()
		t.Cleanup(s.Close)
		use(s)
		return s
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for _, c := range []struct {
		value any
		want  string
		busy  bool
	}{
		{make(chan int), ": a Go channel is not state", false},
		{ctx, ": a context is not state", false},
		{func() { cancel() }, "is a closure made outside a task", false},
		{bytes.NewBufferString("x"), ": bytes.Buffer holds pointers", false},
		{scheduler(func(s *coro.Scheduler) { s.Post(cancel) }), ": a posted function has yet to run", true},
		{scheduler(func(s *coro.Scheduler) { s.Start(coro.SleepTask(1)).CancelOn(ctx) }), ": CancelOn ties it", false},
		{scheduler(func(s *coro.Scheduler) {
			s.Start(coro.Fiber((*coro.Co).Yield))
			s.Tick(0)
		}), ".Coroutines[0].Calls: a fiber's stack", true},
		{scheduler(func(s *coro.Scheduler) {
			s.Start(coro.OffloadTask(func(ctx context.Context) (int, error) { <-ctx.Done(); return 0, nil }, nil))
			s.Tick(0)
		}), "an Offload is under way", true},
	} {
		root := &state{map[string][]*item{"bag": {{}, {c.value}}}}
		data, err := corostate.Marshal(root)
		wantError(t, err, `state.Items["bag"][1].Value`, c.want)
		_, sumErr := corostate.Checksum(root)
		wantError(t, sumErr, `state.Items["bag"][1].Value`)
		if data != nil || errors.Is(err, corostate.ErrBusy) != c.busy || errors.Is(sumErr, corostate.ErrBusy) != c.busy {
			t.Errorf("%v and %v: want busy to be %v", err, sumErr, c.busy)
		}
	}
}

func TestSchedulerOptions(t *testing.T) {
	type state struct {
		s *coro.Scheduler
		t coro.Task
	}
	s := &state{coro.NewScheduler(), coro.SleepTask(0)}
	s.s.Start(s.t)
	closed := coro.NewChan[int](0)
	closed.Close()
	s.s.Start(closed.SendTask(1))
	panics := 0
	loaded := roundTrip(t, s, corostate.SchedulerOptions(coro.OnPanic(func(*coro.PanicError) { panics++ })))
	if loaded.s.Tick(0); panics != 1 {
		t.Errorf("OnPanic was called %d times", panics)
	}
	defer func() { wantError(t, fmt.Errorf("%v", recover()), "Task used twice") }()
	loaded.s.Start(loaded.t)
}
