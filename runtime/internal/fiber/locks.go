package fiber

import (
	"runtime"
	"sync"
	"unsafe"
)

// Go has no function that tells how often a thread is locked. This file reads and writes
// the counts in the Go runtime's record of the thread, and is the only one that does.

// lockCounts mirrors the fields lockedExt and lockedInt of the Go runtime's type m.
type lockCounts struct {
	external uint32 // calls of LockOSThread
	internal uint32 // callbacks from C, and package initialization
}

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

// isLocked reports whether the calling goroutine is locked to its thread.
func isLocked() bool {
	if runtime.GOARCH == "wasm" { // which has one thread, and locks no goroutine to it
		return false
	}
	if countsOffset() == 0 {
		panic("coro: SameThread does not support this version of Go; upgrade corogen")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return currentThread().counts() != lockCounts{external: 1}
}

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
