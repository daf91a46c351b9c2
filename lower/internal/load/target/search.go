package target

import (
	"go/build"
	"go/build/constraint"
	"math/bits"
	"slices"
	"strings"
)

// MaxFreeTags bounds the search for a target, which tries every combination.
const MaxFreeTags = 10

// A Host is the configuration that the go command chooses by itself.
type Host struct {
	Target
	ReleaseTags, ToolTags []string
}

// platforms returns the host's target and then one for every other port.
func (h *Host) platforms() []Target {
	others := slices.DeleteFunc(Ports(h.Tags), func(t Target) bool { return t.GOOS == h.GOOS && t.GOARCH == h.GOARCH })
	return append([]Target{h.Target}, others...)
}

// ForArch returns a target with the given architecture, on the host's system if there is one.
func (h *Host) ForArch(goarch string) (Target, bool) {
	targets := slices.DeleteFunc(h.platforms(), func(t Target) bool { return t.GOARCH != goarch })
	if len(targets) == 0 {
		return Target{}, false
	}
	return targets[max(0, slices.IndexFunc(targets, func(t Target) bool { return t.GOOS == h.GOOS }))], true
}

// SpellOut fills in what t leaves to the go command.
func (h *Host) SpellOut(t Target) Target {
	if t.GOOS == "" {
		t = h.Target
	}
	t.Foreign = false
	return t
}

// Same reports whether a and b include the same files.
func (h *Host) Same(a, b Target) bool { return h.SpellOut(a) == h.SpellOut(b) }

// PortIndex returns the place of t's platform among the Ports.
func (h *Host) PortIndex(t Target) int {
	t = h.SpellOut(t)
	return slices.IndexFunc(Ports(""), func(port Target) bool { return port.GOOS == t.GOOS && port.GOARCH == t.GOARCH })
}

// Near returns the target nearest to first that satisfies expr with the installed
// toolchain. An architecture that was asked for is kept if it can be.
func (h *Host) Near(first Target, expr constraint.Expr) (Target, bool) {
	platforms := h.platforms()
	sameArch := slices.DeleteFunc(slices.Clone(platforms), func(t Target) bool { return t.GOARCH != first.GOARCH })
	return search(slices.Concat(sameArch, platforms), FreeTags(expr), h.includer(expr))
}

// Canonical returns a target that satisfies expr, which may be nil, and is the same on
// every host. It is Exact if expr needs or excludes a Go that is later than floor.
func (h *Host) Canonical(expr constraint.Expr, floor Floor) (Target, bool) {
	if expr == nil {
		return ports()[0], true
	}
	releases := floor.LaterReleases(expr)
	if len(releases) == 0 {
		return search(ports(), FreeTags(expr), h.includer(expr))
	}
	free := slices.Compact(slices.Sorted(slices.Values(append(releases, FreeTags(expr)...))))
	t, ok := search(ports(), free, func(t Target) bool { return floor.Satisfies(t.Build(), expr) })
	return Of(t.Build()), ok
}

// includer returns a test of whether the installed toolchain finds expr true under a target.
func (h *Host) includer(expr constraint.Expr) func(Target) bool {
	return func(t Target) bool {
		return matches(build.Context{
			GOOS: t.GOOS, GOARCH: t.GOARCH, CgoEnabled: t.Cgo, Compiler: "gc",
			BuildTags: strings.Split(t.Tags, ","), ReleaseTags: h.ReleaseTags, ToolTags: h.ToolTags,
		}, "x.go", expr)
	}
}

// search returns the first of platforms that is ok, with as few of the free tags changed as it takes.
func search(platforms []Target, free []string, ok func(Target) bool) (Target, bool) {
	if len(free) > MaxFreeTags {
		return Target{}, false
	}
	changes := make([]uint, 1<<len(free))
	for i := range changes {
		changes[i] = uint(i)
	}
	slices.SortStableFunc(changes, func(a, b uint) int { return bits.OnesCount(a) - bits.OnesCount(b) })
	for _, platform := range platforms {
		for _, change := range changes {
			t := platform
			for i, tag := range free {
				if change&(1<<i) != 0 {
					t = t.toggle(tag)
				}
			}
			if ok(t) {
				return t, true
			}
		}
	}
	return Target{}, false
}
