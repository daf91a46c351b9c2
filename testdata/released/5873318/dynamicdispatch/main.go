// Interfaces and tables of constructors choose a task at run time without a fiber.
package dynamicdispatch

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

type node interface{ RunTask() coro.TaskOf[bool] }

type sequence []node
type selector []node
type leaf struct {
	name string
	ok   bool
}

//coro:task
func (s sequence) Run(co *coro.Co) bool {
	for _, child := range s {
		if !coro.Await(co, child.RunTask()) {
			return false
		}
	}
	return true
}

//coro:task
func (s selector) Run(co *coro.Co) bool {
	return len(s) > 0 && (coro.Await(co, s[0].RunTask()) || s[1:].Run(co))
}

//coro:task
func (l *leaf) Run(co *coro.Co) bool {
	co.Yield()
	fmt.Print(l.name, " ")
	return l.ok
}

//coro:task
func twice[N node](co *coro.Co, n N) bool {
	return coro.Await(co, n.RunTask()) == coro.Await[bool](co, n.RunTask())
}

type Boss struct{ rage int }

//coro:task
func (b *Boss) Stomp(co *coro.Co) { co.WaitTicks(2); b.rage++ }

//coro:task
func roar(co *coro.Co, b *Boss) { co.Yield(); b.rage *= 10 }

var phases = []func(*Boss) coro.Task{(*Boss).StompTask, roarTask, (*Boss).StompTask}

//coro:task
func (b *Boss) Fight(co *coro.Co) int {
	for _, phase := range phases {
		coro.Await(co, phase(b))
	}
	return b.rage
}

func Main() {
	tree := selector{sequence{&leaf{"see", true}, &leaf{"shoot", false}, &leaf{"cheer", true}}, &leaf{"hide", true}}
	fmt.Println(coro.Run(tree.RunTask()))
	fmt.Println(coro.Run(twiceTask(&leaf{"blink", false})))
	fmt.Println(coro.Run(new(Boss).FightTask()))
}
