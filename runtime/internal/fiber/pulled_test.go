//go:build !wasm

package fiber

import (
	"runtime"
	"testing"

	"github.com/corogen/corogen/runtime/internal/unwind"
)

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
