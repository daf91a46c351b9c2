package savefile

import (
	"cmp"
	"slices"

	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A region is the target of pointers or slices, or a variable of a call.
type region struct {
	span
	users int   // 1 if only its call knows it, and else more
	block *node // that it lies in
}

// A node is a block of overlapping regions, a map, a box, a chain of calls or an asset.
type node struct {
	span
	kind    wire.ObjectKind
	users   int // of a block's regions
	number  int // in the file, or 0 if it has none yet
	mark    wire.Mark
	indexed bool  // a block was first met as a slice
	shared  bool  // a box was met in a field tagged coro:"shared"
	nesting int32 // of a box or a chain: how many chains it lies in
	entries *entries
	detail  *nodeDetail
}

// nodeDetail is what few nodes need.
type nodeDetail struct {
	asset   string
	waiting []entry // whose keys point here
	hashed  bool
	hash    uint64
}

func (n *node) details() *nodeDetail {
	if n.detail == nil {
		n.detail = new(nodeDetail)
	}
	return n.detail
}

// A surveyor finds the regions of a state. It passes over what is wrong, which the second pass
// meets in an order that is the same each time.
type surveyor struct {
	*session
	regions     []region
	regionIndex map[span]int32
	maps        map[address]*node
	walked      map[span]uint64 // boxes, and for long slices a bit for each of 64 elements
	stack       []span
	order       []placed
	nodes       []node // spare
}

func (v *surveyor) survey(root span) {
	for v.stack = push(v.stack, root); len(v.stack) > 0; {
		next := v.stack[len(v.stack)-1]
		v.stack = v.stack[:len(v.stack)-1]
		v.walkAll(next)
	}
	v.merge()
}

func (v *surveyor) walkAll(s span) {
	if s.shape.refers {
		for i := range s.n {
			v.walk(s.shape, s.at(i))
		}
	}
}

func (v *surveyor) walk(s *shape, p address) {
	if s.refusal != nil {
		return
	}
	switch s.kind {
	case arrayShape:
		v.walkAll(spanOf(s, p))
	case listShape:
		v.walkAll(target(s, p))
	case structShape, callShape:
		for i := range s.fields {
			v.walkField(&s.fields[i], p)
		}
	case pointerShape, sliceShape:
		v.reach(target(s, p), 2)
	case mapShape:
		v.reachMap(s, p)
	case interfaceShape, funcShape:
		if held, err := v.contents(s, p); err == nil && held.shape != nil && held.shape.refers {
			if !held.shape.wire.Kind.IsBoxed() {
				v.walk(held.shape, held.start)
			} else if v.walked[held.span] == 0 {
				v.walked[held.span], v.stack = 1, push(v.stack, held.span)
			}
		}
	case formShape:
		if view, err := v.viewOf(s, p); err == nil {
			v.walk(s.form.view, view)
		}
	case chainShape, frameShape:
		for call, err := range v.callsAt(s, p) {
			if err == nil && call.shape.refers {
				v.stack = push(v.stack, call)
			}
		}
	}
}

func (v *surveyor) walkField(f *field, base address) {
	switch {
	case f.home > ownField:
		users := 1
		if f.home == capturedCell {
			users = 2
		}
		v.reach(f.variable(base), users)
	case f.shape.refers && !f.shared:
		v.walk(f.shape, base.Plus(f.offset))
	}
}

// variable returns the memory of a call's variable.
func (f *field) variable(frame address) span {
	p := frame.Plus(f.offset)
	if f.home >= ownCell {
		p = p.Load()
	}
	return spanOf(f.shape, p)
}

func (v *surveyor) reach(s span, users int) {
	if s.start.IsNil() || s.size() == 0 || v.assetOver(s) != nil {
		return
	}
	if i, known := v.regionIndex[s]; known {
		v.regions[i].users = 2
		return
	}
	v.regionIndex[s] = int32(len(v.regions))
	v.regions = push(v.regions, region{span: s, users: users})
	switch {
	case !s.shape.refers:
	case s.n <= 64:
		v.stack = push(v.stack, s)
	default:
		v.pushUnwalked(s)
	}
}

// pushUnwalked leaves out the elements of s that another slice has brought. Otherwise the n
// tails of one array would take n² steps.
func (v *surveyor) pushUnwalked(s span) {
	first, phase := s.begin()/s.shape.size, s.begin()%s.shape.size
	for i := 0; i < s.n; {
		index := first + uintptr(i)
		n := min(64-int(index%64), s.n-i)
		key, bits := span{shape: s.shape, n: int(index/64*s.shape.size + phase)}, ^uint64(0)>>(64-n)<<(index%64)
		if seen := v.walked[key]; bits&^seen != 0 {
			v.walked[key], v.stack = seen|bits, push(v.stack, span{s.at(i), s.shape, n})
		}
		i += n
	}
}

func (v *surveyor) reachMap(s *shape, p address) {
	id := p.Load()
	if id.IsNil() || v.maps[id] != nil || v.assetsByID[id] != nil {
		return
	}
	m := p.Value(s.typ)
	keys, values := newSpan(s.key(), m.Len()), newSpan(s.elem(), m.Len())
	for i, it := 0, m.MapRange(); i < keys.n && it.Next(); i++ {
		keys.value(i).SetIterKey(it)
		values.value(i).SetIterValue(it)
	}
	v.maps[id] = v.newNode(node{kind: wire.Entries, entries: &entries{keys: keys, values: values}})
	v.stack = push(push(v.stack, keys), values)
}

func (v *surveyor) newNode(n node) *node {
	if len(v.nodes) == cap(v.nodes) {
		v.nodes = make([]node, 0, max(2*cap(v.nodes), 64))
	}
	v.nodes = append(v.nodes, n)
	return &v.nodes[len(v.nodes)-1]
}

// placed is a region by its address.
type placed struct {
	begin  uintptr
	region int32
}

// merge gives each region its block. Of regions that begin together the outermost comes first,
// so each lies in the latest block, or lengthens it, or begins the next.
func (v *surveyor) merge() {
	v.order = slices.Grow(v.order, len(v.regions))
	for i := range v.regions {
		v.order = append(v.order, placed{v.regions[i].begin(), int32(i)})
	}
	slices.SortFunc(v.order, func(a, b placed) int {
		if a.begin != b.begin {
			return cmp.Compare(a.begin, b.begin)
		}
		return outerFirst(v.regions[a.region].span, v.regions[b.region].span)
	})
	var block *node
	for _, next := range v.order {
		r := &v.regions[next.region]
		if block == nil || r.begin() >= block.end() {
			block = v.newNode(node{kind: wire.Run, span: r.span})
		} else if r.end() > block.end() && sameMemory(r.shape, block.shape) {
			block.n = int((r.end() - block.begin()) / block.shape.size)
		}
		r.block = block
		block.users += r.users
	}
}

func outerFirst(a, b span) int {
	if order := cmp.Or(cmp.Compare(b.end(), a.end()), cmp.Compare(b.shape.depth, a.shape.depth)); order != 0 {
		return order
	}
	return cmp.Compare(a.shape.concrete().Name, b.shape.concrete().Name)
}

// pathTo appends the way from the start of block to that of inner, which it covers.
func pathTo(path []wire.Step, block, inner span) (_ []wire.Step, ok bool) {
	if block.start == inner.start && block.shape == inner.shape {
		return path, true
	}
	s, offset, room := block.shape, inner.begin()-block.begin(), block.n
	for inRun := true; ; {
		if inRun {
			i := int(offset / s.size)
			path, offset, room = append(path, wire.Step{Index: i}), offset%s.size, room-i
		}
		if offset == 0 && sameMemory(s, inner.shape) {
			return path, inner.n <= room
		}
		if inRun = s.kind == arrayShape; inRun {
			s, room = s.elem(), s.length
			continue
		}
		f := s.fieldOver(offset)
		if f == nil {
			return nil, false
		}
		path, s, offset, room = append(path, wire.Step{Name: f.name}), f.shape, offset-f.offset, 1
	}
}

func (s *shape) fieldOver(offset uintptr) *field {
	for _, fields := range [][]field{s.fields, s.hidden} {
		for i := range fields {
			if f := &fields[i]; f.offset <= offset && offset < f.offset+f.shape.size {
				return f
			}
		}
	}
	return nil
}
