// Package mods has no task, and so no generated file.
package mods

import (
	"example/dynamic-calls/foes"

	"github.com/corogen/corogen/runtime/coro"
)

// Moves makes values that only the output of package foes can list.
func Moves(b foes.Boss) (value func(*coro.Co, int) string, expression func(foes.Boss, *coro.Co, int) string) {
	return b.Act, foes.Boss.Act
}

type Elite struct {
	Rank int
	*foes.Grunt
}

type Captain struct {
	Hat [3]byte
	Elite
}

type Wrapped struct {
	Layers int
	foes.Enemy
}
