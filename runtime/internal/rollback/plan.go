package rollback

import (
	"reflect"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// alignment is that of each region's bytes in a checkpoint. No Go type needs more.
const alignment = 8

func aligned(n uintptr) uintptr { return (n + alignment - 1) &^ (alignment - 1) }

// A plan says how to walk and copy the values of one type.
type plan struct {
	met
	guess int32 // the object that is likely to be met next

	id     int32 // odd for a pooled type
	size   uintptr
	stored uintptr // the size in a checkpoint, which leaves out most of what is not state
	ops    []op
	spans  []span // the bytes that are state
	whole  bool   // that is all of them

	// watched lists the words that decide what a scan finds, unless the plan is volatile and
	// that depends on more.
	watched  []word
	volatile bool
	pattern  *memory.Pattern // of those words, if the plan allows that quicker way

	entries *mapPlan // set if the region is a map, and not a variable that holds one
	t       *classify.Type
	use     use
	built   bool
}

// met is some of what the current walk has met of one plan. It spares most pointers the search for their object.
type met struct {
	last       uintptr // the value that a pointer led to last
	lastSlice  uintptr // likewise for a slice
	lastLength int
	from, to   uintptr // the longest region
}

// A use is the way in which a walk has come to a value.
type use uint8

const (
	plain   use = iota
	pooled      // by a pointer to what a pool may recycle
	owned       // the same, and nothing else needs it once the pointer's holder has gone
	boxed       // it lies in an interface, a function value or a copy, and must not be locked
	key         // boxed, and all its fields count, since they make its identity
	spare       // it lies past the length of a slice: its bytes are state, and nothing that they point to
	entries     // it is a map's contents
)

func isPooled(id int32) bool   { return id&1 != 0 }
func (p *plan) isPooled() bool { return isPooled(p.id) }

func (p *plan) pointerTo(addr memory.Addr) any { return addr.Value(p.t.Reflect).Addr().Interface() }

// An op is a place in a value that a walk must look at. Unless its kind says otherwise, a pointer lies there.
type op struct {
	kind   opKind
	offset uintptr
	at     uintptr // the offset in a checkpoint
	target *plan
	extra  *plan   // for a slice, the plan of its spare capacity, if that is state
	number uintptr // for opArray its length, and for opGuarded the offset of the flag
	t      *classify.Type
}

type opKind uint8

const (
	opPointer   opKind = iota
	opSlice            // the length and capacity follow
	opKeep             // what it points to is no state, or never changes
	opInterface        // the word for its type comes before
	opMap
	opFunc
	opGuarded   // a pointer that is good only while a flag is set
	opClaim     // a pointer that is good only while the engine says so
	opWaker     // likewise
	opUnlessNil // a pointer that is refused unless it is nil

	opArray  // no pointer: the values of target
	opLock   // no pointer: the mutex of a Future
	opRefuse // no pointer: a value that is refused
)

// A word is at offset in a value, and at at in its copy.
type word struct{ offset, at uint32 }

// A span is size bytes of state, or else an array of values that have gaps.
type span struct {
	offset, at, size uintptr
	element          *plan
}

// save copies count values to their bytes in a checkpoint.
func (p *plan) save(to []byte, from memory.Addr, count uintptr) {
	if p.whole {
		copy(to, from.Bytes(count*p.size))
		return
	}
	for i := range count {
		for _, s := range p.spans {
			to, from := to[i*p.stored+s.at:], from.Plus(i*p.size+s.offset)
			if s.element != nil {
				s.element.save(to, from, s.size/s.element.size)
			} else {
				copy(to, from.Bytes(s.size))
			}
		}
	}
}

// restore is the reverse of save. The checkpoint must still keep alive what its bytes point to.
func (p *plan) restore(to memory.Addr, from []byte, count uintptr) {
	if p.whole {
		if bytes, saved := to.Bytes(count*p.size), from[:count*p.size]; string(bytes) != string(saved) {
			p.restorePointers(to, from, count)
			memory.Overwrite(bytes, saved)
		}
		return
	}
	p.restorePointers(to, from, count)
	p.restoreSpans(to, from, count)
}

// restorePointers writes the pointers in the way that the collector needs. Copying the bytes
// afterwards leaves them as they are.
func (p *plan) restorePointers(to memory.Addr, from []byte, count uintptr) {
	if len(p.ops) == 0 {
		return
	}
	for i := range count {
		for j := range p.ops {
			switch o := &p.ops[j]; {
			case o.kind < opArray:
				word, saved := to.Plus(i*p.size+o.offset), memory.Of(&from[i*p.stored+o.at]).Load()
				if word.Load() != saved {
					word.Store(saved)
				}
			case o.kind == opArray && o.target.size > 0:
				o.target.restorePointers(to.Plus(i*p.size+o.offset), from[i*p.stored+o.at:], o.number)
			}
		}
	}
}

func (p *plan) restoreSpans(to memory.Addr, from []byte, count uintptr) {
	for i := range count {
		for _, s := range p.spans {
			to, from := to.Plus(i*p.size+s.offset), from[i*p.stored+s.at:]
			if s.element != nil {
				s.element.restoreSpans(to, from, s.size/s.element.size)
			} else if bytes := to.Bytes(s.size); string(bytes) != string(from[:s.size]) {
				memory.Overwrite(bytes, from[:s.size])
			}
		}
	}
}

// A planKey identifies a plan.
type planKey struct {
	t   reflect.Type
	use use
}
