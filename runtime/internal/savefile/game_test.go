package savefile_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

var level = corostate.Asset("level", savetest.Level)

func skipOnFibers(t testing.TB) {
	if abi.Fibers {
		t.Skip("a fiber is not state")
	}
}

func marshal(t testing.TB, root any, opts ...corostate.Option) []byte {
	t.Helper()
	skipOnFibers(t)
	data, err := corostate.Marshal(root, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func checksum(t testing.TB, root any, opts ...corostate.Option) uint64 {
	t.Helper()
	skipOnFibers(t)
	sum, err := corostate.Checksum(root, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

func unmarshal[T any](t testing.TB, data []byte, opts ...corostate.Option) *T {
	t.Helper()
	loaded, report, err := corostate.Unmarshal[T](data, opts...)
	if err != nil || report.Dropped != nil || report.Restarted != nil {
		t.Fatalf("Unmarshal: %v, with the report %+v", err, report)
	}
	return loaded
}

// roundTrip returns a copy of root that has gone through bytes, and checks that it gives the same bytes.
func roundTrip[T any](t testing.TB, root *T, opts ...corostate.Option) *T {
	t.Helper()
	data := marshal(t, root, opts...)
	loaded := unmarshal[T](t, data, opts...)
	if !bytes.Equal(marshal(t, loaded, opts...), data) {
		t.Fatalf("what was loaded differs from what was saved: %v", difference(t, root, loaded))
	}
	return loaded
}

func sameLog(t testing.TB, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestGameGoesThroughBytesOnEveryTick(t *testing.T) {
	plain, reloaded := savetest.New(), savetest.New()
	for plain.Tick < savetest.Ticks {
		reloaded = roundTrip(t, reloaded, level)
		if checksum(t, plain, level) != checksum(t, reloaded, level) {
			t.Fatalf("tick %d: %v", plain.Tick, difference(t, plain, reloaded))
		}
		plain.Update()
		reloaded.Update()
		if err := engine.Verify((*engine.Scheduler)(reloaded.Scheduler)); err != nil {
			t.Fatal(err)
		}
		sameLog(t, reloaded.Log, plain.Log)
	}
	if reloaded.Scheduler.Len() != 0 {
		t.Errorf("some scripts have not ended, so part of them is untested:\n%s", strings.Join(plain.Log, "\n"))
	}
}

func TestGamePlaysOnFromAnyTick(t *testing.T) {
	want := savetest.New().Play()
	for g := savetest.New(); g.Tick < savetest.Ticks; g.Update() {
		sameLog(t, unmarshal[savetest.Game](t, marshal(t, g, level), level).Play(), want)
	}
}
