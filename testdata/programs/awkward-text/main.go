// Comments and strings of the source stay text in generated code, also where a
// suspending call is quoted in a comment or a trace.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func say(co *coro.Co, text string) int {
	co.Yield()
	fmt.Printf("%q\n", text)
	return len(text)
}

// demo has a directive of its own, and a comment that mentions //coro:task.
//
//go:noinline
//coro:task
func demo(co *coro.Co /* the coroutine */) {
	// A comment before a suspension.
	say(co, "*/ ends a comment, and /* starts one") // A comment after one.
	say(co, `two
	lines, "quoted" \n %d`)
	/* A block
	   comment. */
	say(co, // inside a call
		"\x00\xff\u2028 世界世界世界世界世界世界世界世界世界世界世界世界世界世界世界世界世界世界世界世界")
	total := say(co, `
//line other.go:1
//go:build ignore
`) + /* between operands */ say(co, "`")

	for range 1 { // after a brace
		co.Yield()
		// at the end of a block
	}
	if raw := `kept
  as it is`; total > 0 { // no suspension here
		fmt.Println(raw, total)
	}
	//line comments that look like directives: these stay comments
	//go:generate false
	switch co.Yield(); total {
	//line between:clauses
	default: /*line of*/
	}
	if total < 0 {
		//line in:a:whole statement
		return
	}
	// The last comment.
}

// Constants and types move to the top of Resume, and their comments go with them.
//
//coro:task
func declares(co *coro.Co) {
	co.Yield()
	// The guard's pace.
	//go:generate false
	const pace = 12 // in tiles a second
	/* A block
	   above. */
	type spot struct{ x, y int } /* two */ // after one
	// A group.
	const (
		near = iota // inside it
		far
	)
	const unused = 0 // goes with its constant
	co.Yield()
	//line of:a type
	type pair = [2]spot //line after:it
	fmt.Println(pair{{pace, near}, {pace, far}})
}

func main() {
	coro.Run(demoTask())
	coro.Run(declaresTask())
}
