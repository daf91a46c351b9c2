// Closures and deferred calls in a package with //coro:state go through bytes before every tick,
// and must behave as they do on fibers, where nothing is saved.
package main

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

//coro:state

type Game struct {
	Scheduler *coro.Scheduler
	Hooks     []func() string
	Think     func(*coro.Co, int) int
	Doors     []Closer
	Notes     []any
}

type Closer interface {
	Close(why string, codes ...int)
}

type door struct{ name string }

func (d door) Close(why string, codes ...int) { fmt.Println("close", d.name, why, codes) }

func (g *Game) hook(f func() string) { g.Hooks = append(g.Hooks, f) }

//coro:task
func (g *Game) counters(co *coro.Co) {
	const step = 10
	hits, name := 0, "hits"
	g.hook(func() string { hits += step; return fmt.Sprint(name, hits) })
	g.hook(func() string { return "constant" })
	for i := range 2 { // the loop is verbatim, and its variables are Go's own
		own := i
		g.hook(func() string { own++; return fmt.Sprint("own", i, own) })
	}
	maker := func(base int) func() string {
		return func() string { base += hits; return fmt.Sprint("nested", base, co.Now()) }
	}
	co.Yield()
	nested := maker(1)
	coro.Await(co, coro.UntilTask(func() bool { return hits >= 3*step }))
	fmt.Println(nested(), nested(), hits)
}

//coro:task
func (g *Game) neverWaits(co *coro.Co, word string) {
	g.hook(func() string { word += "!"; return word })
}

//coro:task
func (g *Game) localTypes(co *coro.Co) {
	type tally struct{ n int }
	fixed, changing := tally{7}, tally{}
	show := func(prefix ...any) string {
		changing.n += fixed.n
		return fmt.Sprintf("%v %T%v", prefix, changing, changing)
	}
	for range 2 {
		defer fmt.Println("deferred", changing)
		co.Yield()
		fmt.Println(show("tally", 1))
	}
}

// Each type here has a namesake, at the top level or in another task.
//
//coro:task
func namesakes[T any](co *coro.Co, g *Game, v T) {
	type tally struct{ item T }
	type door int
	first, doors := tally{v}, []door{1}
	{
		type tally [2]door
		second := &tally{2, 3}
		g.hook(func() string { second[0]++; return fmt.Sprint(first, second, doors) })
	}
	if len(doors) > 0 {
		type tally string
		g.Notes = append(g.Notes, tally("verbatim"))
	}
	co.Yield()
	fmt.Println(first, doors, g.Notes)
}

//coro:task
func repeat[T any](co *coro.Co, g *Game, v T) {
	var seen []T
	g.hook(func() string { seen = append(seen, v); return fmt.Sprint(len(seen), v) })
	for range 2 {
		defer fmt.Println("generic", v)
		co.Yield()
	}
}

func pair() (string, int) { return "pair", 2 }

//coro:task
func (g *Game) loopDefers(co *coro.Co) (err error) {
	const why = "done"
	var sizes [3]int
	for i, d := range g.Doors {
		defer d.Close(why, i, len(sizes))
		defer d.Close(pair())
		defer door{"spare"}.Close(why, sizes[:i]...)
		defer func() {
			if v := recover(); v != nil {
				err = fmt.Errorf("door %d: %v", i, v)
			}
		}()
		co.Yield()
	}
	for n := range g.steps() {
		co.WaitTicks(n)
	}
	var none Closer
	for range 1 {
		defer none.Close("never")
	}
	return nil
}

func (g *Game) steps() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, n := range slices.Backward([]int{1, 2}) {
			defer fmt.Println("stepped", n)
			if !yield(n) {
				return
			}
		}
	}
}

type box[T any] struct{ item T }

//coro:task
func (b *box[T]) open(co *coro.Co, n int) int {
	co.Yield()
	fmt.Println("open", b.item)
	return n
}

//coro:task
func (b *box[T]) offer(co *coro.Co, g *Game) { g.Think = b.open }

//coro:task
func (g *Game) play(co *coro.Co) {
	g.neverWaits(co, "hey")
	coro.All(co, g.countersTask(), g.localTypesTask(), repeatTask(g, 1.5), repeatTask(g, "s"), repeatTask(g, time.Second), repeatTask(g, int64(4)))
	coro.All(co, namesakesTask(g, true), namesakesTask(g, "s"))
	g.Hooks = nil
	fmt.Println(g.loopDefers(co))

	total := 0
	g.Think = func(co *coro.Co, n int) int {
		co.Yield()
		total += n
		return total
	}
	co.Yield()
	fmt.Println(g.Think(co, 2), g.Think(co, 3))
	(&box[string]{"key"}).offer(co, g)
	co.Yield()
	fmt.Println(g.Think(co, total))
}

func throughBytes(g *Game) *Game {
	if abi.Fibers {
		return g
	}
	data, err := corostate.Marshal(g)
	if err == nil {
		g, _, err = corostate.Unmarshal[Game](data)
	}
	if err != nil {
		panic(err)
	}
	return g
}

func main() {
	g := &Game{Scheduler: coro.NewScheduler(), Doors: []Closer{door{"front"}, &door{"back"}}}
	g.Scheduler.Start(g.playTask())
	for g.Scheduler.Len() > 0 {
		g = throughBytes(g)
		g.Scheduler.Tick(time.Millisecond)
		for _, hook := range g.Hooks {
			fmt.Print(hook(), "; ")
		}
		fmt.Println("tick")
	}
}
