// A call through an interface reaches the method that Go would call, and needs no fiber if that is a task.
package main

import (
	"fmt"

	"example/dynamic-calls/foes"
	"example/dynamic-calls/mods"

	"github.com/corogen/corogen/runtime/coro"
)

// ghost has a value receiver, and changes only its copy.
type ghost struct{ seen, pad int }

//coro:task
func (g ghost) Act(co *coro.Co, n int) string {
	g.seen += n
	co.Yield()
	return fmt.Sprint("ghost ", g.seen)
}

// statue never suspends, so the wrapper that promotes its method begins with inlined code.
type statue struct{}

//coro:task
func (statue) Act(*coro.Co, int) string { return "statue" }

// rebel overrides a promoted task, and an interface holds it as a bare pointer.
type rebel struct{ *foes.Grunt }

//coro:task
func (r rebel) Act(co *coro.Co, n int) string { return "rebel, not " + r.Grunt.Act(co, n) }

//coro:task
func (r rebel) think(co *coro.Co) string {
	co.Yield()
	return "main's thought"
}

// loud overrides the method of an interface that it embeds.
type loud struct{ foes.Enemy }

//coro:task
func (l *loud) Act(co *coro.Co, n int) string { return l.Enemy.Act(co, n) + "!" }

// mixed has a task two levels down, and an interface's method above it.
type (
	idle  interface{ think(*coro.Co) string }
	deep  struct{ rebel }
	mixed struct {
		idle
	}
)

type squad []foes.Enemy

//coro:task
func (s squad) Act(co *coro.Co, n int) (all string) {
	for _, e := range s {
		all += "[" + e.Act(co, n) + "]"
	}
	return all
}

type script func(co *coro.Co, n int) string

//coro:task
func (s script) Act(co *coro.Co, n int) string { return s(co, n) }

//coro:task
func try(co *coro.Co, e foes.Enemy) {
	defer func() {
		if v := recover(); v != nil {
			fmt.Printf("%T: %v\n", e, v)
		}
	}()
	start := co.Now()
	fmt.Printf("%T: %s, after %d\n", e, e.Act(co, note(2)), co.Now()-start)
}

var notes int

func note(n int) int { notes++; return n }

//coro:task
func generic[E foes.Enemy, T any](co *coro.Co, e E, aimer interface{ Aim(*coro.Co) (T, bool) }) {
	target, ok := aimer.Aim(co)
	fmt.Println(e.Act(co, 1), E.Act(e, co, 0), target, ok)
}

type gunner interface {
	foes.Enemy
	Aim(*coro.Co) (int, bool)
	Load(co *coro.Co, shells ...int) (int, error)
}

//coro:task
func play(co *coro.Co) {
	type local struct{ ghost }
	ann := &foes.Grunt{Name: "Ann"}
	elite := mods.Elite{Rank: 1, Grunt: ann}
	for _, e := range []foes.Enemy{
		ann, ghost{seen: 1}, &ghost{seen: 2}, struct{ statue }{}, local{}, &local{}, rebel{ann}, &rebel{ann}, deep{rebel{ann}},
		elite, &elite, mods.Captain{Elite: elite}, struct{ *mods.Captain }{&mods.Captain{Elite: elite}},
		mods.Wrapped{Enemy: mods.Wrapped{Enemy: ghost{}}}, &loud{&loud{ann}}, foes.Mask(rebel{ann}),
		foes.Crate[string]{Item: "key"}, foes.Packed(1.5), squad{ann, statue{}}, script(ann.Act),

		nil, (*foes.Grunt)(nil), (*ghost)(nil), (*foes.Crate[int])(nil), (*mods.Elite)(nil), mods.Elite{}, mods.Wrapped{}, struct{ *ghost }{}, script(nil),
	} {
		try(co, e)
	}
	fmt.Println(notes, "arguments were evaluated")

	fmt.Println(mixed{deep{rebel{ann}}}.think(co), "and", foes.Think(co, rebel{ann}))
	fmt.Println(foes.Mask(ann).Act(co, 1), foes.Enemy.Act(ann, co, 1), mods.Wrapped.Act(mods.Wrapped{Enemy: ann}, co, 1))
	fmt.Println(foes.Spy(ann).Tell(co, foes.Secret(7)))

	var g gunner = elite
	fmt.Println(g.Aim(co))
	fmt.Println(g.Load(co))
	fmt.Println(g.Load(co, []int{1, 2, 3}...))
	g.Aim(co)
	generic(co, ghost{}, foes.Crate[string]{Item: "gem"})
	generic(co, foes.Enemy(ann), g)

	value, expression := mods.Moves(elite)
	fmt.Println(value(co, 1), expression(ann, co, 2))
}

func main() {
	s := coro.NewScheduler(coro.NoFibers())
	for h := s.Start(playTask()); !h.Done(); {
		s.Tick(1)
	}
}
