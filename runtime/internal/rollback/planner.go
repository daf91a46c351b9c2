package rollback

import (
	"reflect"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// A planner turns the verdicts of package classify into plans.
type planner struct {
	rules *classify.Rules
	plans map[planKey]*plan
	all   []*plan
	built int // all before this index are built
}

// plan returns the plan for t, with those of all the types that it mentions.
func (pl *planner) plan(t reflect.Type, u use) *plan {
	p := pl.declare(pl.rules.Of(t), u)
	pl.finish()
	return p
}

func (pl *planner) finish() {
	for ; pl.built < len(pl.all); pl.built++ {
		pl.build(pl.all[pl.built])
	}
}

// canonical has the engine's own type for those that are defined over it, so that each object has one plan.
var canonical = map[classify.Kind]reflect.Type{
	classify.Scheduler: reflect.TypeFor[engine.Scheduler](),
	classify.Group:     reflect.TypeFor[engine.Group](),
	classify.Co:        reflect.TypeFor[engine.Co](),
}

// declare returns a plan that may not be built yet, since a type can point to itself.
func (pl *planner) declare(t *classify.Type, u use) *plan {
	if base, ok := canonical[t.Kind]; ok {
		t = pl.rules.Of(base)
	}
	k := planKey{t.Reflect, u}
	if t.Kind == classify.Refused { // a field may be refused although its type is not
		k.t = nil
	} else if p := pl.plans[k]; p != nil {
		return p
	}
	p := &plan{t: t, use: u, size: t.Reflect.Size(), id: int32(2*len(pl.all) + 2)}
	if u == pooled || u == owned {
		p.id++
	}
	pl.plans[k], pl.all = p, append(pl.all, p)
	return p
}

// pointee returns the plan for a t that a pointer leads to. holder is the interface that the
// pointer lies in, or nil.
func (pl *planner) pointee(t *classify.Type, holder reflect.Type) *plan {
	switch {
	case t.Kind != classify.Struct || t.Reflect.Size() == 0:
		return pl.declare(t, plain)
	case t.Frame && holder != nil && holder.Implements(frameType), t.Runtime && engine.BelongsToCoroutine(t.Reflect):
		return pl.declare(t, owned)
	case t.Frame || mayBePooled(t):
		return pl.declare(t, pooled)
	}
	return pl.declare(t, plain)
}

var frameType = reflect.TypeFor[engine.Frame]()

// neverPooled lists those internal types of which a game may have many, and that need no holds.
var neverPooled = map[string]bool{"Page": true, "Queue": true, "join": true, "wakerState": true}

// mayBePooled errs towards yes, so that the runtime can begin to pool a type without a change here.
func mayBePooled(t *classify.Type) bool {
	return t.Runtime && strings.Contains(t.Reflect.PkgPath(), "/runtime/internal/") && !neverPooled[classify.BaseName(t.Reflect)]
}

func (pl *planner) build(p *plan) {
	if p.built {
		return
	}
	p.built = true
	if p.use == entries {
		p.size, p.volatile, p.entries = 1, true, newMapPlan(p.t.Reflect, pl.inline(p.t.Key, key), pl.inline(p.t.Elem, boxed))
		return
	}
	b := builder{planner: pl, p: p}
	b.add(p.t, 0)
	b.addSpan(p.size)
	p.stored, p.whole = p.size-b.saved, !b.hasGaps
	p.volatile = p.t.Kind == classify.Scheduler || !p.watch(p, 0, 0)
	p.pattern = p.newPattern()
}

// inline returns the plan of a value that lies inside another, and so is needed at once.
func (pl *planner) inline(t *classify.Type, outer use) *plan {
	if outer == pooled || outer == owned {
		outer = plain
	}
	p := pl.declare(t, outer)
	pl.build(p)
	return p
}

// A builder lays out one plan, from its first byte to its last.
type builder struct {
	*planner
	p       *plan
	spanned uintptr // the bytes before this are in spans, or in gaps
	saved   uintptr // by how much the gaps so far shorten the copy
	hasGaps bool
}

func (b *builder) addOp(o op) {
	if b.p.use == spare && o.kind < opArray {
		o.kind = opKeep
	}
	o.at = o.offset - b.saved
	b.p.ops = append(b.p.ops, o)
}

// addSpan notes that the bytes since the last gap are state, up to end.
func (b *builder) addSpan(end uintptr) {
	if end > b.spanned {
		b.p.spans = append(b.p.spans, span{offset: b.spanned, at: b.spanned - b.saved, size: end - b.spanned})
	}
}

// addGap leaves size bytes out of the spans, of which the copy needs only stored. Offsets in
// the copy keep their alignment.
func (b *builder) addGap(offset, size, stored uintptr) {
	if size > 0 {
		b.addSpan(offset)
		b.spanned, b.hasGaps = offset+size, true
		b.saved += (size - stored) &^ (alignment - 1)
	}
}

func (b *builder) add(t *classify.Type, offset uintptr) {
	switch t.Kind {
	case classify.Scalar:
	case classify.String, classify.Time, classify.Location, classify.Error:
		b.addShared(t.Reflect, offset)
	case classify.Pointer:
		b.addOp(op{kind: opPointer, offset: offset, target: b.pointee(t.Elem, nil)})
	case classify.Slice:
		b.addOp(op{kind: opSlice, offset: offset, target: b.declare(t.Elem, plain), extra: b.declare(t.Elem, spare)})
	case classify.Map:
		b.addOp(op{kind: opMap, offset: offset, target: b.declare(t, entries)})
	case classify.Interface:
		b.addOp(op{kind: opInterface, offset: offset + memory.WordSize, t: t})
	case classify.Func:
		b.addOp(op{kind: opFunc, offset: offset})
	case classify.Array:
		b.addArray(b.inline(t.Elem, b.p.use), offset, uintptr(t.Reflect.Len()))
	case classify.Claim:
		b.addOp(op{kind: opClaim, offset: offset, target: b.pointee(t.Fields[0].Type.Elem, nil)})
	case classify.Waker:
		b.addOp(op{kind: opWaker, offset: offset, target: b.pointee(t.Fields[0].Type.Elem, nil)})
	case classify.Refused:
		b.addRefused(t, offset)
	default:
		for i := range t.Fields {
			b.addField(t, &t.Fields[i], offset)
		}
	}
}

func (b *builder) addRefused(t *classify.Type, offset uintptr) {
	switch t.Reflect.Kind() {
	case reflect.Chan, reflect.UnsafePointer, reflect.Pointer, reflect.Map, reflect.Slice:
		b.addOp(op{kind: opUnlessNil, offset: offset, t: t})
		return
	}
	if b.p.use != spare {
		b.addOp(op{kind: opRefuse, offset: offset, t: t})
	}
	b.addGap(offset, t.Reflect.Size(), 0)
}

func (b *builder) addArray(element *plan, offset, length uintptr) {
	if length == 0 {
		return
	}
	if len(element.ops) > 0 {
		b.addOp(op{kind: opArray, offset: offset, target: element, number: length})
	}
	if at := offset - b.saved; !element.whole {
		b.addGap(offset, length*element.size, length*element.stored)
		b.p.spans = append(b.p.spans, span{offset, at, length * element.size, element})
	}
}

func (b *builder) addField(owner *classify.Type, f *classify.Field, base uintptr) {
	offset := base + f.Offset
	switch {
	case f.Role == classify.Shared, f.Role == classify.Skipped && b.p.use == key:
		b.addShared(f.Reflect, offset)
	case owner.Runtime && f.Name == "combinator": // Race, All or AllErr, of a deferred call
		b.addShared(f.Reflect, offset)
	case f.Role == classify.Skipped:
		b.addGap(offset, f.Reflect.Size(), 0)
	case f.Guard != nil:
		b.addOp(op{kind: opGuarded, offset: offset, target: b.pointee(f.Type.Elem, nil), number: base + f.Guard.Offset})
	case f.Reflect == mutexType && isFuture(owner) && f.Index == 0 && b.p.use != key:
		if b.p.use == plain || b.p.isPooled() {
			b.addOp(op{kind: opLock, offset: offset, target: b.declare(f.Type, plain)})
		}
		b.addGap(offset, f.Reflect.Size(), 0)
	case owner.Runtime && f.Type.Kind == classify.Slice && !isTypeArgument(owner, f):
		// The runtime never looks past the length of its own slices.
		b.addOp(op{kind: opSlice, offset: offset, target: b.declare(f.Type.Elem, plain)})
	default:
		b.add(f.Type, offset)
	}
}

// isTypeArgument reports whether f may be the T of a generic type of the runtime, such as an Event's value.
func isTypeArgument(owner *classify.Type, f *classify.Field) bool {
	return strings.HasSuffix(owner.Reflect.Name(), "]") && !f.Type.Elem.Runtime && classify.BaseName(owner.Reflect) != "List"
}

var mutexType, futureType = reflect.TypeFor[sync.Mutex](), reflect.TypeFor[coro.Future[struct{}]]()

func isFuture(t *classify.Type) bool {
	return t.Reflect.PkgPath() == futureType.PkgPath() && classify.BaseName(t.Reflect) == classify.BaseName(futureType)
}

// addShared adds a value whose own bytes are state, and nothing that they point to.
func (b *builder) addShared(t reflect.Type, offset uintptr) {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			b.addShared(t.Field(i).Type, offset+t.Field(i).Offset)
		}
	case reflect.Array:
		element := builder{planner: b.planner, p: &plan{size: t.Elem().Size(), stored: t.Elem().Size(), whole: true}}
		element.addShared(t.Elem(), 0)
		b.addArray(element.p, offset, uintptr(t.Len()))
	case reflect.Interface:
		b.addOp(op{kind: opKeep, offset: offset + memory.WordSize})
	case reflect.String, reflect.Pointer, reflect.UnsafePointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		b.addOp(op{kind: opKeep, offset: offset})
	}
}
