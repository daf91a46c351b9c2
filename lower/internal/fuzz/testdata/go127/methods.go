package main

import "github.com/corogen/corogen/runtime/coro"

type (
	squad struct {
		pair
		rank int
	}
	army struct {
		size int
		squad
	}
	holder[T any] struct{ item T }
	handler       struct {
		f func(int) int
		n int
	}
)

func (s squad) weight() int { return s.a + 3*s.b + 5*s.rank + len(s.s) }
func (h handler) run() int  { return h.f(h.n) }

func twice[T ~int](n T) T { return 2 * n }

func (p pair) With[T any](v T) T               { see(0, p); return v }
func (p pair) Mix[A ~int, B any](a A, b B) int { see(0, b); return p.a + int(a) }
func (p pair) Recover[T any](v T)              { see(p.a, recover()) }
func (p *pair) Put[T ~int](n T) T              { p.a += int(n); return T(p.b) }
func (p *pair) Lend[T any](v T) T              { keep(&p.a); return v }
func (p *pair) Rescue[T any](v T)              { p.b++; see(0, recover()) }
func (h holder[T]) Pass[U any](u U) U          { see(0, h.item); return u }

//coro:task
func (p pair) Hold[T any](co *coro.Co, v T) T {
	co.Yield()
	see(0, p)
	return v
}

//coro:task
func (p *pair) Grow[T ~int](co *coro.Co, n T) T {
	co.Yield()
	p.a += int(n)
	return T(p.a)
}

//coro:task
func (h holder[T]) Swap[U any](co *coro.Co, u U) U {
	defer see(0, h.item)
	co.Yield()
	return u
}

//coro:task
func (p pair) Both[T any](y *coro.Yielder[T], v T) {
	defer see(0, p)
	y.Yield(v)
	y.Yield(v)
}
