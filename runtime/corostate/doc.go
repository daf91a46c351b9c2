// Package corostate treats a running game as data, suspended scripts included: it rewinds,
// compares, saves and loads it. Use it between Ticks, on the goroutine that ticks.
//
// A package whose tasks are to be saved opts in with the line //coro:state.
//
// # What is state
//
// The state is all that the root, a pointer, reaches: the game's own objects, unexported fields
// too. A Scheduler, Group, Handle or waiter among them brings in its whole scheduler, with every
// frame, timer, child and wait. Package variables are state only if the root reaches them.
//
// Tags on fields make exceptions:
//
//	coro:"-"        the field is not state: Restore leaves it, and it loads as zero
//	coro:"shared"   the pointer is state and its target is not; a file needs an [Asset] for it
//	coro:"was=Old"  a file may know the field by that name
//
// Nothing is left out silently. What cannot be state gives an error with the path to it and the
// fix: a socket, a Go channel, a context, a closure that was made outside a task, a task of a
// package that has not opted in, or another module's type that holds pointers.
package corostate
