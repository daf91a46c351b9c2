//go:build other

package main

import "github.com/corogen/corogen/runtime/coro"

func load() int { return 1 }

const gravity = 9

type Table map[int]int

type Cell map[int]int

func Meters(n int) int { return n }

var table = Table{5: 7}

var wait = func(co *coro.Co) { co.Yield() }
