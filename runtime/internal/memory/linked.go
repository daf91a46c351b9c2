package memory

import (
	"reflect"
	"unsafe"
)

// LinkedTypes returns the types without a name that the program has, among them a pointer to each
// named type. Reflection can make no instance of a generic type, but it can find one here.
func LinkedTypes() (types []reflect.Type) {
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			var value any
			Of(&value).Store(At(section).Plus(uintptr(offset)))
			types = append(types, reflect.TypeOf(value))
		}
	}
	return types
}

// The Go runtime keeps this linkable and its signature fixed: see go.dev/issue/67401.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

// StoreSlice writes at a the slice of n elements from first on, with no spare capacity.
func (a Addr) StoreSlice(first Addr, n int) {
	a.Store(first)
	*As[[2]int](a.Plus(WordSize)) = [2]int{n, n}
}
