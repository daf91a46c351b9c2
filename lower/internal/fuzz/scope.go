package fuzz

import (
	"fmt"
	"slices"
)

// A typ is a type as the source spells it.
type typ string

const (
	intType         typ = "int"
	boolType        typ = "bool"
	stringType      typ = "string"
	pairType        typ = "pair"
	arrayType       typ = "[4]int"
	bigType         typ = "[40]int"
	anyType         typ = "any"
	sliceType       typ = "[]int" // at least two long
	mapType         typ = "map[int]int"
	pointerType     typ = "*int"
	pairPointerType typ = "*pair"
	funcType        typ = "func(int) int"
	typeParam       typ = "T" // of a generic task
)

// Values of the other types are never nil, so that using them cannot fault.
var zeroableTypes = []typ{intType, intType, intType, intType, boolType, stringType, pairType, pairType, arrayType, bigType, anyType}

var commonTypes = append([]typ{sliceType, mapType, pointerType, pairPointerType, funcType}, zeroableTypes...)

// variableNames is short, so that shadowing is common, and has names that generated code wants.
var variableNames = []string{
	"a", "b", "x", "i", "n", "f", "c", "u", "t", "ok", "state", "status", "result", "callee", "task", "abi",
	"true", "false", "nil", "cap",
}

type variable struct {
	name     string
	typ      typ
	constant bool
	read     bool
}

type scope struct {
	parent    *scope
	variables []*variable
	namedInts []typ // local types and type parameters whose underlying type is int
}

// A place tells what the code being written may do.
type place struct {
	// At most one of these three is set. With none, the code cannot suspend.
	co, yielder string
	iterator    *iterator // whose yield is at hand

	results      []typ
	namedResults []*variable
	targets      []*target
	literals     []*signature // bound once to a local, and callable here
}

func (p place) suspends() bool { return p.co != "" || p.yielder != "" || p.iterator != nil }

// globals is the scope of the variables in testdata/support.
func globals() *scope {
	s := &scope{}
	for _, global := range []variable{
		{name: "gInt", typ: intType}, {name: "gBool", typ: boolType}, {name: "gString", typ: stringType},
		{name: "gPair", typ: pairType}, {name: "gArray", typ: arrayType}, {name: "gBig", typ: bigType},
		{name: "gAny", typ: anyType}, {name: "gSlice", typ: sliceType}, {name: "gMap", typ: mapType},
		{name: "gPointer", typ: pointerType}, {name: "gPairPointer", typ: pairPointerType}, {name: "gFunc", typ: funcType},
	} {
		s.variables = append(s.variables, &global)
	}
	return s
}

// enter opens a scope at p, and returns the function that closes it.
func (g *generator) enter(p place) (leave func()) {
	outer, outerPlace := g.scope, g.place
	g.scope, g.place = &scope{parent: outer}, p
	return func() { g.scope, g.place = outer, outerPlace }
}

// declare adds a variable whose name is new to the innermost scope.
func (g *generator) declare(t typ) *variable {
	name := pick(g, variableNames)
	if slices.ContainsFunc(g.scope.variables, func(v *variable) bool { return v.name == name }) {
		name = fmt.Sprint("v", g.next())
	}
	v := &variable{name: name, typ: t}
	g.scope.variables = append(g.scope.variables, v)
	return v
}

// visible returns the variables that nothing shadows, innermost first, and the globals last.
func (g *generator) visible() []*variable {
	var all []*variable
	for s := g.scope; s != nil; s = s.parent {
		for _, v := range s.variables {
			if !slices.ContainsFunc(all, func(inner *variable) bool { return inner.name == v.name }) {
				all = append(all, v)
			}
		}
	}
	return all
}

// lookup returns a variable of type t, usually a local one, or nil if there is none.
func (g *generator) lookup(t typ, assignable bool) *variable {
	found := slices.DeleteFunc(g.visible(), func(v *variable) bool { return v.typ != t || assignable && v.constant })
	if len(found) == 0 {
		return nil
	}
	if len(found) > 1 && !g.oneIn(8) {
		found = found[:len(found)-1]
	}
	return pick(g, found)
}

func (g *generator) namedInts() []typ {
	var all []typ
	for s := g.scope; s != nil; s = s.parent {
		all = append(all, s.namedInts...)
	}
	return all
}

// someType favours the types of the locals, so that they meet in expressions.
func (g *generator) someType() typ {
	if locals := g.locals(); len(locals) > 0 && g.oneIn(2) {
		return pick(g, locals).typ
	}
	return pick(g, append(g.namedInts(), commonTypes...))
}

func (g *generator) locals() []*variable {
	all := g.visible()
	return all[:len(all)-len(globals().variables)]
}

func (g *generator) see(expr string) string { return fmt.Sprintf("see(%d, %s)\n", g.next(), expr) }

// observe traces v's value, without letting a pointer or a function escape.
func (g *generator) observe(v *variable) string {
	v.read = true
	switch v.typ {
	case pointerType, pairPointerType:
		return g.see("*" + v.name)
	case funcType:
		return g.see(v.name + "(1)")
	}
	return g.see(v.name)
}

// observeScope traces the innermost scope's unused variables, and some of the others.
func (g *generator) observeScope() string {
	text := ""
	for _, v := range g.scope.variables {
		if !v.read || g.oneIn(2) {
			text += g.observe(v)
		}
	}
	return text
}

// useUnread uses the innermost scope's unused variables, for the start of a statement's body.
func (g *generator) useUnread() string {
	text := ""
	for _, v := range g.scope.variables {
		if !v.read {
			text += "_ = " + v.name + "\n"
		}
	}
	return text
}
