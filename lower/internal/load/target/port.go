package target

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// portList is what "go tool dist list" prints for the newest Go that corogen supports. It is
// not asked of the installed Go, since two versions could then choose different targets and
// write different bytes. A test keeps it in step.
//
//go:embed ports.txt
var portList string

// ports returns a target for every port, with cgo as it would be on its own machine. Those
// that games are most often built for come first, so that they are tried first.
var ports = sync.OnceValue(func() (targets []Target) {
	for port := range strings.FieldsSeq(portList) {
		goos, goarch, _ := strings.Cut(port, "/")
		targets = append(targets, Target{GOOS: goos, GOARCH: goarch, Cgo: goarch != "wasm", Foreign: true})
	}
	systemRank := func(t Target) int {
		return rank(t.GOOS, "linux", "windows", "darwin", "js", "wasip1", "android", "ios", "freebsd", "openbsd", "netbsd")
	}
	archRank := func(t Target) int {
		if t.GOOS == "darwin" || t.GOOS == "ios" || t.GOOS == "android" {
			return rank(t.GOARCH, "arm64", "amd64", "arm")
		}
		return rank(t.GOARCH, "amd64", "arm64", "386", "arm", "riscv64")
	}
	slices.SortStableFunc(targets, func(a, b Target) int {
		return cmp.Or(cmp.Compare(systemRank(a), systemRank(b)), cmp.Compare(archRank(a), archRank(b)))
	})
	return targets
})

// rank returns the index of name in preferred. Any other name comes after those.
func rank(name string, preferred ...string) int {
	if i := slices.Index(preferred, name); i >= 0 {
		return i
	}
	return len(preferred)
}

// Ports returns a target with the given tags for every port, in the order in which to try them.
func Ports(tags string) []Target {
	targets := slices.Clone(ports())
	for i := range targets {
		targets[i].Tags = tags
	}
	return targets
}

// Archs returns the architectures for which packages can be loaded, sorted.
func Archs() []string {
	var archs []string
	for _, port := range ports() {
		archs = append(archs, port.GOARCH)
	}
	slices.Sort(archs)
	return slices.Compact(archs)
}
