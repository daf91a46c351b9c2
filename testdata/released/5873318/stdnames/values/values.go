// Package values returns a value of each predeclared type.
package values

import "io"

func Bool() bool             { return true }
func Byte() byte             { return 2 }
func Complex128() complex128 { return 3 }
func Complex64() complex64   { return 4 }
func Error() error           { return io.EOF }
func Float32() float32       { return 6 }
func Float64() float64       { return 7 }
func Int() int               { return 8 }
func Int16() int16           { return 9 }
func Int32() int32           { return 10 }
func Int64() int64           { return 11 }
func Int8() int8             { return 12 }
func Rune() rune             { return 13 }
func String() string         { return "string" }
func Uint() uint             { return 15 }
func Uint16() uint16         { return 16 }
func Uint32() uint32         { return 17 }
func Uint64() uint64         { return 18 }
func Uint8() uint8           { return 19 }
func Uintptr() uintptr       { return 20 }
func Any() any               { return "any" }
