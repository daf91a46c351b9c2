// recover stops a panic only when the deferred function itself calls it, whatever form that has;
// a panic in a defer replaces the old one, and only the recovering task's caller goes on.
package recoverdepth

import (
	"fmt"
	"runtime"

	"github.com/corogen/corogen/runtime/coro"
)

func catch(tag string) { fmt.Print(tag, " caught ", recover(), " ") }
func indirect()        { catch("too deep") }

type guard struct{ tag string }

func (g guard) catch() { fmt.Print(g.tag, " caught ", recover(), " ") }

//coro:task
func fail(co *coro.Co, depth int, v any) {
	defer fmt.Print("unwind", depth, " ")
	if depth > 0 {
		fail(co, depth-1, v)
		fmt.Print("UNREACHABLE ")
	}
	co.Yield()
	panic(v)
}

//coro:task
func form(co *coro.Co, n int) {
	switch n {
	case 0:
		defer catch("named")
	case 1:
		defer guard{"method"}.catch()
	case 2:
		var i interface{ catch() } = &guard{"interface"}
		defer i.catch()
	case 3:
		f := guard{"method value"}.catch
		defer f()
	case 4:
		defer indirect()
	case 5:
		defer recover()
	case 6:
		defer func() { func() { fmt.Print("nested ", recover(), " ") }() }()
	case 7:
		defer catch("second")
		defer catch("first")
	case 8:
		defer catch("outer")
		defer func() { panic(fmt.Sprint("wrapped ", recover())) }()
	case 9:
		defer catch("outer")
		defer panic("replacement")
	case 10:
		defer func() { // an inner panic comes and goes; the first one continues
			defer catch("inner")
			panic("side")
		}()
	case 11:
		var none map[int]int
		defer func() { none[n]++ }()
	case 12:
		defer func() { coro.Run(bystanderTask()) }()
	}
	co.Yield()
	fmt.Print(n, ": body ", recover(), " ")
	fail(co, 1, "P")
	fmt.Print("UNREACHABLE ")
}

//coro:task
func bystander(co *coro.Co) {
	defer catch("bystander")
	co.Yield()
}

//coro:task
func closing(co *coro.Co) (err error) {
	defer func() { err = fmt.Errorf("%v after %v", recover(), err) }()
	defer func() { panic("close failed") }()
	co.Yield()
	return fmt.Errorf("a normal return")
}

//coro:task
func identity(co *coro.Co, v any) {
	defer func() {
		r := recover()
		_, isNil := r.(*runtime.PanicNilError)
		fmt.Println("same value", r == v, "nil panic", isNil)
	}()
	fail(co, 2, v)
}

// try awaits t and prints what it panicked with.
//
//coro:task
func try(co *coro.Co, t coro.Task) {
	defer func() { fmt.Println("=> recovered:", recover()) }()
	coro.Await(co, t)
}

//coro:task
func demo(co *coro.Co) {
	for n := range 13 {
		try(co, formTask(n))
		co.Yield()
	}
	fmt.Println(closing(co))
	identity(co, &guard{})
	identity(co, nil)
}

func Main() {
	coro.Run(demoTask())
	defer fmt.Println()
	defer catch("main")
	coro.Run(failTask(1, "out of Run"))
}
