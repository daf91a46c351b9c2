// Package classify says what is state. Rollback, checksums and save files all ask it, so they agree.
//
// The state is all that a root pointer reaches. A walk starts with the root's [Type], and the Type's
// [Kind] tells it what to do with a value:
//
//	type Game struct {
//		Score  int                      // Scalar
//		Guards []*Guard                 // a Slice of Pointers to a Struct
//		Level  *Level   `coro:"shared"` // the pointer is state, and the level is not
//		Audio  *Mixer   `coro:"-"`      // not state
//		Done   chan int                 // Refused
//	}
//
// Only a value can be refused, since a type says too little: a nil channel is harmless, and an
// interface may hold anything. So classifying never fails. A walk that meets a Refused value
// reports the Type's [Problem], with the [Path] that led there.
//
// # Whose type is it?
//
// Copying the inside of another module's type may break what its author relies on: a texture, say,
// or a connection. So such a type is refused if it holds pointers, unless it is listed in
// standard.go or the game includes it. See owner.go.
//
// # Invariants
//
//   - For one [Rules], each reflect.Type has one Type, which never changes once Of has returned it.
//   - Rules are safe for concurrent use.
//   - Nothing here looks at a value.
package classify

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/corogen/corogen/runtime/internal/catalog"
)

// A Kind tells a walk how to treat a value.
type Kind uint8

const (
	Scalar Kind = iota // a bool or a number
	String
	Pointer
	Slice
	Array
	Struct
	Map
	Interface // ask Of about its dynamic type
	Func      // ask the catalog, and report UnknownFunc if it has no name

	// These never change, so only a file needs to look inside.
	Time     // time.Time
	Location // *time.Location
	Error    // another module's error: a pointer, or a value that holds some

	// These are the engine's structs, under any name that is defined over them. They have Fields.
	Scheduler
	Group
	Handle
	Co
	Waker // refers to nothing once it is spent
	Claim // the inside of a Task, which refers to nothing once it is used

	Refused // a nil channel or unsafe.Pointer is state all the same
)

// A Type is the verdict on a reflect.Type.
type Type struct {
	Reflect reflect.Type
	Kind    Kind
	Elem    *Type    // of a Pointer, Slice, Array or Map
	Key     *Type    // of a Map
	Fields  []Field  // of a struct, without the blank ones
	Problem *Problem // if it is Refused

	// Runtime reports that a package of the runtime declares it.
	Runtime bool
	// Frame reports a struct that is the state of a call of a task or a generator.
	Frame bool
}

// A Field is a field of a struct.
type Field struct {
	Name   string
	Was    []string // its earlier names
	Index  int
	Offset uintptr
	Role   Role
	// Type is nil unless the Role is State. Reflect is always set.
	Type    *Type
	Reflect reflect.Type
	// Guard, if it is set, is a bool field of the same struct. While that is false, this field may
	// point to what is now someone else's, and must not be followed.
	Guard *reflect.StructField
}

// A Role says how much of a field is state.
type Role uint8

const (
	State   Role = iota
	Shared       // its own bytes are state, and nothing that they point to
	Skipped      // none of it
)

// Rules classify types for one kind of root and one set of included types.
type Rules struct {
	// Catalog knows the packages that have opted in.
	Catalog *catalog.Index

	root     reflect.Type
	includes []reflect.Type
	owners   owners

	mu    sync.Mutex
	types map[reflect.Type]*Type
}

var (
	rulesMu sync.Mutex
	known   = map[reflect.Type][]*Rules{} // by root
)

// RulesFor returns the rules for a root of the given type. They are kept, so a second call is cheap.
func RulesFor(root reflect.Type, includes []reflect.Type) *Rules {
	index := catalog.Load()
	rulesMu.Lock()
	defer rulesMu.Unlock()
	for _, r := range known[root] {
		if r.Catalog == index && slices.Equal(r.includes, includes) {
			return r
		}
	}
	r := &Rules{Catalog: index, root: root, includes: slices.Clone(includes), types: map[reflect.Type]*Type{}}
	r.owners = newOwners(root, includes, index)
	known[root] = append(known[root], r)
	return r
}

// Of classifies t, and all the types that it mentions.
func (r *Rules) Of(t reflect.Type) *Type {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.of(t)
}

func (r *Rules) of(t reflect.Type) *Type {
	if c := r.types[t]; c != nil {
		return c
	}
	c := &Type{Reflect: t, Runtime: isRuntime(t), Frame: isFrame(t)}
	r.types[t] = c // first, since t may mention itself
	if c.Kind, c.Problem = r.kindOf(c); c.Problem != nil {
		c.Kind = Refused
		return c
	}
	switch c.Kind {
	case Pointer, Slice, Array:
		c.Elem = r.of(t.Elem())
	case Map:
		c.Key, c.Elem = r.of(t.Key()), r.of(t.Elem())
	case Struct, Scheduler, Group, Handle, Co, Waker, Claim:
		if c.Fields, c.Problem = r.fieldsOf(c); c.Problem != nil {
			c.Kind = Refused
		}
	}
	return c
}

var plainKinds = map[reflect.Kind]Kind{
	reflect.String: String, reflect.Pointer: Pointer, reflect.Slice: Slice, reflect.Array: Array,
	reflect.Struct: Struct, reflect.Map: Map, reflect.Interface: Interface, reflect.Func: Func,
}

func (r *Rules) kindOf(c *Type) (Kind, *Problem) {
	t := c.Reflect
	if kind, ok := engineKind(t); ok {
		return kind, nil
	}
	if kind, ok := standardKind(t); ok {
		return kind, nil
	}
	if p := neverState(t); p != nil {
		return Refused, p
	}
	kind := plainKinds[t.Kind()]
	switch {
	case c.Runtime || kind == Interface || kind == Func:
		return kind, nil
	case c.Frame && !r.Catalog.OptedIn(t.PkgPath()):
		return Refused, notOptedIn(t)
	case kind == Pointer && t.Implements(errorType) && r.owners.isForeign(t.Elem()):
		return Error, nil
	case !r.owners.isForeign(t) || !holdsPointers(t):
		return kind, nil
	case t.Implements(errorType):
		return Error, nil
	}
	return Refused, foreign(t)
}

var errorType = reflect.TypeFor[error]()

func (r *Rules) fieldsOf(c *Type) ([]Field, *Problem) {
	var fields []Field
	for i := range c.Reflect.NumField() {
		declared := c.Reflect.Field(i)
		if declared.Name == "_" {
			continue
		}
		f := Field{Name: declared.Name, Index: i, Offset: declared.Offset, Reflect: declared.Type}
		if err := f.parseTag(declared.Tag); err != nil {
			return nil, &Problem{
				What: fmt.Sprintf("the field %s of %s has %v", f.Name, c.Reflect, err),
				Fix:  `write coro:"-", coro:"shared" or coro:"was=Old"`,
			}
		}
		applyRuntimeRules(c, declared, &f)
		if f.Role == State && f.Type == nil {
			f.Type = r.of(declared.Type)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// holdsPointers reports whether a t refers to memory that may change. A string does not.
func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		if _, immutable := standardKind(t); immutable {
			return false
		}
		for i := range t.NumField() {
			if holdsPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 && t.Kind() != reflect.String
}
