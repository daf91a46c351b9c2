//go:build !other

package main

import "github.com/corogen/corogen/runtime/coro"

func load() any { return 1 }

const gravity = 9.0

type Table []int

type Cell struct{ key int }

type Meters = int

type Text = string

type Count = int

func halves() (int, int) { return 1, 2 }

//coro:task
func measure(co *coro.Co) int { co.Yield(); return 1 }

//coro:task
func attempt(co *coro.Co) (int, error) { co.Yield(); return 1, nil }

var table = Table{7}

//coro:task
func wait(co *coro.Co) { co.Yield() }
