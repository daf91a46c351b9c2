package fuzz

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// intn returns a number in [0, n). rapid favours small numbers, which would starve
// most productions, so each draw is offset by a hash of the earlier ones.
func (g *generator) intn(n int) int {
	g.offset = (g.offset*31 + rapid.IntRange(0, 1<<16).Draw(g.t, "choice")) % 1_000_003
	return g.offset % n
}

func (g *generator) oneIn(n int) bool { return g.intn(n) == 0 }

func pick[T any](g *generator, items []T) T { return items[g.intn(len(items))] }

// A production is one way to write a piece of code. Weight 0 rules it out.
type production struct {
	weight int
	write  func() string
}

func when(allowed bool, weight int) int {
	if allowed {
		return weight
	}
	return 0
}

func (g *generator) choose(productions []production) string {
	total := 0
	for _, p := range productions {
		total += p.weight
	}
	n := g.intn(total)
	for _, p := range productions {
		if n -= p.weight; n < 0 {
			return p.write()
		}
	}
	panic("unreachable")
}

var hole = regexp.MustCompile(`[$@][a-z]+`)

// holeTypes names the types in templates.
var holeTypes = map[string]typ{
	"int": intType, "bool": boolType, "str": stringType, "pair": pairType, "pairptr": pairPointerType,
	"array": arrayType, "big": bigType, "slice": sliceType, "map": mapType, "ptr": pointerType,
	"any": anyType, "func": funcType,
}

// fill completes a template. $int is a new expression of that type and @int an
// addressable one; $co is the Co and $yielder the Yielder; $id is a new trace point,
// $block a block, and $wait a line that suspends, if the code can.
func (g *generator) fill(template string) string {
	return hole.ReplaceAllStringFunc(template, func(name string) string {
		switch name {
		case "$co":
			return g.co
		case "$yielder":
			return g.yielder
		case "$wait":
			return g.wait()
		case "$id":
			return fmt.Sprint(g.next())
		case "$block":
			return g.block()
		}
		t, ok := holeTypes[name[1:]]
		if !ok {
			panic("unknown hole " + name)
		}
		if name[0] == '@' {
			return g.addressable(t)
		}
		return g.expr(t)
	})
}

func (g *generator) wait() string {
	switch {
	case g.co != "":
		return g.co + ".Yield()\n"
	case g.yielder != "":
		return g.yielder + ".Yield(0)\n"
	case g.iterator != nil:
		return g.iterator.bareYield()
	}
	return ""
}

// usable leaves out the templates that need a Co or a Yielder where there is none.
func (g *generator) usable(templates []string) []string {
	return slices.DeleteFunc(slices.Clone(templates), func(template string) bool {
		return g.co == "" && strings.Contains(template, "$co") || g.yielder == "" && strings.Contains(template, "$yielder")
	})
}

// template fills one of the usable templates.
func (g *generator) template(templates ...string) string { return g.fill(pick(g, g.usable(templates))) }

// some is a production that fills one of the templates.
func (g *generator) some(weight int, templates ...string) production {
	return production{weight, func() string { return g.template(templates...) }}
}

func (g *generator) next() int {
	g.serial++
	return g.serial
}
