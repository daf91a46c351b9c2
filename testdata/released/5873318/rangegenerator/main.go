// A task may suspend in a range over a generator's All. However it leaves the loop,
// the generator is closed then, before any defer of the task.
package rangegenerator

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func count(y *coro.Yielder[int], name string) {
	defer fmt.Print("closed-", name, " ")
	for n := 0; n < 3; n++ {
		y.Yield(n)
	}
	if name == "faulty" {
		panic("in the generator")
	}
}

func result() string { fmt.Print("result "); return "returned" }

//coro:task
func leave(co *coro.Co, how string) (r string) {
	defer func() { fmt.Print("defer(", recover(), ") ") }()
outer:
	for i := range countGen("outer").All() {
		for range countGen(how).All() {
			co.Yield()
			switch how {
			case "break":
				break outer
			case "continue":
				continue outer
			case "goto":
				goto out
			case "return":
				return result()
			case "panic":
				defer fmt.Print("body-defer ")
				panic(i)
			case "cancel":
				co.Sleep(time.Hour)
			}
		}
	}
	fmt.Print("after ")
out:
	co.Yield()
	return "finished"
}

//coro:task
func operand(co *coro.Co) {
	g := countGen("first")
	var last any
	var closures []func() int
	for last = range g.All() {
		g = countGen("second") // the loop keeps the first
		co.Yield()
	}
	for n := range g.All() {
		closures = append(closures, func() int { return n })
		co.Yield()
		g.Next() // skips a value
	}
	fmt.Println(last, closures[0](), closures[1]())
}

func Main() {
	for _, how := range []string{"end", "break", "continue", "goto", "return", "panic", "faulty", "cancel"} {
		var r string
		s := coro.NewScheduler()
		s.Start(leaveTask(how).Into(&r))
		for range 20 {
			s.Tick(time.Millisecond)
		}
		s.Close()
		fmt.Printf("=> %q\n", r)
	}
	coro.Run(operandTask())
}
