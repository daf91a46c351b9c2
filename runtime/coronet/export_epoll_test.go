//go:build linux && !coronetstd

package coronet

import "golang.org/x/sys/unix"

func (s *socket) Descriptor() int { return int(s.fd) }

// HasInput reports whether data or a client has arrived.
func (s *socket) HasInput() bool { return s.has(unix.POLLIN) }

// HasEnd reports whether the end of the stream has arrived.
func (s *socket) HasEnd() bool { return s.has(unix.POLLRDHUP) }

func (s *socket) has(event int16) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: s.fd, Events: event}}, 0)
	return n > 0
}
