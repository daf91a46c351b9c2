package savefile

import (
	"fmt"
	"math"
	"reflect"

	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// scalar reads a bool or a string, or a number into any numeric type that holds it exactly.
func (d *decoder) scalar(saved *wire.Type, s *shape, r *wire.Reader, p address) {
	var n number
	switch saved.Kind {
	case wire.Bool:
		*memory.As[bool](p) = r.Uint() != 0
		return
	case wire.String:
		*memory.As[string](p) = r.Text()
		return
	case wire.Byte:
		n = unsigned(uint64(r.Byte()))
	case wire.Uint:
		n = unsigned(r.Uint())
	case wire.Int:
		n = signed(r.Int())
	case wire.Float:
		n = floating(complex(r.Float(), 0))
	case wire.Complex:
		n = floating(complex(r.Float(), r.Float()))
	}
	if !n.store(s.typ.Kind(), p) {
		d.failf("it was %v, which a %v cannot hold exactly", n, s.typ)
	}
}

// A number is a value in each of the widest types that holds it exactly.
type number struct {
	i                        int64
	u                        uint64
	c                        complex128
	isInt, isUint, isComplex bool
}

func signed(i int64) number {
	f := float64(i)
	return number{i, uint64(i), complex(f, 0), true, i >= 0, f < 1<<63 && int64(f) == i}
}

func unsigned(u uint64) number {
	f := float64(u)
	return number{int64(u), u, complex(f, 0), u <= math.MaxInt64, true, f < 1<<64 && uint64(f) == u}
}

func floating(c complex128) number {
	f := real(c)
	whole := imag(c) == 0 && f == math.Trunc(f)
	return number{int64(f), uint64(f), c, whole && -1<<63 <= f && f < 1<<63, whole && 0 <= f && f < 1<<64, true}
}

func (n number) String() string {
	switch {
	case n.isInt:
		return fmt.Sprint(n.i)
	case n.isUint:
		return fmt.Sprint(n.u)
	case imag(n.c) == 0:
		return fmt.Sprint(real(n.c))
	}
	return fmt.Sprint(n.c)
}

// store writes n at p, and reports whether that was exact.
func (n number) store(kind reflect.Kind, p address) bool {
	switch kind {
	case reflect.Int:
		return n.isInt && store[int](p, n.i)
	case reflect.Int8:
		return n.isInt && store[int8](p, n.i)
	case reflect.Int16:
		return n.isInt && store[int16](p, n.i)
	case reflect.Int32:
		return n.isInt && store[int32](p, n.i)
	case reflect.Int64:
		return n.isInt && store[int64](p, n.i)
	case reflect.Uint, reflect.Uintptr:
		return n.isUint && store[uint](p, n.u)
	case reflect.Uint8:
		return n.isUint && store[uint8](p, n.u)
	case reflect.Uint16:
		return n.isUint && store[uint16](p, n.u)
	case reflect.Uint32:
		return n.isUint && store[uint32](p, n.u)
	case reflect.Uint64:
		return n.isUint && store[uint64](p, n.u)
	case reflect.Float32:
		return n.isComplex && imag(n.c) == 0 && store[float32](p, real(n.c))
	case reflect.Float64:
		return n.isComplex && imag(n.c) == 0 && store[float64](p, real(n.c))
	case reflect.Complex64:
		return n.isComplex && store[float32](p, real(n.c)) && store[float32](p.Plus(4), imag(n.c))
	}
	*memory.As[complex128](p) = n.c
	return n.isComplex
}

type realNumber interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func store[To, From realNumber](p address, x From) (exact bool) {
	*memory.As[To](p) = To(x)
	return From(To(x)) == x || x != x
}
