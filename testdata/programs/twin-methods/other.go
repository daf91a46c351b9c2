//go:build other

package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

func (s *Stats) Watch() { watched = append(watched, &s.Name) }

func (stats Stats) Draw() { fmt.Println("draws", stats.Name) }

func (u *Unit) Track() { watched = append(watched, &u.Name) }

type Probe struct {
	name string
	pad  [8]int
}

func newProbe(name string) Probe { return Probe{name: name} }

func (p *Probe) Fire() { watched = append(watched, &p.name) }

type Holder struct {
	Kept
	pad [8]int
}

func newHolder(name string) Holder { return Holder{Kept: Kept{name}} }

func (c *Counter) Report(when string) { fmt.Println(when, c.n) }

func (c *Counter) Add() { c.n++ }

func (c *Counter) Tick() bool { c.n++; return c.n > 13 }

//coro:task
func (c *Counter) Count(co *coro.Co) { co.Yield(); c.n++ }

//coro:task
func (r *Runner) Rest(co *coro.Co) { co.Yield(); fmt.Println("runs on", r.steps) }

//coro:task
func settle(co *coro.Co) bool { co.Yield(); return true }
