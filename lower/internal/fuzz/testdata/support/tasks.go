package main

import "github.com/corogen/corogen/runtime/coro"

//coro:task
func pause(co *coro.Co) { co.Yield() }

//coro:task
func echo[T any](co *coro.Co, id int, v T) T {
	see(id, "echo")
	co.Yield()
	return v
}

//coro:task
func assign[T any](co *coro.Co, p *T, v T) int {
	co.Yield()
	*p = v
	return 2
}

//coro:task
func split(co *coro.Co, n int) (int, int) {
	co.Yield()
	gInt++
	return n / 2, n % 2
}

//coro:task
func total(co *coro.Co, values ...int) (n int) {
	for i := range values {
		co.Yield()
		n += values[i]
		values[i]++
	}
	return n
}

// instant never suspends.
//
//coro:task
func instant(co *coro.Co, n int) int {
	gInt += n
	return n + 1
}

//coro:task
func guarded(co *coro.Co, n int) (r int) {
	defer func() { r++; see(0, recover()) }()
	if r = n; n&1 == 1 {
		explode(co, n)
	}
	return n * 2
}

//coro:task
func explode(co *coro.Co, n int) {
	co.Yield()
	panic(n)
}

// countdown suspends only at the bottom of its recursion, and not at all for 0.
//
//coro:task
func countdown(co *coro.Co, n int) int {
	if n == 1 {
		co.Yield()
	}
	if n <= 1 {
		return n
	}
	return n + countdown(co, n-1)
}

//coro:task
func (p pair) Sum(co *coro.Co, n int) int {
	p.a += n
	co.Yield()
	return p.a + p.b
}

//coro:task
func (p *pair) Bump(co *coro.Co, n int) int {
	co.Yield()
	p.a += n
	return p.a
}

//coro:task
func steps(y *coro.Yielder[int], id, from int) {
	defer see(id, "closed")
	y.Yield(from)
	y.Yield(from + 1)
}

//coro:task
func rescueLater(co *coro.Co, id int) {
	co.Yield()
	see(id, recover())
}

// tidy takes a while, and so does its cleanup.
//
//coro:task
func tidy(co *coro.Co, id int) int {
	defer echo(co, id, 0)
	co.Sleep(ticks(3))
	return id
}

// tires is a condition that comes true within three tests.
func (p *pair) tires() bool { p.b++; return p.b%3 == 0 }
