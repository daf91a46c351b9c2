package rollbacktest

import (
	"log"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/corostate"
)

// TestMain has one thing to test on fibers: that there is no state.
func TestMain(m *testing.M) {
	if !abi.Fibers {
		os.Exit(m.Run())
	}
	if err := saveError(new(int)); err == nil || !strings.Contains(err.Error(), "corofibers") {
		log.Fatalf("on fibers, Save gave %v", err)
	}
}

const frame = time.Second / 60

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\ngot  %+v\nwant %+v", what, got, want)
	}
}

func mentions(t testing.TB, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error should mention %q: %v", text, err)
		}
	}
}

// saved returns a History of root with a checkpoint at tick 0.
func saved(t testing.TB, root any, opts ...corostate.Option) *corostate.History {
	t.Helper()
	h := corostate.NewHistory(root, 9, opts...)
	t.Cleanup(h.Close)
	must(t, h.Save(0))
	return h
}

func saveError(root any, opts ...corostate.Option) error {
	h := corostate.NewHistory(root, 1, opts...)
	defer h.Close()
	return h.Save(0)
}

func panicOf(f func()) (v any) {
	defer func() { v = recover() }()
	f()
	return nil
}
