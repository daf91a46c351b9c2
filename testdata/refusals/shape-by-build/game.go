// One constructor cannot return a coro.Result in one build, and a struct of its own in another.
package main

import "github.com/corogen/corogen/runtime/coro"

//coro:task
func attempt(co *coro.Co) (int, Failure) { // refused
	co.Yield()
	return 1, nil
}

func main() {}
