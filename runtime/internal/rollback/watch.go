package rollback

import "github.com/corogen/corogen/runtime/internal/memory"

// A plan watches the words that decide what a scan of its values finds. While they stay the same,
// a walk need not scan again: see retrace.go.

// maxWatched bounds the size of a plan for a type with long arrays.
const maxWatched = 1024

// watch adds the words of a value with the plan inner, and reports whether comparing them is enough.
func (p *plan) watch(inner *plan, offset, at uintptr) bool {
	for _, o := range inner.ops {
		offset, at := offset+o.offset, at+o.at
		words := uintptr(1)
		switch o.kind {
		case opGuarded, opClaim, opWaker, opLock, opRefuse:
			return false
		case opArray:
			for i := range o.number {
				if !p.watch(o.target, offset+i*o.target.size, at+i*o.target.stored) {
					return false
				}
			}
			continue
		case opInterface:
			offset, at, words = offset-memory.WordSize, at-memory.WordSize, 2
		case opSlice:
			words = 3
		}
		if len(p.watched) >= maxWatched || offset > 1<<30 {
			return false
		}
		for i := range words {
			p.watched = append(p.watched, word{uint32(offset + i*memory.WordSize), uint32(at + i*memory.WordSize)})
		}
	}
	return true
}

// unchanged reports whether the watched words of count values are those of their copies.
func (p *plan) unchanged(values, copies memory.Addr, count uintptr) bool {
	var difference uintptr
	for i := uintptr(0); i < count && difference == 0; i++ {
		value, saved := values.Plus(i*p.size), copies.Plus(i*p.stored)
		for _, w := range p.watched {
			difference |= value.Plus(uintptr(w.offset)).Word() ^ saved.Plus(uintptr(w.at)).Word()
		}
	}
	return difference == 0
}

// maxPattern bounds the size of a plan's pattern.
const maxPattern = 4096

// newPattern returns the pattern of p's watched words, or nil if its values need more care.
func (p *plan) newPattern() *memory.Pattern {
	if p.volatile || !p.whole || len(p.watched) == 0 || p.size > maxPattern || p.size != aligned(p.size) {
		return nil
	}
	offsets := make([]uint32, len(p.watched))
	for i, w := range p.watched {
		offsets[i] = w.offset
	}
	return memory.NewPattern(p.size, offsets)
}

// copyUnchanged copies regions of count values to data, unless that is nil, for as long as their
// watched words are those in old. It returns how many it has copied.
func (p *plan) copyUnchanged(data, old []byte, regions []memory.Addr, count uintptr) int {
	switch {
	case p.volatile:
		return 0
	case p.pattern != nil:
		return p.pattern.CopyWhileSame(data, old, regions, count)
	}
	for i, addr := range regions {
		at := uintptr(i) * aligned(p.stored*count)
		if len(p.watched) > 0 && !p.unchanged(addr, memory.Of(&old[at]), count) {
			return i
		}
		if data != nil {
			p.save(data[at:], addr, count)
		}
	}
	return len(regions)
}
