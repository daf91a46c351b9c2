package load

import (
	"bytes"
	"context"
	"fmt"
	"go/build"
	"go/build/constraint"
	"math/bits"
	"os/exec"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/twin"
)

// A target is a build configuration. It is comparable.
type target struct {
	goos, goarch string // both "" for whatever the go command would choose
	cgo          bool   // unused if goos is ""
	tags         string // separated by commas
	foreign      bool   // not the go command's own platform, so nothing is compiled for it
	// exact: tags has the toolchain's own tags too, such as go1.27, whichever Go is installed.
	// Such a target is foreign.
	exact bool
}

// build returns t, which is spelled out, in the terms of package twin.
func (t target) build() twin.Build {
	b := twin.Build{GOOS: t.goos, GOARCH: t.goarch}
	for tag := range strings.SplitSeq(t.tags, ",") {
		if tag != "" && !b.Has(tag) {
			b = b.Toggle(tag)
		}
	}
	if t.cgo {
		b = b.Toggle("cgo")
	}
	return b
}

// targetOf returns the exact target for b.
func targetOf(b twin.Build) target {
	t := target{goos: b.GOOS, goarch: b.GOARCH, cgo: b.Has("cgo"), foreign: true, exact: true}
	if t.cgo {
		b = b.Toggle("cgo")
	}
	t.tags = b.Tags
	return t
}

func (t target) environ() []string {
	if t.goos == "" {
		return nil
	}
	cgo := "0"
	if t.cgo {
		cgo = "1"
	}
	return []string{"GOOS=" + t.goos, "GOARCH=" + t.goarch, "CGO_ENABLED=" + cgo}
}

func (t target) buildFlags() []string {
	if t.goos == "" && t.tags == "" {
		return nil // GOFLAGS may have tags
	}
	tags := strings.Split(t.tags, ",")
	if t.exact {
		tags = slices.DeleteFunc(tags, isToolchainTag) // the standard library must not see them
	}
	return []string{"-tags=" + strings.Join(tags, ",")}
}

// ports lists the platforms that corogen tries for an excluded file, in order.
var ports = []struct{ goos, goarchs string }{
	{"linux", "amd64 arm64 386 arm riscv64 loong64 ppc64le ppc64 s390x mips64le mips64 mipsle mips"},
	{"windows", "amd64 arm64 386"},
	{"darwin", "arm64 amd64"},
	{"js", "wasm"},
	{"wasip1", "wasm"},
	{"android", "arm64 amd64 arm 386"},
	{"ios", "arm64 amd64"},
	{"freebsd", "amd64 arm64 386 arm"},
	{"openbsd", "amd64 arm64 386 arm ppc64 riscv64"},
	{"netbsd", "amd64 arm64 386 arm"},
	{"dragonfly", "amd64"},
	{"solaris", "amd64"},
	{"illumos", "amd64"},
	{"aix", "ppc64"},
	{"plan9", "amd64 386 arm"},
}

// Archs returns the architectures for which packages can be loaded, sorted.
func Archs() []string {
	var archs []string
	for _, port := range ports {
		archs = append(archs, strings.Fields(port.goarchs)...)
	}
	slices.Sort(archs)
	return slices.Compact(archs)
}

// A host is the configuration that the go command chooses by itself.
type host struct {
	target
	releaseTags, toolTags []string
}

func askHost(ctx context.Context, dir string, base target) (*host, error) {
	const format = `{{with context}}{{.GOOS}};{{.GOARCH}};{{.CgoEnabled}};{{join .BuildTags ","}};{{join .ReleaseTags ","}};{{join .ToolTags ","}}{{end}}`
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{"list", "-f", format}, base.buildFlags(), []string{"unsafe"})...)
	cmd.Dir = dir
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	fields := strings.Split(strings.TrimSpace(string(out)), ";")
	if err != nil || len(fields) != 6 {
		return nil, fmt.Errorf("go list: %v: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return &host{
		target:      target{goos: fields[0], goarch: fields[1], cgo: fields[2] == "true", tags: fields[3]},
		releaseTags: strings.Split(fields[4], ","),
		toolTags:    strings.Split(fields[5], ","),
	}, nil
}

// allPorts returns a target for every port, with cgo as it would be on its own machine.
func allPorts(tags string) (targets []target) {
	for _, port := range ports {
		for goarch := range strings.FieldsSeq(port.goarchs) {
			targets = append(targets, target{goos: port.goos, goarch: goarch, cgo: goarch != "wasm", tags: tags, foreign: true})
		}
	}
	return targets
}

// platforms returns the host's target and then one for every other port.
func (h *host) platforms() []target {
	others := slices.DeleteFunc(allPorts(h.tags), func(t target) bool { return t.goos == h.goos && t.goarch == h.goarch })
	return append([]target{h.target}, others...)
}

// forArch returns a target with the given architecture, on the host's system if there is one.
func (h *host) forArch(goarch string) (target, bool) {
	targets := slices.DeleteFunc(h.platforms(), func(t target) bool { return t.goarch != goarch })
	if len(targets) == 0 {
		return target{}, false
	}
	return targets[max(0, slices.IndexFunc(targets, func(t target) bool { return t.goos == h.goos }))], true
}

func (h *host) includes(t target, expr constraint.Expr) bool {
	return matches(build.Context{
		GOOS: t.goos, GOARCH: t.goarch, CgoEnabled: t.cgo, Compiler: "gc",
		BuildTags: strings.Split(t.tags, ","), ReleaseTags: h.releaseTags, ToolTags: h.toolTags,
	}, "x.go", expr)
}

// maxFreeTags bounds the search for a target, which tries every combination.
const maxFreeTags = 10

// targetNear returns the target nearest to first that satisfies expr, whose free
// tags are given. An architecture that was asked for is kept if it can be.
func (h *host) targetNear(first target, expr constraint.Expr, free []string) (target, bool) {
	platforms := h.platforms()
	sameArch := slices.DeleteFunc(slices.Clone(platforms), func(t target) bool { return t.goarch != first.goarch })
	return h.search(slices.Concat(sameArch, platforms), expr, free)
}

// canonicalFor returns a target that satisfies expr, which may be nil, and is the same on every host.
func (h *host) canonicalFor(expr constraint.Expr) (target, bool) {
	platforms := allPorts("")
	if expr == nil {
		return platforms[0], true
	}
	free := freeTags(expr)
	if len(free) > maxFreeTags {
		return target{}, false
	}
	return h.search(platforms, expr, free)
}

// spellOut fills in what t leaves to the go command.
func (h *host) spellOut(t target) target {
	if t.goos == "" {
		t = h.target
	}
	t.foreign = false
	return t
}

// same reports whether a and b include the same files.
func (h *host) same(a, b target) bool { return h.spellOut(a) == h.spellOut(b) }

// portIndex returns the place of t's platform in ports.
func (h *host) portIndex(t target) int {
	t = h.spellOut(t)
	return slices.IndexFunc(allPorts(""), func(port target) bool { return port.goos == t.goos && port.goarch == t.goarch })
}

// search returns the first of platforms that satisfies expr, with as few of the free tags changed as it takes.
func (h *host) search(platforms []target, expr constraint.Expr, free []string) (target, bool) {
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
			if h.includes(t, expr) {
				return t, true
			}
		}
	}
	return target{}, false
}

func (t target) toggle(tag string) target {
	if tag == "cgo" {
		t.cgo = !t.cgo
		return t
	}
	tags := strings.FieldsFunc(t.tags, func(r rune) bool { return r == ',' })
	if i := slices.Index(tags, tag); i >= 0 {
		tags = slices.Delete(tags, i, i+1)
	} else {
		tags = append(tags, tag)
	}
	t.tags = strings.Join(tags, ",")
	return t
}

// freeTags returns the tags of expr that a build may set or not, sorted. By
// convention no build sets "ignore".
func freeTags(expr constraint.Expr) []string {
	var tags []string
	expr.Eval(func(tag string) bool { // Eval visits every tag
		if !isPlatformTag(tag) && !strings.HasPrefix(tag, "go1.") && tag != "gc" && tag != "gccgo" && tag != "ignore" {
			tags = append(tags, tag)
		}
		return true
	})
	slices.Sort(tags)
	return slices.Compact(tags)
}

// describe returns "" for the go command's own choice, or else a phrase such as " for windows/amd64".
func (t target) describe() string {
	if t.goos == "" {
		return ""
	}
	text := " for " + t.goos + "/" + t.goarch
	if !t.cgo && t.goarch != "wasm" && t.exact {
		text += " without cgo"
	}
	if t.tags != "" {
		text += " with -tags " + t.tags
	}
	return text
}
