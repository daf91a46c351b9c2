package savefile

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// An encoder writes a state that has been surveyed. After the first error it writes nothing useful.
type encoder struct {
	surveyor
	tables wire.Writer
	out    []byte
	spare  []byte  // for the file that a checksum is of
	queue  []*node // by number
	trail  wire.Trail
	path   []wire.Step
	calls  []span
	err    error
	memory uint64 // that loading will take

	inShared bool  // the value is that of a field tagged coro:"shared"
	nesting  int32 // as in the node that is being written
	// The first type in an interface that a load would not find. Any other problem is told first,
	// since it says more: that the type is a socket, say.
	unnamed   *classify.Problem
	unnamedAt wire.Mark
	unsorted
}

var changed = &classify.Problem{What: "it changed while it was being saved", Fix: "save between Ticks, from the goroutine that ticks"}

func (e *encoder) fail(problem *classify.Problem) {
	if e.err == nil {
		located := *problem
		if path := e.trail.String(); path != "" {
			located.What = path + ": " + located.What
		}
		e.err = located.At(classify.Path{})
	}
}

// encode writes the state that the pointer in root reaches.
func (e *encoder) encode(root span) error {
	e.survey(root)
	e.trail.Enter(signature(root.shape.typ.Elem()))
	e.number(e.newNode(node{kind: wire.Box, span: root}))
	for next := 0; e.err == nil && (next < len(e.queue) || len(e.woken) > 0); {
		if next == len(e.queue) {
			e.lateEntries()
			continue
		}
		e.object(e.queue[next])
		next++
		if len(e.out) > wire.MaxBytes {
			e.fail(pastLimit(e.tables.CheckLimits(len(e.out))))
		}
	}
	if e.unnamed != nil {
		e.trail.Resume(e.unnamedAt)
		e.fail(e.unnamed)
	}
	return e.err
}

// number returns the number of n in the file. The first call gives it one, and queues it.
func (e *encoder) number(n *node) int {
	if n.number == 0 {
		n.number, n.mark = len(e.queue), e.trail.Mark()
		e.queue = push(e.queue, n)
		if n.detail != nil {
			e.woken = append(e.woken, n.detail.waiting...)
		}
	}
	return n.number
}

func (e *encoder) object(n *node) {
	e.trail.Resume(n.mark)
	e.inShared, e.nesting = n.shared, n.nesting
	switch n.kind {
	case wire.Asset:
		e.tables.Object(wire.Object{Kind: n.kind, Name: n.detail.asset})
	case wire.Entries:
		e.tables.Object(wire.Object{Kind: n.kind, Key: n.entries.keys.shape.wire, Type: n.entries.values.shape.wire})
		e.firstEntries(n)
	case wire.Chain:
		if e.nesting++; e.nesting > maxNesting && e.forFile {
			e.fail(pastLimit(errNesting))
		}
		e.tables.Object(wire.Object{Kind: n.kind})
		e.contentsOf(n)
	default:
		e.tables.Object(wire.Object{Kind: n.kind, Type: n.shape.wire})
		e.memory += uint64(n.size())
		e.contentsOf(n)
	}
}

// contentsOf writes a run, a box or a chain.
func (e *encoder) contentsOf(n *node) {
	switch {
	case n.kind == wire.Chain:
		e.chain(n.shape, n.start)
	case n.kind == wire.Box:
		e.value(n.shape, n.start)
	default:
		e.elements(n.span, n.n > 1 || n.indexed)
	}
}

// elements writes a count, and that many values.
func (e *encoder) elements(s span, indexed bool) {
	e.out = wire.AppendCount(e.out, s.n)
	if s.shape.wire.Kind == wire.Byte && s.n > 0 {
		e.out = append(e.out, s.start.Bytes(s.size())...)
		return
	}
	for i := 0; i < s.n && e.err == nil; i++ {
		if indexed && s.shape.refers {
			e.trail.EnterIndex(i)
			e.value(s.shape, s.at(i))
			e.trail.Leave()
		} else {
			e.value(s.shape, s.at(i))
		}
	}
}

// value writes the value at p, and reports whether a struct must keep it: whether it is not zero.
func (e *encoder) value(s *shape, p address) (keep bool) {
	if s.refusal != nil && !e.inShared && !e.isAsset(s, p) {
		if s.kind == structShape || s.kind == arrayShape || !p.Load().IsNil() {
			e.fail(s.refusal)
		}
		e.out = append(e.out, 0)
		return false
	}
	if s.notForFile != nil && e.forFile && !p.Value(s.typ).IsZero() {
		e.fail(s.notForFile)
	}
	start := len(e.out)
	switch s.kind {
	case scalarShape:
		e.out = appendScalar(e.out, s.typ.Kind(), p)
		return e.out[start] != 0 || len(e.out) > start+2 // a complex number has two parts
	case structShape, callShape:
		return e.fields(s, p)
	case arrayShape:
		// An array is kept even if it is zero, so that a file is in proportion to what it loads.
		e.elements(spanOf(s, p), true)
		return s.size > 0
	case listShape:
		e.elements(target(s, p), true)
	case pointerShape:
		e.reference(target(s, p), false)
	case sliceShape:
		if elements := target(s, p); e.reference(elements, true) {
			e.out = wire.AppendCount(e.out, elements.n)
		}
	case mapShape, opaqueShape:
		e.mapReference(p.Load())
	case interfaceShape, funcShape:
		e.dynamic(s, p)
	case formShape:
		view, err := e.viewOf(s, p)
		if err != nil {
			e.fail(err)
			return false
		}
		return e.value(s.form.view, view)
	case chainShape, frameShape:
		if len(framesAt(s, p)) == 0 {
			e.out = append(e.out, 0)
		} else {
			e.owned(node{kind: wire.Chain, span: span{p, s, 1}})
		}
	}
	return e.err == nil && e.out[start] != 0
}

func appendScalar(b []byte, kind reflect.Kind, p address) []byte {
	switch kind {
	case reflect.Bool, reflect.Uint8:
		return append(b, *memory.As[byte](p))
	case reflect.Int:
		return binary.AppendVarint(b, int64(*memory.As[int](p)))
	case reflect.Int8:
		return binary.AppendVarint(b, int64(*memory.As[int8](p)))
	case reflect.Int16:
		return binary.AppendVarint(b, int64(*memory.As[int16](p)))
	case reflect.Int32:
		return binary.AppendVarint(b, int64(*memory.As[int32](p)))
	case reflect.Int64:
		return binary.AppendVarint(b, *memory.As[int64](p))
	case reflect.Uint, reflect.Uintptr:
		return binary.AppendUvarint(b, uint64(*memory.As[uint](p)))
	case reflect.Uint16:
		return binary.AppendUvarint(b, uint64(*memory.As[uint16](p)))
	case reflect.Uint32:
		return binary.AppendUvarint(b, uint64(*memory.As[uint32](p)))
	case reflect.Uint64:
		return binary.AppendUvarint(b, *memory.As[uint64](p))
	case reflect.Float32:
		return wire.AppendFloat(b, float64(*memory.As[float32](p)))
	case reflect.Float64:
		return wire.AppendFloat(b, *memory.As[float64](p))
	case reflect.Complex64:
		return appendComplex(b, complex128(*memory.As[complex64](p)))
	case reflect.Complex128:
		return appendComplex(b, *memory.As[complex128](p))
	}
	return wire.AppendString(b, *memory.As[string](p))
}

func appendComplex(b []byte, c complex128) []byte {
	return wire.AppendFloat(wire.AppendFloat(b, real(c)), imag(c))
}

// fields writes a mask, and the fields of a struct or call that are not zero.
func (e *encoder) fields(s *shape, p address) (keep bool) {
	mask := len(e.out)
	if cap(e.out)-mask < 128 {
		e.out = slices.Grow(e.out, mask) // as push does
	}
	e.out = append(e.out, make([]byte, wire.MaskLen(len(s.fields)))...)
	if s.kind == callShape {
		e.trail.EnterCall(s.wire)
	}
	for i := 0; i < len(s.fields) && e.err == nil; i++ {
		f, start := &s.fields[i], len(e.out)
		var present bool
		if f.home == plainField && !f.shape.refers {
			present = e.value(f.shape, p.Plus(f.offset))
		} else {
			e.trail.Enter(f.name)
			present = e.field(f, p)
			e.trail.Leave()
		}
		if present {
			e.out[mask+i/8] |= 1 << (i % 8)
			keep = true
		} else {
			e.out = e.out[:start]
		}
	}
	if s.kind == callShape {
		e.trail.Leave()
	}
	return keep
}

func (e *encoder) field(f *field, base address) (keep bool) {
	p := base.Plus(f.offset)
	switch {
	case f.shared && !e.inShared:
		e.inShared = true
		defer func() { e.inShared = false }()
		return e.value(f.shape, p)
	case f.home == plainField:
		return e.value(f.shape, p)
	case f.home != ownField:
		v := f.variable(base)
		if i, known := e.regionIndex[v]; !known || e.regions[i].block.users > 1 {
			e.out = append(e.out, 1)
			e.reference(v, false)
			return true
		}
		p = v.start
	}
	e.out = append(e.out, 0)
	return e.value(f.shape, p)
}

// reference writes a pointer or the start of a slice, and reports whether that is not nil.
func (e *encoder) reference(to span, indexed bool) bool {
	switch {
	case to.start.IsNil():
		e.out = e.tables.AppendRef(e.out, wire.Ref{Object: wire.Nil})
		return false
	case to.size() == 0:
		e.out = e.tables.AppendRef(e.out, wire.Ref{Object: wire.Nowhere})
		return true
	}
	block := e.assetOver(to)
	if block == nil && e.inShared {
		e.notAnAsset()
		return true
	}
	if block == nil {
		i, known := e.regionIndex[to]
		if !known {
			e.fail(changed)
			return false
		}
		block = e.regions[i].block
	}
	path, ok := pathTo(e.path[:0], block.span, to)
	if !ok {
		e.fail(&classify.Problem{What: fmt.Sprintf("it points into a %v, at something that is no field or element", block.shape.typ), Fix: "keep a pointer to the whole"})
		return false
	}
	if len(path) == 1 && path[0].Index == 0 {
		path = path[:0]
	}
	if e.path = path; block.number == 0 && e.mode == writing {
		block.indexed = indexed
	}
	e.refer(block, path)
	return true
}

func (e *encoder) mapReference(id address) {
	switch {
	case id.IsNil():
		e.out = append(e.out, 0)
	case e.assetsByID[id] != nil:
		e.refer(e.assetsByID[id], nil)
	case e.inShared:
		e.notAnAsset()
	case e.maps[id] == nil:
		e.fail(changed)
	default:
		e.refer(e.maps[id], nil)
	}
}

// notAnAsset writes a reference from a shared field. A checksum can tell only that it is not nil.
func (e *encoder) notAnAsset() {
	if e.forFile {
		e.fail(&classify.Problem{What: `it is tagged coro:"shared", so a file needs a name for its target`, Fix: "pass corostate.Asset"})
	}
	e.out = e.tables.AppendRef(e.out, wire.Ref{Object: wire.Nowhere})
}

func (e *encoder) refer(to *node, path []wire.Step) {
	if e.mode != writing {
		e.referDetached(to, path)
		return
	}
	e.out = e.tables.AppendRef(e.out, wire.Ref{Object: e.number(to), Path: path})
}

// owned writes the reference to a box or a chain.
func (e *encoder) owned(n node) {
	if e.mode != writing {
		e.ownedDetached(&n)
		return
	}
	n.shared, n.nesting = e.inShared, e.nesting
	e.out = wire.AppendCount(e.out, e.number(e.newNode(n)))
}

// choice writes which Symbol, Concrete or Call a value is.
func (e *encoder) choice(t *wire.Type) {
	if e.mode != writing {
		e.choiceDetached(t)
		return
	}
	e.out = wire.AppendCount(e.out, e.tables.Type(t)+1)
}

func (e *encoder) dynamic(s *shape, p address) {
	held, err := e.contents(s, p)
	switch {
	case err != nil && e.inShared && !e.forFile:
		e.choice(e.leaf(wire.Symbol, "shared"))
		return
	case err != nil:
		e.fail(err)
		return
	case held.choice == nil:
		e.out = append(e.out, 0)
		return
	}
	e.choice(held.choice)
	if held.shape == nil {
		return
	}
	if !held.shape.wire.Kind.IsBoxed() {
		e.value(held.shape, held.start)
	} else {
		e.owned(node{kind: wire.Box, span: held.span})
	}
	if e.forFile && s.kind == interfaceShape && e.unnamed == nil && !e.canName(held.shape) {
		e.unnamed, e.unnamedAt = notInUniverse(held.choice.Name), e.trail.Mark()
	}
}

// chain writes the calls of the frames at p.
func (e *encoder) chain(s *shape, p address) {
	first := len(e.calls)
	for call, problem := range e.callsAt(s, p) {
		if problem != nil {
			e.fail(problem)
			break
		}
		e.calls = append(e.calls, call)
	}
	calls := e.calls[first:]
	e.out = wire.AppendCount(e.out, len(calls))
	for _, call := range calls {
		if call.shape.notForFile != nil && e.forFile {
			e.fail(call.shape.notForFile)
		}
		e.choice(call.shape.wire)
		e.fields(call.shape, call.start)
		e.memory += uint64(call.shape.size)
	}
	e.calls = e.calls[:first]
}
