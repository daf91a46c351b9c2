package engine

import (
	"runtime"
	"sync"
	"unsafe"
)

// iter.Pull is the only way to run a second stack on a locked thread. It kills the
// process unless, at every switch, the thread is locked exactly as often as when Pull
// was called. A nested LockOSThread changes that number, and so does a callback from
// C, and Go has no function that reads it.
//
// So the counts are read from the Go runtime's record of the thread. They are set to
// one fixed value just before each switch, and set back just after it, on the other
// stack. No other code runs in between, so all other code sees the true counts.

// lockCounts mirrors the fields lockedExt and lockedInt of the Go runtime's type m.
type lockCounts struct {
	external uint32 // calls of LockOSThread
	internal uint32 // callbacks from C, and package initialization
}

// switchCounts are the counts that iter.Pull sees.
var switchCounts = lockCounts{external: 1}

// A thread is the Go runtime's record of an OS thread.
type thread struct{ m unsafe.Pointer }

// The Go runtime keeps getm linkable and its signature fixed: see go.dev/issue/67401.
//
//go:linkname getm runtime.getm
func getm() unsafe.Pointer

// currentThread returns the thread of the calling goroutine, which must be locked to it.
func currentThread() thread { return thread{getm()} }

//go:nocheckptr
func (t thread) countsAt(offset uintptr) *lockCounts { return (*lockCounts)(unsafe.Add(t.m, offset)) }

// swapCounts sets the thread's counts, and returns the old ones.
//
//go:norace
func (t thread) swapCounts(counts lockCounts) lockCounts {
	p := t.countsAt(countsOffset())
	old := *p
	*p = counts
	return old
}

//go:norace
func (t thread) counts() lockCounts { return *t.countsAt(countsOffset()) }

// countsOffset returns where a thread's record has its counts, or 0 if this version
// of Go keeps them in some other way.
var countsOffset = sync.OnceValue(func() uintptr {
	found := make(chan uintptr)
	go func() { found <- findCounts() }() // a new goroutine holds no lock
	return <-found
})

// findCounts looks for the word that follows the calls of LockOSThread, so that
// nothing depends on the layout of the record.
//
//go:norace
func findCounts() uintptr {
	const (
		locks = 5
		limit = 160 * unsafe.Sizeof(uintptr(0)) // the record is longer on every platform
	)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	t := currentThread()
	for offset := uintptr(4); offset < limit; offset += 4 {
		p, held := t.countsAt(offset), uint32(1)
		for held < locks && *p == (lockCounts{external: held}) {
			runtime.LockOSThread()
			held++
		}
		matched := held == locks
		for ; held > 1; held-- {
			runtime.UnlockOSThread()
		}
		if matched && *p == (lockCounts{external: 1}) {
			return offset
		}
	}
	return 0
}
