//go:build !other

package main

import "github.com/corogen/corogen/runtime/coro"

func load() any { return 1 }

const gravity = 9.0

type Table []int

type Cell struct{ key int }

type Meters = int

var table = Table{7}

//coro:task
func wait(co *coro.Co) { co.Yield() }
