package wire

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
)

// A Reader reads values. In a file that [Parse] has returned it cannot fail, as long as it is
// asked for the values that the types say are there.
type Reader struct {
	file *File
	pos  int
	path []Step // the memory of the latest Ref

	// Only while Parse checks the file. After a failure every read gives zero.
	checking bool
	current  int // the object that is being checked
	err      error
}

// Open returns a reader at the first value of an object.
func (f *File) Open(object int) Reader { return Reader{file: f, pos: int(f.Objects[object].offset)} }

// MoveTo goes to the first value of another object.
func (r *Reader) MoveTo(object int) { r.pos = int(r.file.Objects[object].offset) }

// Zeros returns a reader of the zero value of t, for a field that was left out.
func Zeros(t *Type) Reader {
	if n := MaskLen(t.Width()) + 2; n > len(zeros.data) {
		return Reader{file: &File{data: make([]byte, n)}}
	}
	return Reader{file: &zeros}
}

var zeros = File{data: make([]byte, 32)}

func (r *Reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("the file is damaged: at byte %d, %s", r.pos, fmt.Sprintf(format, args...))
	}
	r.pos = len(r.file.data)
}

// Offset returns the position of the next value in the file.
func (r *Reader) Offset() int { return r.pos }

// Bytes reads n bytes, and returns them without a copy.
func (r *Reader) Bytes(n int) []byte {
	if n > len(r.file.data)-r.pos {
		r.fail("a value runs past the end")
		return nil
	}
	r.pos += n
	return r.file.data[r.pos-n : r.pos]
}

// Byte reads a Byte or a Bool.
func (r *Reader) Byte() byte {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// Uint reads a Uint.
func (r *Reader) Uint() uint64 {
	u, n := binary.Uvarint(r.file.data[r.pos:])
	if n <= 0 {
		r.fail("a number is cut short or too long")
		return 0
	}
	r.pos += n
	return u
}

// Int reads an Int.
func (r *Reader) Int() int64 {
	u := r.Uint()
	return int64(u>>1) ^ -int64(u&1)
}

// Float reads a Float, or half of a Complex.
func (r *Reader) Float() float64 {
	var bytes [8]byte
	n := int(r.Byte())
	if n > len(bytes) {
		r.fail("a float has %d bytes", n)
		return 0
	}
	copy(bytes[:], r.Bytes(n))
	return math.Float64frombits(binary.BigEndian.Uint64(bytes[:]))
}

// Text reads a String.
func (r *Reader) Text() string { return string(r.Bytes(r.Len())) }

// Len reads how many values follow.
func (r *Reader) Len() int { return r.below(len(r.file.data)-r.pos, "a count") }

// below reads a number that is less than limit.
func (r *Reader) below(limit int, what string) int { return r.check(r.Uint(), limit, what) }

func (r *Reader) check(n uint64, limit int, what string) int {
	if n >= uint64(limit) {
		r.fail("%s is %d, and must be below %d", what, n, limit)
		return 0
	}
	return int(n)
}

// Ref reads a Pointer or a Map. Its Path is good until the next call.
func (r *Reader) Ref() Ref {
	n := r.below(2+2*len(r.file.Objects), "a reference")
	if n < 2 {
		return Ref{Object: n + Nil}
	}
	r.path = r.path[:0]
	if n%2 == 1 {
		for range r.below(MaxDepth+2, "the length of a path") {
			if u := r.Uint(); u%2 == 0 {
				r.path = append(r.path, Step{Index: r.check(u/2, math.MaxInt32, "an index")})
			} else {
				r.path = append(r.path, Step{Name: r.nameAt(u / 2)})
			}
		}
	}
	return Ref{n/2 - 1, r.path}
}

// Slice reads a Slice.
func (r *Reader) Slice() (start Ref, n int) {
	if start = r.Ref(); start.Object != Nil {
		n = r.below(math.MaxInt, "the length of a slice")
	}
	return start, n
}

// Owned reads the number of a Box or Chain. It is 0 for a nil Calls.
func (r *Reader) Owned() int { return r.below(len(r.file.Objects), "a reference") }

// Choice reads the Symbol, Concrete or Call that a value names. It is nil for a nil Dynamic.
func (r *Reader) Choice() *Type {
	if n := r.below(len(r.file.Types)+1, "a type"); n > 0 {
		return r.file.Types[n-1]
	}
	return nil
}

// Fields reads a Struct or a Call. It yields the index of each field and whether that has a
// value, which the loop must then read. A field without one is zero.
func (r *Reader) Fields(t *Type) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		mask := r.Bytes(MaskLen(len(t.Fields)))
		for i := range min(len(t.Fields), 8*len(mask)) {
			if !yield(i, mask[i/8]>>(i%8)&1 != 0) {
				return
			}
		}
	}
}

// MaskLen returns the length of the mask that says which of n fields have a value.
func MaskLen(n int) int { return max((n+7)/8, 1) }

// Skip passes over a value of type t.
func (r *Reader) Skip(t *Type) {
	switch t.Kind {
	case Bool:
		r.below(2, "a bool")
	case Byte:
		r.Byte()
	case Int, Uint:
		r.Uint()
	case Complex:
		r.Float()
		r.Float()
	case Float:
		r.Float()
	case String:
		r.Bytes(r.Len())
	case List:
		r.skipMany(t.Elem, r.Len())
	case Struct, Call:
		for i, present := range r.Fields(t) {
			if present {
				r.Skip(t.Fields[i].Type)
			}
		}
	case Pointer:
		r.refer(r.Ref(), Run)
	case Slice:
		start, _ := r.Slice()
		r.refer(start, Run)
	case Map:
		r.refer(r.Ref(), Entries)
	case Dynamic:
		r.skipDynamic()
	case Calls:
		if chain := r.Owned(); chain != 0 {
			r.own(chain, Chain, nil)
		}
	case Variable:
		if r.IsShared() {
			r.refer(r.Ref(), Run)
		} else {
			r.Skip(t.Elem)
		}
	}
}

// IsShared reads the start of a Variable, and reports whether a Pointer follows, or else the value.
func (r *Reader) IsShared() bool { return r.below(2, "the form of a variable") == 1 }

func (r *Reader) skipMany(t *Type, n int) {
	if t.Kind == Byte {
		r.Bytes(n)
		return
	}
	for ; n > 0 && r.err == nil; n-- {
		r.Skip(t)
	}
}

func (r *Reader) skipDynamic() {
	switch t := r.Choice(); {
	case t == nil || t.Kind == Symbol:
	case t.Kind != Concrete:
		r.fail("an interface or function names a type that it cannot hold")
	case t.Elem.Kind.IsBoxed():
		r.own(r.Owned(), Box, t.Elem)
	default:
		r.Skip(t.Elem)
	}
}
