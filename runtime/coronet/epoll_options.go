//go:build linux && !coronetstd

package coronet

import (
	"cmp"
	"net"
	"os"
	"reflect"
	"time"

	"golang.org/x/sys/unix"
)

var options = [...]struct{ level, name int }{
	readBuffer:  {unix.SOL_SOCKET, unix.SO_RCVBUF},
	writeBuffer: {unix.SOL_SOCKET, unix.SO_SNDBUF},
	noDelay:     {unix.IPPROTO_TCP, unix.TCP_NODELAY},
}

func (s *socket) setOption(o option, value int) error {
	return os.NewSyscallError("setsockopt", unix.SetsockoptInt(int(s.fd), options[o].level, options[o].name, value))
}

// connOptions say how to set up a new connection. The zero value is package net's default.
type connOptions struct {
	keepAlive   net.KeepAliveConfig // Enable is not consulted
	noKeepAlive bool                // leave keep-alive as the system made it
	lingers     bool                // the connection inherits SO_LINGER from its listener
}

// optionsOf returns what package net would do to the connections that l accepts.
func optionsOf(l *net.TCPListener) (o connOptions) {
	if raw, err := l.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) { o.lingers = lingers(int(fd)) })
	}
	// Package net keeps the keep-alive setting in the listener, not in its socket, and has
	// no accessor. If a release of Go moves it, the default applies and a test here fails.
	config := reflect.ValueOf(l).Elem().FieldByName("lc")
	if !config.IsValid() || config.Type() != reflect.TypeFor[net.ListenConfig]() {
		return o
	}
	if detailed := config.FieldByName("KeepAliveConfig"); detailed.FieldByName("Enable").Bool() {
		o.keepAlive.Idle = time.Duration(detailed.FieldByName("Idle").Int())
		o.keepAlive.Interval = time.Duration(detailed.FieldByName("Interval").Int())
		o.keepAlive.Count = int(detailed.FieldByName("Count").Int())
		return o
	}
	o.keepAlive.Idle = time.Duration(config.FieldByName("KeepAlive").Int())
	o.noKeepAlive = o.keepAlive.Idle < 0
	return o
}

// apply ignores failures, as package net does.
func (o connOptions) apply(fd int) {
	unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
	if o.lingers {
		stopLingering(fd)
	}
	if o.noKeepAlive {
		return
	}
	unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1)
	setKeepAlive(fd, unix.TCP_KEEPIDLE, seconds(o.keepAlive.Idle), 15)
	setKeepAlive(fd, unix.TCP_KEEPINTVL, seconds(o.keepAlive.Interval), 15)
	setKeepAlive(fd, unix.TCP_KEEPCNT, o.keepAlive.Count, 9)
}

// setKeepAlive reads value as [net.KeepAliveConfig] does: zero is the default, and
// a negative one leaves the option alone.
func setKeepAlive(fd, name, value, byDefault int) {
	if value >= 0 {
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, name, cmp.Or(value, byDefault))
	}
}

// seconds rounds up, and keeps the sign.
func seconds(d time.Duration) int {
	if d < 0 {
		return -1
	}
	return int((d + time.Second - 1) / time.Second)
}

// lingers reports whether closing fd would block until the peer has taken its data.
// A linger of zero does not: it resets the connection.
func lingers(fd int) bool {
	linger, err := unix.GetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER)
	return err == nil && linger.Onoff != 0 && linger.Linger != 0
}

// stopLingering changes nothing for the peer, as Linux goes on sending after a close either way.
func stopLingering(fd int) {
	unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, new(unix.Linger))
}
