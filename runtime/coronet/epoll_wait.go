//go:build linux && !coronetstd

package coronet

import (
	"encoding/binary"
	"math"
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func (p *poller) Wait(timeout time.Duration) {
	if p.kept > 0 {
		return
	}
	if p.bubble.idle() {
		p.idleBell.wait(timeout)
		return
	}
	// Blocking in the kernel is quicker than parking in the Go runtime. But it holds
	// a processor until the runtime notices, which stalls a program that has only one.
	if runtime.GOMAXPROCS(0) > 1 || !p.waitInRuntime(timeout) {
		// A signal ends the wait early, which is allowed. Poll reports other errors.
		n, _ := unix.EpollWait(p.epoll, p.events[:], epollTimeout(timeout))
		p.kept = max(n, 0)
	}
	for _, event := range p.events[:p.kept] {
		if int(event.Fd) == p.bell {
			var rings [8]byte
			unix.Read(p.bell, rings[:])
		}
	}
}

// epollTimeout rounds up, or Run would spin through a timer's last millisecond.
func epollTimeout(d time.Duration) int {
	if d < 0 {
		return -1
	}
	d = min(d, math.MaxInt32*time.Millisecond)
	return int((d + time.Millisecond - 1) / time.Millisecond)
}

// An epollFile is the epoll descriptor as a file that the Go runtime polls. It is
// readable while there are events.
type epollFile struct {
	*os.File // owns the descriptor
	raw      syscall.RawConn
	fetch    func(uintptr) bool
}

// waitInRuntime parks the goroutine as package net would, unless it cannot.
func (p *poller) waitInRuntime(timeout time.Duration) bool {
	if p.file == nil {
		unix.SetNonblock(p.epoll, true) // or NewFile would not poll it
		p.file = &epollFile{File: os.NewFile(uintptr(p.epoll), "epoll")}
		p.file.raw, _ = p.file.SyscallConn() // fails only for a nil file
		p.file.fetch = func(uintptr) bool {
			p.kept = p.fetch()
			return p.kept > 0
		}
	}
	var deadline time.Time
	if timeout >= 0 {
		deadline = time.Now().Add(timeout)
	}
	if p.file.SetReadDeadline(deadline) != nil {
		return false
	}
	p.file.raw.Read(p.file.fetch)
	return true
}

func (p *poller) Interrupt() {
	p.idleBell.ring()
	var one [8]byte
	binary.NativeEndian.PutUint64(one[:], 1)
	unix.Write(p.bell, one[:]) // fails only if the bell is ringing already
}
