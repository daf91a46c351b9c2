// A small callee is copied into its caller. That changes its frame, and nothing that a program can see.
package main

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type guard struct{ at int }

//coro:task
func (g *guard) walkTo(co *coro.Co, to int) {
	for g.at != to {
		g.at++
		co.Yield()
	}
}

// It has one g and one goal, and so does the frame of each level of callee.
//
//coro:task maxframe=24
func (g *guard) visit(co *coro.Co, goal int) {
	g.approach(co, goal)
	co.Yield()
	fmt.Println("visited", g.at)
}

//coro:task maxframe=24
func (g *guard) approach(co *coro.Co, goal int) {
	g.walkTo(co, goal)
	co.Sleep(time.Millisecond)
}

//coro:task
func countDown(co *coro.Co, n int) int {
	for n > 0 {
		n--
		co.Yield()
	}
	return n
}

//coro:task
func describe(co *coro.Co, v any, scale float64, missing error) string {
	co.Yield()
	return fmt.Sprint(v, scale/2, missing)
}

// The name of the caller's variable means something else where the parameter is read.
//
//coro:task
func hide(co *coro.Co, n int) {
	if steps := 100; steps > 0 {
		fmt.Println("hidden", steps, n)
	}
	co.Yield()
}

//coro:task
func sum(co *coro.Co, a, b int) int {
	co.Yield()
	return a + b
}

//coro:task
func set(co *coro.Co, p *int) {
	co.Yield()
	*p = 9
}

var leaked *int

//coro:task
func report(co *coro.Co, n int) {
	*leaked++
	co.Yield()
	fmt.Println("a copy", n)
}

func bump(p *int) int { *p++; return 10 }

//coro:task
func arguments(co *coro.Co) {
	n := 2
	left := countDown(co, n) // the callee changes its copy
	fmt.Println(n, left, describe(co, n, 3, nil))
	fmt.Println(sum(co, n, bump(&n)))
	set(co, &n)
	fmt.Println(n)
	escaped := 1
	leaked = &escaped
	report(co, escaped)
}

func fail(where, at string) int {
	if where == at {
		panic(where)
	}
	return 0
}

//coro:task
func inner(co *coro.Co, where string, _ int) {
	fail(where, "before a wait")
	for range 2 {
		if len(where) > 1 {
			co.Yield()
		}
		fail(where, "in a loop")
	}
}

//coro:task
func middle(co *coro.Co, where string) {
	inner(co, where, fail(where, "in an argument"))
	fail(where, "after a call")
	elsewhere(co)
	fail(where, "after an embedded call")
}

//coro:task
func outer(co *coro.Co, where string) {
	middle(co, where)
	fail(where, "after both")
}

//coro:task
func forever(co *coro.Co) {
	for {
		co.Yield()
		panic("never returns")
	}
}

//coro:task
func stranded(co *coro.Co) {
	forever(co)
	hide(co, 1)
}

//coro:task
func hidden(co *coro.Co, from int) {
	steps := from + 1
	hide(co, steps)
}

func printChain(title any, calls []coro.Call) {
	fmt.Print(title, ":")
	for _, call := range calls {
		if call.Task != "fail" {
			fmt.Printf(" %s:%d", call.Task, call.Line)
		}
	}
	fmt.Println()
}

func main() {
	s := coro.NewScheduler(coro.OnPanic(func(p *coro.PanicError) { printChain(p.Value, p.Calls) }))
	run := func(t coro.Task, dump bool) {
		h := s.Start(t)
		for s.Tick(time.Millisecond); !h.Done(); s.Tick(time.Millisecond) {
			if info, _ := h.Info(); dump {
				printChain("waits", info.Calls)
			}
		}
	}
	run(new(guard).visitTask(2), true)
	run(argumentsTask(), false)
	run(hiddenTask(9), false)
	run(strandedTask(), false)
	run(outerTask("nowhere"), true)
	for _, where := range []string{"in an argument", "before a wait", "in a loop", "after a call", "after an embedded call", "after both"} {
		run(outerTask(where), false)
	}
}
