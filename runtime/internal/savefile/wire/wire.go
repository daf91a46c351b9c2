// Package wire is the syntax of a save file. It knows nothing of Go's types or of the
// engine. docs/save-format.md is its specification.
//
// A file describes itself. Take this state:
//
//	type Guard struct {
//		HP    int
//		Buddy *Guard
//	}
//	a := &Guard{HP: 3}
//	a.Buddy = &Guard{Buddy: a}
//
// Its file has a table of names, a table of types that use the names, and a list of objects
// whose values are read by those types:
//
//	type 0    int "number"
//	type 1    pointer "*Guard"
//	type 2    struct "Guard" {HP: type 0, Buddy: type 1}
//	object 0  a box of type 1: → object 1
//	object 1  a run of one type 2: {HP: 3, Buddy: → object 2}
//	object 2  a run of one type 2: {Buddy: → object 1}
//
// So a file can be checked ([Parse]) and compared with another ([Compare]) with no help from
// the program that wrote it, and a later program can pass over a field that it has dropped.
//
// # Invariants
//
// Parse checks these, so that whoever reads a [File] meets no error of syntax.
//
//   - A type is made only of earlier types, to a bounded depth. Values nest more deeply only
//     by way of other objects, so reading one takes a bounded stack.
//   - Every value takes at least one byte, so no count is larger than the bytes that follow it.
//   - Every reference is to an object of the right kind.
//   - A box or a chain of calls has at most one reference, from an earlier object.
package wire

// Version is the version of the format that this package writes, and the latest that it reads.
const Version = 1

const (
	magic     = "corosave"
	headerLen = len(magic) + 12 // then the version, and the body's length and checksum
)

// The limits of a file.
const (
	MaxBytes   = 1 << 30
	MaxObjects = 1 << 26
	MaxTypes   = 1 << 16
	MaxName    = 1 << 12 // bytes in one name
	MaxDepth   = 100     // of types within types
)

// A Kind says how a type's values are written. Files hold these numbers.
type Kind uint8

const (
	Bool Kind = iota + 1
	Byte
	Int
	Uint
	Float
	Complex
	String
	List // an array, or a list within one of the runtime's values
	Struct
	Pointer
	Slice
	Map
	Dynamic // an interface or a function
	Calls   // a chain of calls

	// No element, and no field of a Struct, has one of these kinds.
	Call     // one of Calls, a pending deferred call, or a closure
	Variable // of a Call: a value, or a pointer to one that others can reach
	Symbol   // what a Dynamic holds, if its name says it all
	Concrete // what a Dynamic holds, with a value
)

// IsNumber reports whether values of this kind are numbers.
func (k Kind) IsNumber() bool { return Byte <= k && k <= Complex }

// IsBoxed reports whether a Dynamic keeps a value of this kind in an object of its own.
func (k Kind) IsBoxed() bool { return k == List || k == Struct || k >= Dynamic }

// A Type is an entry of a file's table of types.
type Type struct {
	Kind   Kind
	Name   string
	Elem   *Type    // of a List, Variable or Concrete
	Fields []Field  // of a Struct or Call
	Wait   []string // of a Call: what identifies its place in the source, the first of it for people

	Index int // in the table of a parsed file
	depth int
}

// Width returns how many fields a value of t has.
func (t *Type) Width() int {
	if t.Kind == Variable {
		t = t.Elem
	}
	return len(t.Fields)
}

// A Field is a field of a struct or a variable of a call.
type Field struct {
	Name string
	Type *Type
}

func (k Kind) hasElem() bool   { return k == List || k == Variable || k == Concrete }
func (k Kind) hasFields() bool { return k == Struct || k == Call }

// An ObjectKind says what an object is. Files hold these numbers.
type ObjectKind uint8

const (
	Run     ObjectKind = iota + 1 // values side by side, into which pointers and slices point
	Entries                       // a map
	Box                           // one value that has no identity
	Chain                         // calls, outermost first
	Asset                         // a name for something that is not state
)

// An Object is an entry of a file's list of objects.
type Object struct {
	Type   *Type  // of a Run's elements, a Box's value or a map's values
	Key    *Type  // of a map's keys
	Name   string // of an Asset
	Len    int    // how many elements, entries or calls it has
	offset int32
	Kind   ObjectKind
	owned  bool // a reference to the Box or Chain has been met
}

// A Ref is a pointer, or the start of a slice.
type Ref struct {
	Object int    // or Nil or Nowhere
	Path   []Step // empty, or the index of a Run's element and then the way into it
}

const (
	Nil     = -2
	Nowhere = -1 // not nil, but its target takes no memory
)

// A Step leads to a field or, if it has no name, to an element.
type Step struct {
	Name  string
	Index int
}
