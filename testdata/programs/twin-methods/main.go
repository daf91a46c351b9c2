// What a selector means may depend on the build. A pointer that any build takes stays
// valid, and a receiver is copied or pointed to as each build has it.
package main

import (
	"fmt"

	"example/twin-methods/metrics"

	"github.com/corogen/corogen/runtime/coro"
)

// watched holds the pointers that methods have kept, which must outlive their tasks.
var watched []*string

type Stats struct {
	Name string
	pad  [8]int
}

func (s *Stats) Look() {}

// Base has the method that one build hides.
type Base struct{ Name string }

func (Base) Track() {}

type Unit struct {
	Base
	stats Stats
	pad   [8]int
}

func register(u *Unit) { u.stats.Watch() }

type Counter struct{ n int }

type Walker struct{ steps int }

//coro:task
func (w Walker) Rest(co *coro.Co) { co.Yield(); fmt.Println("rests", w.steps) }

type Runner struct{ Walker }

//coro:task
func receiver(co *coro.Co, name string) {
	stats := Stats{Name: name}
	stats.Watch()
	co.Yield()
	_ = stats.pad[0] + len(stats.Name)
}

//coro:task
func throughHelper(co *coro.Co, name string) {
	u := Unit{stats: Stats{Name: name}}
	register(&u)
	co.Yield()
	_ = u.pad[0]
}

//coro:task
func hidden(co *coro.Co, name string) {
	u := Unit{Base: Base{name}}
	u.Track()
	co.Yield()
	_ = u.pad[0]
}

//coro:task
func imported(co *coro.Co, name string) {
	gauge := metrics.Gauge{Name: name}
	gauge.Publish(&watched)
	co.Yield()
	_ = gauge.Samples[0]
}

//coro:task
func fieldOrMethod(co *coro.Co, name string) {
	probe := newProbe(name)
	probe.Fire()
	co.Yield()
	_ = probe.pad[0]
}

//coro:task
func embeddedPointer(co *coro.Co, name string) {
	holder := newHolder(name)
	holder.Keep()
	co.Yield()
	_ = holder.pad[0]
}

// sameShape has twins that agree, so stats stays in the frame.
//
//coro:task
func sameShape(co *coro.Co, name string) {
	stats := Stats{Name: name}
	stats.Look()
	co.Yield()
	stats.Draw()
}

//coro:task
func receivers(co *coro.Co) {
	var c Counter
	defer c.Report("deferred")
	c.Add()
	co.Yield()
	c.n += 10
	c.Count(co)
	fmt.Println("counted", c.n)
	fmt.Println("met", co.UntilTimeout(c.Tick, 5))

	r := Runner{Walker{2}}
	r.Rest(co)
	settle(co) // which has a result in one build
}

func main() {
	s := coro.NewScheduler()
	for _, task := range []func(string) coro.Task{receiverTask, throughHelperTask, hiddenTask, importedTask, fieldOrMethodTask, embeddedPointerTask, sameShapeTask} {
		watched = nil
		for _, name := range []string{"ann", "bob"} {
			s.Start(task(name))
			s.Tick(1)
			s.Tick(1)
		}
		var names []string
		for _, name := range watched {
			names = append(names, *name)
		}
		fmt.Printf("%q\n", names)
	}
	for h := s.Start(receiversTask()); !h.Done(); {
		s.Tick(1)
	}
}
