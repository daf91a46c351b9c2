// Package geometry opts in although it has no task and does not import coro.
//
//coro:state
package geometry
