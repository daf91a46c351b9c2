// The driver of the random programs. It runs each several times and prints its trace.
package main

import (
	"bufio"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

const (
	maxTicks  = 120
	maxEvents = 2000 // for each run
)

// onFibers stands for abi.Fibers in the constructors.
var onFibers = os.Args[2] == "fibers"

type program struct {
	start    func() coro.Task
	cancelAt [2]int
}

var (
	programs = map[string]program{}
	out      = bufio.NewWriter(os.Stdout)
	events   int
	muted    bool // while a wrong future plays
)

// meddle gives the functions to call before each tick of a run, and at its end. They must not change its trace.
var meddle = func(program, *coro.Scheduler, coro.Handle) (beforeTick, end func()) { return func() {}, func() {} }

func register(name string, start func() coro.Task, early, late int) {
	programs[name] = program{start, [2]int{early, late}}
}

func trace(format string, args ...any) {
	if events++; events <= maxEvents && !muted {
		fmt.Fprintf(out, format+"\n", args...)
	}
}

func newScheduler() *coro.Scheduler {
	return coro.NewScheduler(coro.OnPanic(func(p *coro.PanicError) { trace("panic: %v", p.Value) }))
}

// run starts copies of p side by side, and cancels the first after cancelAt ticks.
func run(p program, copies, cancelAt int) {
	reset()
	trace("run: %d copies, cancel after %d", copies, cancelAt)
	s := newScheduler()
	first := s.Start(p.start())
	for range copies - 1 {
		s.Start(p.start())
	}
	beforeTick, end := meddle(p, s, first)
	defer end()
	for tick := 1; tick <= maxTicks && s.Len() > 0; tick++ {
		beforeTick()
		trace("tick %d", tick)
		s.Tick(time.Millisecond)
		if tick == cancelAt {
			trace("cancel")
			first.Cancel()
		}
	}
	s.Close()
	defer rescue(0)
	trace("end: %v", []any{gInt, gBool, gString, gPair, gArray, gBig, gAny, gSlice, gMap, *gPointer, *gPairPointer, gCounter})
	trace("kept: %d", touchKept())
}

// runNested runs t for a few ticks, for code that has no Co.
func runNested(t coro.AnyTask) {
	s := newScheduler()
	defer s.Close()
	s.Start(t)
	for range 6 {
		s.Tick(time.Millisecond)
	}
}

func main() {
	debug.SetMaxStack(64 << 20)
	first, _ := strconv.Atoi(os.Args[1])
	for i := first; i < len(programs); i++ {
		fmt.Println("program")
		watchdog := time.AfterFunc(20*time.Second, func() { panic("the program does not end") })
		p := programs[fmt.Sprint("p", i)]
		run(p, 1, maxTicks)
		run(p, 1, p.cancelAt[0])
		run(p, 2, p.cancelAt[1])
		watchdog.Stop()
		out.Flush()
	}
}
