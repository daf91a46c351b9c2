//go:build !other

package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

func (Stats) Watch() {}

func (s Stats) Draw() {}

type Probe struct {
	Fire func()
	pad  [8]int
}

func newProbe(string) Probe { return Probe{Fire: func() {}} }

type Holder struct {
	*Kept
	pad [8]int
}

func newHolder(name string) Holder { return Holder{Kept: &Kept{name}} }

func (c Counter) Report(when string) { fmt.Println(when, c.n) }

func (c Counter) Add() {}

func (c Counter) Tick() bool { return c.n > 13 }

//coro:task
func (c Counter) Count(co *coro.Co) { co.Yield(); fmt.Println("counts", c.n) }

//coro:task
func settle(co *coro.Co) { co.Yield() }
