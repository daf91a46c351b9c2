//go:build !linux || coronetstd

package coronet

import "syscall"

func (s *socket) Descriptor() (fd int) {
	raw, _ := s.net.(syscall.Conn).SyscallConn()
	raw.Control(func(open uintptr) { fd = int(open) })
	return fd
}

// HasInput reads ahead, and reports whether data or a client has arrived.
func (s *socket) HasInput() bool {
	s.HasEnd()
	return s.inlet.hasData()
}

// HasEnd reads ahead, and reports whether the end of the stream has arrived.
func (s *socket) HasEnd() bool {
	s.inlet.mu.Lock()
	defer s.inlet.mu.Unlock()
	s.inlet.refill()
	return s.inlet.failed
}
