package main

// This file has no tasks and does not import coro, so it has no output of its own.

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	std "slices"
)

type Tree[K cmp.Ordered, V any] struct {
	left, right *Tree[K, V]
	key         K
	value       V
}

func (t *Tree[K, V]) Put(key K, value V) *Tree[K, V] {
	switch {
	case t == nil:
		return &Tree[K, V]{key: key, value: value}
	case key < t.key:
		t.left = t.left.Put(key, value)
	default:
		t.right = t.right.Put(key, value)
	}
	return t
}

// All passes yield on to a recursive method that has a result.
func (t *Tree[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { t.walk(yield) }
}

func (t *Tree[K, V]) walk(yield func(K, V) bool) bool {
	return t == nil || t.left.walk(yield) && yield(t.key, t.value) && t.right.walk(yield)
}

// Keys is an iterator itself, and ranges over itself.
func (t *Tree[K, _]) Keys(yield func(K) bool) {
	if t == nil {
		return
	}
	for key := range t.left.Keys {
		if !yield(key) {
			return
		}
	}
	if !yield(t.key) {
		return
	}
	for key := range t.right.Keys {
		if !yield(key) {
			return
		}
	}
}

// Depths recurses in a literal.
func (t *Tree[K, V]) Depths() iter.Seq[int] {
	return iter.Seq[int](func(yield func(int) bool) {
		var visit func(*Tree[K, V], int) bool
		visit = func(n *Tree[K, V], depth int) bool {
			return n == nil || yield(depth) && visit(n.left, depth+1) && visit(n.right, depth+1)
		}
		visit(t, 0)
	})
}

// count says how it ends.
func count(tag string, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer fmt.Print("end-", tag, " ")
		for i := range n {
			if !yield(i) {
				fmt.Print("stop-", tag, " ")
				return
			}
		}
	}
}

// joined passes yield on to iterators that calls return, and ignores that the loop has been left.
func joined(parts ...[]int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, part := range parts {
			std.Values(part)(yield)
		}
		maps.Values(map[string]int{"only": 99})(yield)
		count("joined", 1)(yield)
	}
}

func backward(s []string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) { std.Backward(s)(yield) }
}

func twice(yield func() bool) { _ = yield() && yield() }

// results keeps what each yield has returned while it makes the next.
func results(yield func(int) bool) { fmt.Print(yield(1), yield(2), " ") }

// swallow recovers whatever its loop panics with, and then yields again if it is stubborn.
func swallow(stubborn bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		guarded(1, yield)
		if stubborn {
			guarded(2, yield)
		}
		fmt.Print("swallow-returns ")
	}
}

func guarded(v int, yield func(int) bool) {
	defer func() { fmt.Print("recovered(", recover(), ") ") }()
	yield(v)
}

// brittle panics in its own code, or in its defer.
func brittle(inDefer bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer func() {
			if inDefer {
				panic("brittle defer")
			}
		}()
		if yield(0) && !inDefer {
			panic("brittle")
		}
	}
}

type Squad struct{ members [3]string }

// Each gets a copy of the squad, and Live the squad itself.
func (s Squad) Each(yield func(string) bool) { s.Live()(yield) }

func (s *Squad) Live() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(s.members) && yield(s.members[i]); i++ {
		}
	}
}

type Army struct{ Squad }

func span() (from, to int) { return 3, 5 }

// between changes its parameter, under a closure that outlives it.
func between(from, to int) iter.Seq[func() int] {
	return func(yield func(func() int) bool) {
		for ; from < to; from++ {
			defer fmt.Print("d", from, " ")
			yield(func() int { return from })
		}
	}
}

// What follows cannot be lowered.

func filter(seq iter.Seq[int], keep func(int) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for v := range seq {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

func prepared(n int) iter.Seq[int] {
	fmt.Print("prepared ")
	return count("inner", n)
}

var kept func(int) bool

func keeper(yield func(int) bool) {
	kept = yield
	yield(0)
}

func overKeeper(yield func(int) bool) { keeper(yield) }

func lastWord(yield func(int) bool) {
	defer func() { yield(1) }()
	yield(0)
}

func concurrent(yield func(int) bool) {
	done := make(chan bool)
	go func() { done <- yield(0) }()
	<-done
}

func tokens(yield func(any) bool) {
	type token struct{}
	yield(token{})
}

// hiding has a local type that would hide the function, once it stands at the top of Resume.
func hiding(yield func(int) bool) {
	from, _ := span()
	yield(from)
	type span struct{ n int }
	s := span{4}
	yield(s.n)
	yield(s.n + 1)
}

func overHiding(s *Squad) iter.Seq[int] {
	return func(yield func(int) bool) { hiding(yield) }
}
