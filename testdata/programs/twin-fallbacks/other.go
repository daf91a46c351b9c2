//go:build other

package main

import "github.com/corogen/corogen/runtime/coro"

func load() int { return 1 }

const gravity = 9

type Table map[int]int

type Cell map[int]int

func Meters(n int) int { return n }

type Text = []byte

type Count = int64

func halves() int { return 1 }

func clear([]int) {}

//coro:task
func measure(co *coro.Co) (int, int) { co.Yield(); return 1, 2 }

//coro:task
func attempt(co *coro.Co) (int, any) { co.Yield(); return 1, nil }

var table = Table{5: 7}

var wait = func(co *coro.Co) { co.Yield() }
