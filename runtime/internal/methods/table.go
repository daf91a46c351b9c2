package methods

// These types mirror those of the Go runtime's internal/abi.

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// A header begins the descriptor of every type. After it come fields that depend on the kind,
// and then a table, if the type has a name or methods.
type header struct {
	size, pointerBytes uintptr
	hash               uint32
	flags              uint8
	_                  [3]uint8
	_                  [2]uintptr
	_                  [2]int32
}

const hasTable = 1 // in a header's flags

type table struct {
	pkgPath         int32
	count, exported uint16
	offset          uint32 // from here to the first entry
}

type entry struct{ name, signature, indirect, direct int32 }

type interfaceDescriptor struct {
	header
	pkgPath *byte
	methods []struct{ name, signature int32 }
}

// A layout holds how far a descriptor's table is from its start, by kind.
type layout [reflect.UnsafePointer + 1]uintptr

func descriptor(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

// locate finds the table of t, which has one unexported method, and notes its place for t's kind.
func (l *layout) locate(t reflect.Type) bool {
	const word, maxWords = unsafe.Sizeof(uintptr(0)), 32
	for at := unsafe.Sizeof(header{}); at < maxWords*word; at += word {
		found := (*table)(unsafe.Add(descriptor(t), at))
		if found.count == 1 && found.exported == 0 && found.offset >= 16 && uintptr(found.offset) < maxWords*word {
			l[t.Kind()] = at
			return true
		}
	}
	return false
}

// find returns the method's entry in the table of t, which is no interface, or nil.
func (l *layout) find(t reflect.Type, name Name) *entry {
	d := descriptor(t)
	if (*header)(d).flags&hasTable == 0 {
		return nil
	}
	at := l[t.Kind()]
	if at == 0 { // the other kinds add nothing to the header
		at = l[reflect.Int]
	}
	found := (*table)(unsafe.Add(d, at))
	if found.count == 0 {
		return nil
	}
	entries := unsafe.Slice((*entry)(unsafe.Add(unsafe.Pointer(found), found.offset)), found.count)
	for i := range entries {
		if nameAt(d, entries[i].name, (*byte)(resolveNameOff(d, found.pkgPath))) == name {
			return &entries[i]
		}
	}
	return nil
}

func (l *layout) interfaceHas(t reflect.Type, name Name) bool {
	d := descriptor(t)
	described := (*interfaceDescriptor)(d)
	for _, method := range described.methods {
		if nameAt(d, method.name, described.pkgPath) == name {
			return true
		}
	}
	return false
}

// code returns the address of the function that a call on a t runs, or 0 if the linker has dropped it.
func (e *entry) code(t reflect.Type) uintptr {
	if e.direct == -1 {
		return 0
	}
	return uintptr(resolveTextOff(descriptor(t), e.direct))
}

// nameAt decodes the name of a method of the type d. An unexported one belongs to the package
// that follows it or, if none does, to the type's own.
func nameAt(d unsafe.Pointer, offset int32, pkgPath *byte) Name {
	const exported, hasPackage = 1 << 0, 1 << 2
	encoded := (*byte)(resolveNameOff(d, offset))
	text := textOf(encoded)
	if *encoded&exported != 0 {
		return Name{Name: text}
	}
	if *encoded&hasPackage != 0 {
		after := (*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), len(text)))
		pkgPath = (*byte)(resolveNameOff(d, int32(binary.NativeEndian.Uint32(after[:]))))
	}
	return Name{text, textOf(pkgPath)}
}

// textOf decodes a byte of flags, a length as a varint, and that many bytes.
func textOf(encoded *byte) string {
	if encoded == nil {
		return ""
	}
	next, length := unsafe.Add(unsafe.Pointer(encoded), 1), 0
	for shift := 0; ; shift += 7 {
		b := *(*byte)(next)
		next, length = unsafe.Add(next, 1), length|int(b&0x7f)<<shift
		if b < 0x80 {
			return unsafe.String((*byte)(next), length)
		}
	}
}

// The Go runtime keeps these two linkable and their signatures fixed: see go.dev/issue/67401.

//go:linkname resolveNameOff reflect.resolveNameOff
func resolveNameOff(inModule unsafe.Pointer, offset int32) unsafe.Pointer

//go:linkname resolveTextOff reflect.resolveTextOff
func resolveTextOff(descriptor unsafe.Pointer, offset int32) unsafe.Pointer
