package fiber

import (
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// onBoth runs test with each switcher. The bubble fails it if a goroutine is left behind.
func onBoth(t *testing.T, test func(t *testing.T, sameThread bool)) {
	for _, sameThread := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			test(t, sameThread)
		})
	}
}

func waitTwice(s *Stack, log *[]any) {
	defer func() { *log = append(*log, recover()) }()
	s.Suspend()
	*log = append(*log, "resumed")
	s.Suspend()
	*log = append(*log, "returned")
}

func TestWaysToEnd(t *testing.T) {
	for want, end := range map[string]func(*Stack) *unwind.Panic{
		"[resumed returned <nil>]": func(s *Stack) *unwind.Panic { s.Enter(false); return s.Outcome() },
		"[resumed <nil>]":          func(s *Stack) *unwind.Panic { return s.Stop(nil) },
		"[resumed stopped]":        func(s *Stack) *unwind.Panic { return s.Stop(unwind.New("stopped")) },
		"[resumed thrown]": func(s *Stack) *unwind.Panic {
			s.Throw(unwind.New("thrown"))
			s.Trace(new(trace.Trace)) // must not use the request up
			s.Enter(false)
			return s.Outcome()
		},
	} {
		onBoth(t, func(t *testing.T, sameThread bool) {
			var s Stack
			var log []any
			s.SetBody(func() { waitTwice(&s, &log) })
			s.Enter(sameThread)
			if _, isPulled := s.switcher.(*pulled); isPulled != (sameThread && runtime.GOARCH != "wasm") {
				t.Errorf("the switcher is a %T", s.switcher)
			}
			s.Enter(sameThread)
			var calls trace.Trace
			if calls.Add(&s); calls.Calls()[0].Task != "waitTwice" {
				t.Errorf("suspended in %v", calls.Calls())
			}
			if left := end(&s); left != nil || !s.Finished() || fmt.Sprint(log) != want {
				t.Errorf("got %v and the panic %v, want %s", log, left, want)
			}
		})
	}
}

func TestThrownPanicComesOutAsItself(t *testing.T) {
	onBoth(t, func(t *testing.T, sameThread bool) {
		var s Stack
		s.SetBody(s.Suspend)
		s.Enter(sameThread)
		p := unwind.New("thrown")
		s.Throw(p)
		if s.Enter(sameThread); s.Outcome() != p {
			t.Error("it lost its history")
		}
	})
}
