// Generated code has the file and line numbers of its source.
package sourcelines

import (
	"fmt"
	"path"
	"runtime"

	"github.com/corogen/corogen/runtime/coro"
)

func here() int {
	_, file, line, _ := runtime.Caller(1)
	fmt.Printf("%s:%d\n", path.Base(file), line)
	return line
}

//coro:task
func pass(co *coro.Co, n int) int {
	co.Yield()
	return n
}

//coro:task
func instant(*coro.Co) {
	// It never suspends.
	here()
}

//coro:task
func demo(co *coro.Co) {
	defer func() {
		here()
	}()
	here()

	// A comment, and a string of two lines.
	_ = `
`
	here()
	for range 1 {
		here()

		here()
	}
	if pass(co, here()) > 0 {
		co.WaitTicks(here() * 0)
	}
	switch pass(co, 0) {
	case here():
		co.Yield()
	}
	instant(co)
	co.Until(func() bool { return here() > 0 })
}

func Main() { coro.Run(demoTask()) }
