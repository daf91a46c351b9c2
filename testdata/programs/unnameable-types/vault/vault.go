package vault

import (
	"example/unnameable-types/vault/internal/lock"

	"github.com/corogen/corogen/runtime/coro"
)

type key struct{ bits int }

type spare struct{ key }

type Alias = spare

func (k key) Bits() int { return k.bits }

func NewKey(bits int) key { return key{bits} }
func NewAlias() Alias     { return spare{key{10}} }
func Pins() []lock.Pin    { return []lock.Pin{5} }

func Record() (r struct{ Public, private int }) {
	r.Public, r.private = 40, 1
	return r
}

//coro:task
func Forge(co *coro.Co) key { co.Yield(); return key{100} }

type dial struct{ at int }

//coro:task
func (d *dial) Turn(co *coro.Co, steps ...int) (at int, clicked bool) {
	co.Yield()
	d.at += len(steps)
	return d.at, d.at > 1
}

// A Safe promotes a task whose result struct is not exported.
type Safe struct{ dial }
