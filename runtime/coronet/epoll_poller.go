//go:build linux && !coronetstd

package coronet

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/corogen/corogen/runtime/coro"
)

const (
	// Sockets are registered once, edge-triggered, so waiting takes no system call.
	watched = unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLPRI | unix.EPOLLET

	failed = unix.EPOLLHUP | unix.EPOLLERR
	// A read stops short of the end of the stream, of an error and of urgent
	// data, and no further event tells of what it left.
	stopsReads = unix.EPOLLRDHUP | unix.EPOLLPRI | failed
)

// A poller is the [coro.Source] of one scheduler's sockets.
type poller struct {
	scheduler *coro.Scheduler
	ticks     uint32

	bubble   *bubble  // nil outside testing/synctest
	idleBell doorbell // in a bubble, stands in for bell while nobody waits on a socket

	epoll, bell int       // the bell is an eventfd, for Interrupt
	sockets     []*socket // by descriptor
	open        int
	serial      int32 // of the latest socket
	zones       zones

	events [256]unix.EpollEvent
	kept   int        // events that Wait has left for Poll
	file   *epollFile // made by the first waitInRuntime
}

func openPoller(s *coro.Scheduler) (*poller, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	bell, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		unix.Close(epoll)
		return nil, os.NewSyscallError("eventfd", err)
	}
	p := &poller{scheduler: s, epoll: epoll, bell: bell, bubble: currentBubble()}
	if p.bubble != nil {
		p.idleBell = newDoorbell()
	}
	if err := p.watch(bell, unix.EPOLLIN, 0); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *poller) watch(fd int, events uint32, serial int32) error {
	event := unix.EpollEvent{Events: events, Fd: int32(fd), Pad: serial}
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &event))
}

// add gives fd to s. If it fails it closes fd.
func (p *poller) add(s *socket, fd int) error {
	p.serial++
	if err := p.watch(fd, watched, p.serial); err != nil {
		unix.Close(fd)
		return err
	}
	s.poller, s.fd, s.serial = p, int32(fd), p.serial
	s.readable, s.writable = true, true
	if missing := fd + 1 - len(p.sockets); missing > 0 {
		p.sockets = append(p.sockets, make([]*socket, missing)...)
	}
	p.sockets[fd] = s
	p.open++
	return nil
}

// remove closes the descriptor of s.
func (p *poller) remove(s *socket) error {
	p.sockets[s.fd] = nil
	p.open--
	// Closing alone would leave it registered while a forked child has a copy.
	unix.EpollCtl(p.epoll, unix.EPOLL_CTL_DEL, int(s.fd), nil)
	if err := unix.Close(int(s.fd)); err != unix.EINTR { // which has closed it all the same
		return os.NewSyscallError("close", err)
	}
	return nil
}

func (p *poller) Poll() {
	p.ticks++
	n := p.kept
	if p.kept = 0; n == 0 && p.open > 0 {
		n = p.fetch()
	}
	// epoll takes the ready sockets in turn, so this many events cover them all.
	for left := p.open; ; n = p.fetch() {
		for _, event := range p.events[:n] {
			p.dispatch(event)
		}
		if left -= n; n < len(p.events) || left < 0 {
			return
		}
	}
}

func (p *poller) dispatch(event unix.EpollEvent) {
	if int(event.Fd) >= len(p.sockets) {
		return
	}
	// A kept event may be older than the socket that now has its descriptor.
	s := p.sockets[event.Fd]
	if s == nil || s.serial != event.Pad {
		return
	}
	if event.Events&(unix.EPOLLIN|stopsReads) != 0 {
		s.readable = true
		s.readToEnd = s.readToEnd || event.Events&stopsReads != 0
		s.in.wake()
	}
	if event.Events&(unix.EPOLLOUT|failed) != 0 {
		s.writable = true
		s.out.wake()
	}
}

// fetch fills p.events with those that are ready now.
func (p *poller) fetch() int {
	n, errno := epollReady(p.epoll, p.events[:])
	if errno != 0 {
		panic("coronet: epoll_wait: " + errno.Error() + "; something else has closed the scheduler's descriptor")
	}
	return n
}

func (p *poller) Close() {
	for _, s := range p.sockets {
		if s != nil {
			s.close()
		}
	}
	p.sockets = nil
	unix.Close(p.bell)
	if p.file != nil {
		p.file.Close()
	} else {
		unix.Close(p.epoll)
	}
}
