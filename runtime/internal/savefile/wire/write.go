package wire

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
)

// A Writer collects the tables of a file. Names and types are numbered in the order in which
// they are first used. The zero value is ready.
type Writer struct {
	nameIndex map[string]int
	typeIndex map[*Type]int
	names     []byte
	types     []byte
	objects   []byte
	count     int // of objects
	err       error
}

// Reset empties w, and keeps its memory.
func (w *Writer) Reset() {
	clear(w.nameIndex)
	clear(w.typeIndex)
	*w = Writer{nameIndex: w.nameIndex, typeIndex: w.typeIndex, names: w.names[:0], types: w.types[:0], objects: w.objects[:0]}
}

func (w *Writer) appendName(b []byte, name string) []byte { return AppendCount(b, w.name(name)) }

func (w *Writer) name(name string) int {
	i, ok := w.nameIndex[name]
	if !ok {
		if w.nameIndex == nil {
			w.nameIndex = map[string]int{}
		}
		if len(name) > MaxName {
			w.err = fmt.Errorf("the name %.40q… is longer than the limit of %d bytes", name, MaxName)
		}
		i = len(w.nameIndex)
		w.nameIndex[name] = i
		w.names = AppendString(w.names, name)
	}
	return i
}

// Type returns the number of t, which it adds to the table after its parts.
func (w *Writer) Type(t *Type) int {
	if i, ok := w.typeIndex[t]; ok {
		return i
	}
	if t.Elem != nil {
		w.Type(t.Elem)
	}
	for _, f := range t.Fields {
		w.Type(f.Type)
	}
	b := w.appendName(append(w.types, byte(t.Kind)), t.Name)
	if t.Kind.hasElem() {
		b = AppendCount(b, w.typeIndex[t.Elem])
	}
	if t.Kind == Call {
		b = AppendCount(b, len(t.Wait))
		for _, name := range t.Wait {
			b = w.appendName(b, name)
		}
	}
	if t.Kind.hasFields() {
		b = AppendCount(b, len(t.Fields))
		for _, f := range t.Fields {
			b = AppendCount(w.appendName(b, f.Name), w.typeIndex[f.Type])
		}
	}
	if w.typeIndex == nil {
		w.typeIndex = map[*Type]int{}
	}
	w.types, w.typeIndex[t] = b, len(w.typeIndex)
	return w.typeIndex[t]
}

// Object adds the next object to the list. Its Len is the first thing in its value.
func (w *Writer) Object(o Object) {
	w.count++
	b := append(w.objects, byte(o.Kind))
	if o.Kind == Entries {
		b = AppendCount(b, w.Type(o.Key))
	}
	switch o.Kind {
	case Run, Entries, Box:
		b = AppendCount(b, w.Type(o.Type))
	case Asset:
		b = w.appendName(b, o.Name)
	}
	w.objects = b
}

// AppendFile appends the whole file, given the values of its objects in pieces.
func (w *Writer) AppendFile(b []byte, values ...[]byte) []byte {
	start := len(b)
	b = binary.LittleEndian.AppendUint32(append(b, magic...), Version)
	b = append(b, make([]byte, 8)...)
	b = append(AppendCount(b, len(w.nameIndex)), w.names...)
	b = append(AppendCount(b, len(w.typeIndex)), w.types...)
	b = append(AppendCount(b, w.count), w.objects...)
	for _, piece := range values {
		b = append(b, piece...)
	}
	Seal(b[start:])
	return b
}

// Seal sets the length and checksum in the header of file to those of its body.
func Seal(file []byte) {
	if len(file) >= headerLen {
		body := file[headerLen:]
		binary.LittleEndian.PutUint32(file[headerLen-8:], uint32(len(body)))
		binary.LittleEndian.PutUint32(file[headerLen-4:], crc32.ChecksumIEEE(body))
	}
}

// CheckLimits returns an error if a file of the given size with w's tables is past a limit.
func (w *Writer) CheckLimits(size int) error {
	switch {
	case size > MaxBytes:
		return errTooLarge
	case w.count > MaxObjects:
		return fmt.Errorf("%d objects are more than the limit of %d", w.count, MaxObjects)
	case len(w.typeIndex) > MaxTypes:
		return fmt.Errorf("%d types are more than the limit of %d", len(w.typeIndex), MaxTypes)
	}
	depths := make(map[*Type]int, len(w.typeIndex))
	for t := range w.typeIndex {
		if depthOf(t, depths) > MaxDepth {
			return errTooDeep
		}
	}
	return w.err
}

func depthOf(t *Type, known map[*Type]int) int {
	depth, ok := known[t]
	if ok || t == nil {
		return depth
	}
	depth = depthOf(t.Elem, known)
	for _, f := range t.Fields {
		depth = max(depth, depthOf(f.Type, known))
	}
	known[t] = depth + 1
	return depth + 1
}

// AppendCount appends a number that is not negative.
func AppendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

// AppendString appends a string.
func AppendString(b []byte, s string) []byte { return append(AppendCount(b, len(s)), s...) }

// quietNaN stands for every NaN, since processors differ in which one they make.
const quietNaN = 0x7ff8 << 48

// AppendFloat appends the bytes of x, highest first, without the zeros at their end.
func AppendFloat(b []byte, x float64) []byte {
	u := math.Float64bits(x)
	if x != x {
		u = quietNaN
	}
	zeros := bits.TrailingZeros64(u) / 8
	b = binary.BigEndian.AppendUint64(append(b, byte(8-zeros)), u)
	return b[:len(b)-zeros]
}

// AppendRef appends a pointer, or the start of a slice.
func (w *Writer) AppendRef(b []byte, r Ref) []byte {
	switch {
	case r.Object < 0:
		return AppendCount(b, r.Object-Nil)
	case len(r.Path) == 0:
		return AppendCount(b, 2+2*r.Object)
	}
	b = AppendCount(AppendCount(b, 3+2*r.Object), len(r.Path))
	for _, step := range r.Path {
		if step.Name == "" {
			b = binary.AppendUvarint(b, 2*uint64(step.Index))
		} else {
			b = AppendCount(b, 2*w.name(step.Name)+1)
		}
	}
	return b
}
