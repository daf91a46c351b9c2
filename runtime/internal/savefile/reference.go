package savefile

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A reference is a pointer or a slice that is being loaded.
type reference struct {
	wire.Ref
	want    span    // what it points to, but for the address
	from    address // where it lies
	isSlice bool
	mark    wire.Mark
}

func (ref *reference) store(to address) {
	if ref.isSlice {
		ref.from.StoreSlice(to, ref.want.n)
	} else {
		ref.from.Store(to)
	}
}

// refer loads a reference. The first that points at an element of a run decides the run's Go
// type. One that points further in has to wait for that.
func (d *decoder) refer(ref reference) {
	switch {
	case ref.Object == wire.Nil:
		return
	case (ref.Object == wire.Nowhere) != (ref.want.n == 0 || ref.want.shape.size == 0):
		d.resized(ref)
		return
	case ref.Object == wire.Nowhere:
		ref.store(newSpan(ref.want.shape, 0).start)
		return
	}
	o := &d.file.Objects[ref.Object]
	switch {
	case d.objects[ref.Object].shape != nil:
		d.readPlaced(ref.Object)
	case o.Kind == wire.Asset:
		d.assetMemory(ref.Object)
	case len(ref.Path) <= 1 && d.fits(o.Type, ref.want.shape):
		d.load(ref.Object, ref.want.shape)
	default:
		ref.Path, ref.mark = slices.Clone(ref.Path), d.trail.Mark()
		d.postponed = append(d.postponed, ref)
		return
	}
	d.resolve(ref)
}

// resized loads a reference to something that took no memory and now does, or the reverse: a
// struct has gained its first field, or lost its last.
func (d *decoder) resized(ref reference) {
	if ref.want.shape.typ.Kind() != reflect.Struct && ref.want.n > 0 {
		d.failf("it no longer points to what it did")
	} else if zero, ok := d.allocate(ref.want.shape, ref.want.n); ok {
		ref.store(zero.start)
	}
	if ref.Object >= 0 && len(ref.Path) <= 1 && ref.want.shape.kind == structShape {
		if o := &d.file.Objects[ref.Object]; o.Kind == wire.Run && d.fits(o.Type, ref.want.shape) {
			d.bind(o.Type, ref.want.shape) // which reports the fields that it has lost
		}
	}
}

// load allocates a run, and queues it.
func (d *decoder) load(object int, s *shape) {
	if run, ok := d.allocate(s, d.file.Objects[object].Len); ok {
		d.objects[object].span = run
		d.enqueue(object, nil)
	}
}

// readPlaced queues a run that lies in a frame, at the first reference to it.
func (d *decoder) readPlaced(object int) {
	if o := &d.objects[object]; o.unread {
		o.unread = false
		d.enqueue(object, nil)
	}
}

// settle loads a reference that had to wait. If what pointed to the whole of its run has been
// dropped, the run's type is found by its name.
func (d *decoder) settle(ref reference) {
	d.trail.Resume(ref.mark)
	if saved := d.file.Objects[ref.Object].Type; d.objects[ref.Object].shape == nil {
		whole := d.orphanShape(saved)
		if whole == nil && len(ref.Path) <= 1 {
			d.mismatch(saved, ref.want.shape)
			return
		} else if whole == nil {
			d.failf("it points into a %s, which nothing else in the state points to now", saved.Name)
			return
		}
		d.load(ref.Object, whole)
		d.drain()
		d.trail.Resume(ref.mark)
	}
	d.resolve(ref)
}

// orphanShape returns the one struct that has or had the name of saved, or nil. It looks among the
// types that the root reaches, and then among those of the game's packages.
func (d *decoder) orphanShape(saved *wire.Type) *shape {
	t, known := d.types[saved]
	if !known && saved.Kind == wire.Struct && d.spend(len(namedTypes()), 16) {
		misfit := func(t reflect.Type) bool {
			return t == nil || t.Kind() != reflect.Struct || !d.fits(saved, d.shapeOf(t))
		}
		found := slices.DeleteFunc(slices.Collect(maps.Values(d.known[0])), misfit)
		if len(found) == 0 {
			for name, types := range namedTypes() {
				if name.path == d.home || d.OptedIn(name.path) {
					found = append(found, types...)
				}
			}
			found = slices.DeleteFunc(found, misfit)
		}
		if len(found) == 1 {
			t = found[0]
		}
		d.types[saved] = t
	}
	if t == nil {
		return nil
	}
	return d.shapeOf(t)
}

// resolve follows the path of a reference through a run whose type is known.
func (d *decoder) resolve(ref reference) {
	if d.err != nil {
		return
	}
	d.noteReference(ref.Object)
	at, saved := d.objects[ref.Object].span, d.file.Objects[ref.Object].Type
	for i, step := range ref.Path {
		var err error
		if step.Name != "" && i > 0 {
			at, saved, err = d.intoField(at, saved, step.Name)
		} else {
			at, saved, err = intoElement(at, saved, step, i == 0)
		}
		if err != nil {
			d.fail(err)
			return
		}
	}
	switch {
	case !sameMemory(at.shape, ref.want.shape):
		d.failf("it points to a %v, where a %v is needed", at.shape.typ, ref.want.shape.typ)
	case ref.want.n > at.n:
		d.failf("it needs %d elements, and points to %d", ref.want.n, at.n)
	default:
		ref.store(at.start)
	}
}

// intoElement steps from a run, or from its first value if that is an array, to the elements from an index on.
func intoElement(at span, saved *wire.Type, step wire.Step, inRun bool) (span, *wire.Type, error) {
	if !inRun {
		if at.shape.kind != arrayShape {
			return at, nil, fmt.Errorf("it points to an element of a %v, which is no array", at.shape.typ)
		}
		if at = spanOf(at.shape, at.start); saved != nil {
			saved = saved.Elem
		}
	}
	if step.Name != "" || step.Index >= at.n {
		return at, nil, errors.New("it points past the end of an array")
	}
	return span{at.at(step.Index), at.shape, at.n - step.Index}, saved, nil
}

// intoField steps to a field. saved is nil where the file does not describe the struct: in an
// asset, or in a field that is not state.
func (d *decoder) intoField(at span, saved *wire.Type, name string) (span, *wire.Type, error) {
	s := at.shape
	if s.kind == structShape && !s.sealed {
		if saved != nil && saved.Kind == wire.Struct {
			b := d.bind(saved, s)
			if i, has := b.indexes[name]; has && b.targets[i] != nil {
				return span{at.start.Plus(b.targets[i].offset), b.targets[i].shape, 1}, saved.Fields[i].Type, nil
			}
		}
		for _, fields := range [][]field{s.hidden, s.fields} {
			for _, f := range fields {
				if f.name == name || slices.Contains(f.was, name) {
					return span{at.start.Plus(f.offset), f.shape, 1}, nil, nil
				}
			}
		}
	}
	return at, nil, fmt.Errorf("it points to the field %s, which a %v no longer has", name, s.typ)
}

// asset returns the value that the options give a name, or fails.
func (d *decoder) asset(name string) reflect.Value {
	if d.assets == nil {
		d.assets = make(map[string]reflect.Value, len(d.config.Assets))
		for _, a := range d.assetsOf(d.config) {
			d.assets[a.Name] = a.Value
		}
	}
	v, ok := d.assets[name]
	if !ok {
		d.failf("it refers to the asset %q; pass corostate.Asset with that name", name)
	}
	return v
}

func (d *decoder) assetMemory(object int) {
	name := d.file.Objects[object].Name
	if v := d.asset(name); v.IsValid() {
		covered, ok := d.assetSpan(v)
		if d.objects[object].span = covered; !ok {
			d.failf("it points into the asset %q, which is now a %v", name, v.Type())
		}
	}
}

// mapReference loads a map, or a channel, which can only be an asset.
func (d *decoder) mapReference(ref wire.Ref, s *shape, p address) {
	if ref.Object == wire.Nil {
		return
	}
	var m reflect.Value
	switch {
	case ref.Object == wire.Nowhere || len(ref.Path) > 0:
		d.fail(damaged("a map is referred to as a pointer"))
	case d.file.Objects[ref.Object].Kind == wire.Asset:
		m = d.asset(d.file.Objects[ref.Object].Name)
	case s.refusal != nil:
		d.refuse(s)
	case d.objects[ref.Object].shape != nil:
		m = d.objects[ref.Object].value(0)
		d.noteReference(ref.Object)
	default:
		m = d.newMap(ref.Object, s)
	}
	switch {
	case d.err != nil:
	case m.Kind() != s.typ.Kind() || !m.CanConvert(s.typ):
		d.failf("it refers to a %v, where a %v is needed", m.Type(), s.typ)
	default:
		p.Value(s.typ).Set(m.Convert(s.typ))
	}
}

// newMap makes a map, which is filled once its keys and values are whole.
func (d *decoder) newMap(object int, s *shape) reflect.Value {
	o := &d.file.Objects[object]
	if !d.fits(o.Key, s.key()) {
		d.mismatch(o.Key, s.key())
	} else if !d.fits(o.Type, s.elem()) {
		d.mismatch(o.Type, s.elem())
	}
	if !d.spend(o.Len, 2*(s.key().size+s.elem().size)) {
		return reflect.Value{}
	}
	keys, values, variable := newSpan(s.key(), o.Len), newSpan(s.elem(), o.Len), newSpan(s, 1)
	m := variable.value(0)
	m.Set(reflect.MakeMapWithSize(s.typ, o.Len))
	d.objects[object].span = variable
	d.whenRead(func() error {
		for i := range o.Len {
			if !keys.value(i).Comparable() {
				return errors.New("one of its keys can no longer be compared")
			}
			m.SetMapIndex(keys.value(i), values.value(i))
		}
		if m.Len() < o.Len {
			return errors.New("two of its keys are now equal")
		}
		return nil
	})
	d.enqueue(object, func(r *wire.Reader) {
		for i := 0; i < o.Len && d.err == nil; i++ {
			d.origin.keyDepth = 1
			d.value(o.Key, keys.shape, r, keys.at(i))
			d.origin.keyDepth = 0
			d.trail.Enter("[…]")
			d.value(o.Type, values.shape, r, values.at(i))
			d.trail.Leave()
		}
	})
	return m
}
