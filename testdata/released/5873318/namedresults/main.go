// Deferred calls see and change named results; a recovered task returns what its
// results held; a panic in a defer replaces the one before it.
package namedresults

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func fail(co *coro.Co, v any) int { co.Yield(); panic(v) }

//coro:task
func doubled(co *coro.Co) (n int) {
	defer func() { n *= 2 }()
	co.Yield()
	return 21
}

// Only the recovery reads n, so it is live though no statement uses it.
//
//coro:task
func keptForRecovery(co *coro.Co) (n int, s string) {
	defer func() { _ = recover() }()
	n = 1
	co.Yield()
	s = "set"
	n, s = fail(co, "lost"), "never"
	return 3, "never"
}

//coro:task
func unnamed(co *coro.Co, afterReturn bool) int {
	n := 4
	defer func() { _ = recover(); n++ }()
	defer func() { panic("late") }()
	co.Yield()
	if afterReturn {
		return n
	}
	return fail(co, "early")
}

func wrap(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("wrapped: %v", r)
	}
}

//coro:task
func wrapped(co *coro.Co) (n int, err error) {
	defer wrap(&err)
	for n = 1; ; n++ {
		co.Yield()
		_ = 1 / (3 - n)
	}
}

//coro:task
func repanic(co *coro.Co, depth int) {
	defer func() { panic(fmt.Sprint(recover(), "<", depth)) }()
	if depth == 0 {
		fail(co, "root")
	}
	repanic(co, depth-1)
}

//coro:task
func catch(co *coro.Co, t coro.AnyTask) (r any) {
	defer func() { r = recover() }()
	coro.All(co, t)
	return "no panic"
}

//coro:task
func shadowedResult(co *coro.Co) (n int) {
	defer func() { n++ }()
	if n := doubled(co); n > 0 {
		co.Yield()
		return n + 100
	}
	return
}

//coro:task
func escapedResult(co *coro.Co, leak **int) (n int) {
	*leak = &n
	co.Yield()
	return 5
}

//coro:task
func strayRecover(co *coro.Co) {
	defer func() { fmt.Println("outer defer:", recover()) }()
	defer func() { func() { fmt.Print("too deep: ", recover(), "; ") }() }()
	fmt.Print("not deferred: ", recover(), "; ")
	fail(co, "kept")
}

//coro:task
func demo(co *coro.Co) {
	fmt.Println(doubled(co), shadowedResult(co), unnamed(co, true), unnamed(co, false))
	fmt.Println(keptForRecovery(co))
	fmt.Println(wrapped(co))
	fmt.Println(catch(co, repanicTask(3)))
	fmt.Printf("%T\n", catch(co, failTask(nil)))
	var leak *int
	n := escapedResult(co, &leak)
	*leak += 10
	fmt.Println(n, escapedResult(co, new(*int)), *leak)
	strayRecover(co)
}

func Main() { coro.Run(demoTask()) }
