package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A File is a save file whose syntax is sound. Object 0 is a Box with the pointer to the root.
type File struct {
	Types   []*Type
	Objects []Object

	names []string
	data  []byte
}

var (
	errTooLarge = fmt.Errorf("the file is larger than the limit of %d bytes", MaxBytes)
	errTooDeep  = fmt.Errorf("types nest more deeply than the limit of %d", MaxDepth)
)

// Parse checks data, in time and memory proportional to its length. The File refers to data.
func Parse(data []byte) (*File, error) {
	if err := checkHeader(data); err != nil {
		return nil, err
	}
	f := &File{data: data}
	r := &Reader{file: f, pos: headerLen, checking: true}
	r.readNames()
	r.readTypes()
	r.readObjects()
	for r.current = 0; r.current < len(f.Objects) && r.err == nil; r.current++ {
		r.checkValues(&f.Objects[r.current])
	}
	switch {
	case r.err != nil:
	case r.pos != len(data):
		r.fail("bytes follow the last object")
	case len(f.Objects) == 0 || f.Objects[0].Kind != Box || f.Objects[0].Type.Kind != Pointer:
		r.fail("there is no root")
	default:
		return f, nil
	}
	return nil, r.err
}

func checkHeader(data []byte) error {
	if n := min(len(data), len(magic)); n == 0 || !bytes.Equal(data[:n], []byte(magic[:n])) {
		return errors.New("the data is not a save file")
	}
	if len(data) < headerLen {
		return errors.New("the file is truncated within its header")
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(data[len(magic)+4*i:]) }
	version, length, sum, body := word(0), uint64(word(1)), word(2), data[headerLen:]
	switch {
	case version > Version:
		return fmt.Errorf("the file has version %d of the format, which is newer than this program's %d", version, Version)
	case len(data) > MaxBytes:
		return errTooLarge
	case uint64(len(body)) < length:
		return fmt.Errorf("the file is truncated: it has %d of %d bytes", len(data), length+uint64(headerLen))
	case version == 0 || uint64(len(body)) > length || crc32.ChecksumIEEE(body) != sum:
		return errors.New("the file is damaged: its header or checksum does not match its contents")
	}
	return nil
}

// limited reads the length of a table.
func (r *Reader) limited(limit int, what string) int {
	return r.check(uint64(r.Len()), limit+1, what)
}

func (r *Reader) readNames() {
	r.file.names = make([]string, r.Len())
	for i := range r.file.names {
		r.file.names[i] = string(r.Bytes(r.limited(MaxName, "the length of a name")))
	}
}

func (r *Reader) name() string { return r.nameAt(r.Uint()) }

func (r *Reader) nameAt(n uint64) string {
	if i := r.check(n, len(r.file.names), "a name"); r.err == nil {
		return r.file.names[i]
	}
	return ""
}

func (r *Reader) nameList() []string {
	names := make([]string, r.Len())
	for i := range names {
		names[i] = r.name()
	}
	return names
}

// valueType reads the type of a field, an element or an object, whose kind is at most last.
func (r *Reader) valueType(last Kind) *Type {
	i := r.below(len(r.file.Types), "a type")
	if r.err == nil && r.file.Types[i].Kind <= last {
		return r.file.Types[i]
	}
	r.fail("a type is used where its kind is not allowed")
	return &Type{Kind: Bool}
}

func (r *Reader) readTypes() {
	for n := r.limited(MaxTypes, "the number of types"); n > 0 && r.err == nil; n-- {
		t := &Type{Kind: Kind(r.Byte()), Name: r.name(), Index: len(r.file.Types)}
		if t.Kind < Bool || t.Kind > Concrete {
			r.fail("a type has the unknown kind %d", t.Kind)
		}
		lastKind := Calls
		switch t.Kind {
		case Call:
			t.Wait, lastKind = r.nameList(), Variable
		case Concrete:
			lastKind = Call
		}
		if t.Kind.hasElem() {
			t.Elem = r.valueType(lastKind)
			t.depth = t.Elem.depth
		}
		if t.Kind.hasFields() {
			t.Fields = make([]Field, r.Len())
			for i := 0; i < len(t.Fields) && r.err == nil; i++ {
				t.Fields[i] = Field{r.name(), r.valueType(lastKind)}
				t.depth = max(t.depth, t.Fields[i].Type.depth)
			}
		}
		if t.depth++; t.depth > MaxDepth {
			r.fail("%v", errTooDeep)
		}
		r.file.Types = append(r.file.Types, t)
	}
}

func (r *Reader) readObjects() {
	objects := make([]Object, r.limited(MaxObjects, "the number of objects"))
	for i := 0; i < len(objects) && r.err == nil; i++ {
		o := &objects[i]
		switch o.Kind = ObjectKind(r.Byte()); o.Kind {
		case Entries:
			o.Key = r.valueType(Calls)
			o.Type = r.valueType(Calls)
		case Run:
			o.Type = r.valueType(Calls)
		case Box:
			o.Type = r.valueType(Call)
		case Asset:
			o.Name = r.name()
		case Chain:
		default:
			r.fail("an object has the unknown kind %d", o.Kind)
		}
	}
	r.file.Objects = objects
}

func (r *Reader) checkValues(o *Object) {
	switch o.Kind {
	case Box:
		o.Len = 1
	case Run, Entries, Chain:
		o.Len = r.Len()
	}
	o.offset = int32(r.pos)
	if o.Len == 0 && (o.Kind == Run || o.Kind == Chain) {
		r.fail("an object is empty")
	}
	for n := o.Len; n > 0 && r.err == nil; n-- {
		switch o.Kind {
		case Run, Box:
			r.skipMany(o.Type, n)
			return
		case Entries:
			r.Skip(o.Key)
			r.Skip(o.Type)
		case Chain:
			if call := r.Choice(); call != nil && call.Kind == Call {
				r.Skip(call)
			} else {
				r.fail("a chain holds something that is no call")
			}
		}
	}
}

// refer checks a reference to an object of the given kind, or to an asset.
func (r *Reader) refer(ref Ref, kind ObjectKind) {
	if !r.checking || ref.Object < 0 || r.err != nil {
		return
	}
	if o := &r.file.Objects[ref.Object]; o.Kind != kind && o.Kind != Asset {
		r.fail("a reference is to the wrong kind of object")
	}
}

// own checks the reference to a Box or Chain.
func (r *Reader) own(object int, kind ObjectKind, t *Type) {
	if !r.checking || r.err != nil {
		return
	}
	o := &r.file.Objects[object]
	if o.Kind != kind || o.Type != t || o.owned || object <= r.current {
		r.fail("object %d is not the one that its owner needs", object)
	}
	o.owned = true
}
