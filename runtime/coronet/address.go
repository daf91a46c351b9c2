package coronet

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/corogen/corogen/runtime/coro"
)

// ResolveUDP looks up an address for [UDPConn.WriteTo], as [net.ResolveUDPAddr]
// does, without blocking the Tick. An empty host gives the unspecified address.
//
//coro:task
func ResolveUDP(co *coro.Co, network, address string) (netip.AddrPort, error) {
	return callNet(co, address, func(context.Context) (netip.AddrPort, error) {
		addr, err := net.ResolveUDPAddr(network, address)
		if err == nil && addr.IP == nil { // an AddrPort without an address would be invalid
			addr.IP = net.IPv6unspecified
			if network == "udp4" {
				addr.IP = net.IPv4zero
			}
		}
		return unmapped(addr.AddrPort()), err
	}, nil)
}

// callNet calls f, a function of package net that blocks only while it looks up
// address. So f runs on a goroutine if address has a name in it, and else at once.
//
//coro:task
func callNet[T any](co *coro.Co, address string, f func(context.Context) (T, error), discard func(T)) (T, error) {
	if needsLookup(address) {
		return coro.Offload(co, f, discard)
	}
	return f(context.Background())
}

// needsLookup reports whether address names its host or its service.
func needsLookup(address string) bool {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return false
	}
	if _, err := strconv.Atoi(port); err != nil && port != "" {
		return true
	}
	_, err = netip.ParseAddr(host)
	return err != nil && host != ""
}

// checkNetwork accepts protocol with or without an IP version.
func checkNetwork(op, network, protocol string) error {
	if network == protocol || network == protocol+"4" || network == protocol+"6" {
		return nil
	}
	return &net.OpError{Op: op, Net: network, Err: net.UnknownNetworkError(network)}
}

// An ipVersion is the suffix of a network's name, which errors repeat.
type ipVersion uint8

const (
	anyIP ipVersion = iota
	onlyIPv4
	onlyIPv6
)

var versionSuffixes = [...]string{onlyIPv4: "4", onlyIPv6: "6"}

// versionOf takes a network that has passed checkNetwork.
func versionOf(network string) ipVersion {
	return ipVersion(slices.Index(versionSuffixes[:], network[len("tcp"):]))
}

// of returns the name of protocol's network.
func (v ipVersion) of(protocol string) string { return protocol + versionSuffixes[v] }

// reachableFrom gives an unspecified address the IP version that a socket bound to local can send to.
func reachableFrom(local netip.Addr, to netip.AddrPort) netip.AddrPort {
	switch {
	case !to.Addr().IsUnspecified():
		return to
	case local.Is4():
		return netip.AddrPortFrom(netip.IPv4Unspecified(), to.Port())
	case !local.IsUnspecified():
		return netip.AddrPortFrom(netip.IPv6Unspecified(), to.Port())
	}
	return to
}

// unmapped gives an IPv4 peer the same address whichever kind of socket met it.
func unmapped(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

// addrPortOf returns the zero value for an address that package net does not know.
func addrPortOf(a net.Addr) netip.AddrPort {
	if a, ok := a.(interface{ AddrPort() netip.AddrPort }); ok {
		return unmapped(a.AddrPort())
	}
	return netip.AddrPort{}
}

func netAddr(network string, a netip.AddrPort) net.Addr {
	switch {
	case !a.IsValid():
		return nil
	case strings.HasPrefix(network, "udp"):
		return net.UDPAddrFromAddrPort(a)
	}
	return net.TCPAddrFromAddrPort(a)
}
