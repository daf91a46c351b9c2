package main

import "github.com/corogen/corogen/runtime/coro"

// A callee in another file is embedded.
//
//coro:task
func elsewhere(co *coro.Co) { co.Yield() }
