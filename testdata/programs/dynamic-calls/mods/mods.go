// Package mods has no task, and so no generated file.
package mods

import "example/dynamic-calls/foes"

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
