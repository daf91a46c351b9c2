// Package rollbacktest has the tests of corostate.History. They need a package that has opted in,
// and whose types count as a game's, as those do whose path ends in "test".
package rollbacktest

//go:generate go run ../../../cmd/corogen -strict

//coro:state
