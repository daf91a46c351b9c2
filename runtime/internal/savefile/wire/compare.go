package wire

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Difference is a place at which two states differ, and what each has there.
type Difference struct{ Path, A, B string }

func (d *Difference) Error() string {
	return fmt.Sprintf("%s is %s in one and %s in the other", d.Path, d.A, d.B)
}

// Compare returns the difference that is nearest to the root, or nil if a and b are equal.
func Compare(a, b *File) *Difference {
	c := &comparison{a: a, b: b, partner: make([]int, len(a.Objects)), taken: make([]bool, len(b.Objects))}
	c.trail.Enter(strings.TrimPrefix(a.Objects[0].Type.Name, "*"))
	c.queue = []objectPair{{mark: c.trail.Mark()}}
	for i := 0; i < len(c.queue) && c.found == nil; i++ {
		c.objects(c.queue[i])
	}
	return c.found
}

// A comparison walks two files in step, and pairs each object of one with one of the other.
type comparison struct {
	a, b    *File
	partner []int  // by object of a: its object in b, or 0
	taken   []bool // by object of b
	queue   []objectPair
	trail   Trail
	found   *Difference
}

type objectPair struct {
	a, b    int
	mark    Mark
	indexed bool // it was reached by a slice
}

// same notes a difference unless a and b are equal, and reports whether none has been found.
func (c *comparison) same(a, b string) bool {
	if a != b && c.found == nil {
		c.found = &Difference{c.trail.String(), a, b}
	}
	return c.found == nil
}

func (c *comparison) objects(pair objectPair) {
	c.trail.Resume(pair.mark)
	oa, ob := &c.a.Objects[pair.a], &c.b.Objects[pair.b]
	ra, rb := c.a.Open(pair.a), c.b.Open(pair.b)
	if oa.Kind != ob.Kind || oa.Kind == Asset {
		c.same(oa.describe(), ob.describe())
		return
	}
	for i := 0; i < min(oa.Len, ob.Len) && c.found == nil; i++ {
		switch {
		case oa.Kind == Chain:
			c.calls(ra.Choice(), rb.Choice(), &ra, &rb)
		case oa.Kind == Entries:
			key := ra
			c.trail.Enter("[" + key.show(oa.Key, "#"+strconv.Itoa(i)) + "]")
			c.values(oa.Key, ob.Key, &ra, &rb)
			c.values(oa.Type, ob.Type, &ra, &rb)
			c.trail.Leave()
		case pair.indexed || oa.Len > 1:
			c.trail.EnterIndex(i)
			c.values(oa.Type, ob.Type, &ra, &rb)
			c.trail.Leave()
		default:
			c.values(oa.Type, ob.Type, &ra, &rb)
		}
	}
	c.same(oa.describe(), ob.describe())
}

func (o *Object) describe() string {
	switch o.Kind {
	case Asset:
		return "the asset " + strconv.Quote(o.Name)
	case Chain:
		return fmt.Sprintf("%d calls deep", o.Len)
	}
	return fmt.Sprintf("of length %d", o.Len)
}

// Place describes a Call: its task, and where in that it stands.
func (t *Type) Place() string {
	if len(t.Wait) == 0 || t.Wait[0] == "" {
		return ShortName(t.Name)
	}
	return ShortName(t.Name) + " at " + t.Wait[0]
}

// ShortName drops the package and the type arguments from the full name of a task.
func ShortName(name string) string {
	base, _, _ := strings.Cut(name, "[")
	base = base[strings.LastIndexByte(base, '/')+1:]
	return base[strings.IndexByte(base, '.')+1:]
}

func (c *comparison) calls(ta, tb *Type, ra, rb *Reader) {
	if c.same(ta.Place(), tb.Place()) && c.same(fmt.Sprint(ta.Name, ta.Wait), fmt.Sprint(tb.Name, tb.Wait)) {
		c.trail.EnterCall(ta)
		c.fields(ta, tb, ra, rb)
		c.trail.Leave()
	}
}

func (c *comparison) fields(ta, tb *Type, ra, rb *Reader) {
	if !slices.EqualFunc(ta.Fields, tb.Fields, func(a, b Field) bool { return a.Name == b.Name }) {
		c.same(ta.describeFields(), tb.describeFields())
		return
	}
	maskA, maskB := ra.Bytes(MaskLen(len(ta.Fields))), rb.Bytes(MaskLen(len(tb.Fields)))
	for i, f := range ta.Fields {
		inA, inB := maskA[i/8]>>(i%8)&1 != 0, maskB[i/8]>>(i%8)&1 != 0
		if !inA && !inB || c.found != nil {
			continue
		}
		fromA, fromB := ra, rb
		if !inA {
			fromA = new(Zeros(f.Type))
		} else if !inB {
			fromB = new(Zeros(tb.Fields[i].Type))
		}
		c.trail.Enter(f.Name)
		c.values(f.Type, tb.Fields[i].Type, fromA, fromB)
		c.trail.Leave()
	}
}

func (t *Type) describeFields() string {
	var names []string
	for _, f := range t.Fields {
		names = append(names, f.Name)
	}
	return t.Name + "{" + strings.Join(names, ", ") + "}"
}

func (c *comparison) values(ta, tb *Type, ra, rb *Reader) {
	if ta.Kind != tb.Kind || ta.Name != tb.Name {
		c.same(ta.describeType(), tb.describeType())
	}
	if c.found != nil {
		return
	}
	switch ta.Kind {
	default:
		c.same(ra.show(ta, ""), rb.show(tb, ""))
	case List:
		na, nb := ra.Len(), rb.Len()
		for i := 0; i < min(na, nb) && c.found == nil; i++ {
			c.trail.EnterIndex(i)
			c.values(ta.Elem, tb.Elem, ra, rb)
			c.trail.Leave()
		}
		c.lengths(na, nb)
	case Struct:
		c.fields(ta, tb, ra, rb)
	case Call:
		c.calls(ta, tb, ra, rb)
	case Pointer, Map:
		c.refs(ra.Ref(), rb.Ref(), false)
	case Slice:
		a, na := ra.Slice()
		b, nb := rb.Slice()
		c.lengths(na, nb)
		c.refs(a, b, true)
	case Calls:
		c.owned(ra.Owned(), rb.Owned())
	case Dynamic:
		c.dynamic(ra, rb)
	case Variable:
		a, b := ra.IsShared(), rb.IsShared()
		forms := map[bool]string{true: "reached from elsewhere too", false: "the call's own"}
		if c.same(forms[a], forms[b]) && a {
			c.refs(ra.Ref(), rb.Ref(), false)
		} else {
			c.values(ta.Elem, tb.Elem, ra, rb)
		}
	}
}

func (t *Type) describeType() string {
	if t == nil {
		return "nil"
	}
	if t.Kind >= Symbol {
		return t.Name
	}
	return fmt.Sprintf("a %s of kind %d", t.Name, t.Kind)
}

func (c *comparison) lengths(a, b int) {
	if a != b {
		c.same(fmt.Sprintf("of length %d", a), fmt.Sprintf("of length %d", b))
	}
}

func (c *comparison) dynamic(ra, rb *Reader) {
	ta, tb := ra.Choice(), rb.Choice()
	switch {
	case !c.same(ta.describeType(), tb.describeType()) || ta == nil || ta.Elem == nil || tb.Elem == nil:
	case ta.Elem.Kind.IsBoxed() && tb.Elem.Kind.IsBoxed():
		c.owned(ra.Owned(), rb.Owned())
	default:
		c.values(ta.Elem, tb.Elem, ra, rb)
	}
}

func (c *comparison) owned(a, b int) {
	ref := func(object int) Ref {
		if object == 0 {
			return Ref{Object: Nil}
		}
		return Ref{Object: object}
	}
	c.refs(ref(a), ref(b), false)
}

func (c *comparison) refs(a, b Ref, indexed bool) {
	if !c.same(a.describe(), b.describe()) || a.Object < 0 {
		return
	}
	switch partner := c.partner[a.Object]; {
	case partner == 0 && !c.taken[b.Object]:
		c.partner[a.Object], c.taken[b.Object] = b.Object, true
		if len(a.Path) > 0 {
			c.trail.Enter(" (the whole that it points into)")
			defer c.trail.Leave()
		}
		c.queue = append(c.queue, objectPair{a.Object, b.Object, c.trail.Mark(), indexed})
	case partner != b.Object:
		c.same(fmt.Sprintf("a reference to object %d", a.Object), fmt.Sprintf("a reference to another, number %d", b.Object))
	}
}

func (r Ref) describe() string {
	switch {
	case r.Object == Nil:
		return "nil"
	case r.Object == Nowhere:
		return "empty"
	case len(r.Path) == 0:
		return "not nil"
	}
	var t Trail
	for _, step := range r.Path {
		if step.Name == "" {
			t.EnterIndex(step.Index)
		} else {
			t.Enter(step.Name)
		}
	}
	return "a pointer to " + t.String()
}

// show reads a number, bool or string as text. For any other value it reads nothing.
func (r *Reader) show(t *Type, otherwise string) string {
	switch t.Kind {
	case Bool:
		return strconv.FormatBool(r.Uint() != 0)
	case Byte:
		return strconv.Itoa(int(r.Byte()))
	case Int:
		return strconv.FormatInt(r.Int(), 10)
	case Uint:
		return strconv.FormatUint(r.Uint(), 10)
	case Float:
		return strconv.FormatFloat(r.Float(), 'g', -1, 64)
	case Complex:
		return fmt.Sprint(complex(r.Float(), r.Float()))
	case String:
		return strconv.Quote(r.Text())
	}
	return otherwise
}
