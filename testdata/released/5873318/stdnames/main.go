// A package that redeclares every predeclared type, so that its frames need the stand-ins in abi.
package stdnames

import (
	"fmt"

	"example/stdnames/values"

	"github.com/corogen/corogen/runtime/coro"
)

type (
	bool       struct{}
	byte       struct{}
	complex128 struct{}
	complex64  struct{}
	error      struct{}
	float32    struct{}
	float64    struct{}
	int        struct{}
	int16      struct{}
	int32      struct{}
	int64      struct{}
	int8       struct{}
	rune       struct{}
	string     struct{}
	uint       struct{}
	uint16     struct{}
	uint32     struct{}
	uint64     struct{}
	uint8      struct{}
	uintptr    struct{}
	any        struct{}
	comparable struct{}
)

//coro:task
func hold(co *coro.Co) {
	aBool := values.Bool()
	aByte := values.Byte()
	aComplex128 := values.Complex128()
	aComplex64 := values.Complex64()
	aError := values.Error()
	aFloat32 := values.Float32()
	aFloat64 := values.Float64()
	aInt := values.Int()
	aInt16 := values.Int16()
	aInt32 := values.Int32()
	aInt64 := values.Int64()
	aInt8 := values.Int8()
	aRune := values.Rune()
	aString := values.String()
	aUint := values.Uint()
	aUint16 := values.Uint16()
	aUint32 := values.Uint32()
	aUint64 := values.Uint64()
	aUint8 := values.Uint8()
	aUintptr := values.Uintptr()
	aAny := values.Any()
	co.Yield()
	fmt.Printf("%T %[1]v\n", aBool)
	fmt.Printf("%T %[1]v\n", aByte)
	fmt.Printf("%T %[1]v\n", aComplex128)
	fmt.Printf("%T %[1]v\n", aComplex64)
	fmt.Printf("%T %[1]v\n", aError)
	fmt.Printf("%T %[1]v\n", aFloat32)
	fmt.Printf("%T %[1]v\n", aFloat64)
	fmt.Printf("%T %[1]v\n", aInt)
	fmt.Printf("%T %[1]v\n", aInt16)
	fmt.Printf("%T %[1]v\n", aInt32)
	fmt.Printf("%T %[1]v\n", aInt64)
	fmt.Printf("%T %[1]v\n", aInt8)
	fmt.Printf("%T %[1]v\n", aRune)
	fmt.Printf("%T %[1]v\n", aString)
	fmt.Printf("%T %[1]v\n", aUint)
	fmt.Printf("%T %[1]v\n", aUint16)
	fmt.Printf("%T %[1]v\n", aUint32)
	fmt.Printf("%T %[1]v\n", aUint64)
	fmt.Printf("%T %[1]v\n", aUint8)
	fmt.Printf("%T %[1]v\n", aUintptr)
	fmt.Printf("%T %[1]v\n", aAny)
}

func Main() { coro.Run(holdTask()) }
