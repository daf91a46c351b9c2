// Package rollbacktest has the tests of corostate.History. They need a package that has opted in,
// and that is not the runtime's own.
package rollbacktest

//go:generate go tool corogen -strict

//coro:state
