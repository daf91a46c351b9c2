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
			if _, isPulled := s.switcher.(*pulled); isPulled != sameThread {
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

// Go holds an internal lock during initialization, which shows that count without cgo.
var countsDuringInit = currentThread().counts()

func TestCountsAreFound(t *testing.T) {
	if isLocked() || countsDuringInit != (lockCounts{internal: 1}) {
		t.Errorf("locked is %v, and the counts during initialization were %+v", isLocked(), countsDuringInit)
	}
}

func TestLocksAreCountedAcrossBothStacks(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	expect := func(want uint32) {
		t.Helper()
		if got := currentThread().counts(); got != (lockCounts{external: want}) {
			t.Errorf("the counts are %+v, want %d external", got, want)
		}
	}
	var s Stack
	s.SetBody(func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		s.Suspend()
	})
	s.Enter(true)
	expect(2)
	runtime.LockOSThread()
	s.Stop(nil)
	expect(2)
	runtime.UnlockOSThread()
}

func TestBodyOnAnotherThreadEntersATiedStack(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, visits := currentThread(), 0
	var tied, outer, inner, nested Stack
	nested.SetBody(func() {})
	tied.SetBody(func() {
		for {
			if currentThread() == home {
				visits++
			}
			tied.Suspend()
			if nested.Fresh() {
				nested.Enter(false)
			}
		}
	})
	tied.Enter(true)
	inner.SetBody(func() { tied.Enter(true) })
	outer.SetBody(func() {
		inner.Enter(false)
		tied.Enter(true)
		if left := tied.Stop(nil); left != nil {
			t.Error(unwind.Describe(left).Value)
		}
	})
	if outer.Enter(false); visits != 3 || !tied.Finished() {
		t.Errorf("%d turns on its own thread, want 3; finished is %v", visits, tied.Finished())
	}
}
