package fuzz

import (
	"fmt"
	"slices"
)

const maxExprDepth = 3

// leaves are the templates that end an expression.
var leaves = map[typ][]string{
	intType:    {"0", "1", "2", "3", "5", "7"},
	stringType: {`""`, `"go"`, `"é世"`, `"a\xffb"`},
}

// forms are the templates for each type. Each is a primary expression, so that it
// fits anywhere, and none can fault.
var forms = map[typ][]string{
	intType: {
		"($int + $int)", "($int + $int)", "($int - $int)", "($int * $int)", "($int ^ $int)", "(-$int)",
		"($int / ($int | 1))", "($int << ($int & 3))", "min($int, $int)", "len($slice)", "len($str)", "len($map)",
		"$array[$int&3]", "$big[$int&31]", "$slice[$int&1]", "$map[$int&3]", "$pair.a", "$pairptr.b", "(*$ptr)",
		"$func($int)", "$pair.plus($int)", "@pair.add($int)", "note($id, $int)", "note($id, $int)", "store(&@int, $int)",
		"(<-filled($int))", "boxed($int).(int)", "sum($int, $int)", "touchKept()",
		"$pair.Sum($co, $int)", "@pair.Bump($co, $int)", "$pairptr.Bump($co, $int)", "(*pair).Bump($pairptr, $co, $int)",
		"pair.Sum($pair, $co, $int)", "sum(split($co, $int))", "total($co, $int, $int)", "total($co, $slice...)",
		"instant($co, $int)", "guarded($co, $int)", "countdown($co, $int&3)", "gCounter.Add($co, $int)",
		"millis($co.Now())", "coro.Await($co, $pairptr.BumpTask($int))",
	},
	boolType: {
		"($int < $int)", "($int&1 == 0)", "($int != $int)", "($str < $str)", "(!$bool)",
		"($bool && $bool)", "($bool || $bool)", "($bool && $bool)", "($bool || $bool)", "($bool == $bool)", "flip()",
	},
	stringType:      {"clip($str + $str)", `($str + "xy")[$int&1:]`, "digit($int)", "$pair.s", "string([]byte($str))"},
	pairType:        {"(pair{$int, $int, $str})", "(pair{b: $int, a: $int})", "(*$pairptr)"},
	arrayType:       {"([4]int{$int, $int})", "([...]int{3: $int, 1: $int})"},
	bigType:         {"([40]int{1: $int, 30: $int})"},
	anyType:         {"boxed($int)", "boxed($str)", "boxed($pair)", "boxed($bool)"},
	sliceType:       {"([]int{$int, $int, $int})", "@array[:]", "@array[$int&1:]", "@big[:3]", "$slice[:2]", "append($slice[:2:2], $int)", "make([]int, 2+$int&1)"},
	mapType:         {"(map[int]int{$int & 3: $int})", "(map[int]int{0: $int, 1: $int})", "make(map[int]int)"},
	pointerType:     {"(&@int)", "(&@int)", "new(int)", "new($int)"},
	pairPointerType: {"(&@pair)", "(&pair{a: $int, b: $int})"},
	funcType:        {"@pair.add", "$pair.plus", "$pairptr.add"},
}

// components are the addressable parts of other values.
var components = map[typ][]string{
	intType:    {"@pair.a", "$pairptr.b", "@array[$int&3]", "@big[$int&31]", "$slice[$int&1]", "(*$ptr)"},
	stringType: {"@pair.s"},
	pairType:   {"(*$pairptr)"},
}

// expr writes an expression of type t.
func (g *generator) expr(t typ) string {
	g.depth++
	defer func() { g.depth-- }()
	if g.depth > maxExprDepth || g.intn(maxExprDepth+2) <= g.depth {
		return g.leaf(t)
	}
	callees := slices.DeleteFunc(g.callees(), func(sig *signature) bool { return !slices.Equal(sig.results, []typ{t}) })
	hasCo, nests := g.co != "", g.canNest()
	return g.choose([]production{
		{12, func() string { return g.form(t) }},
		g.some(when(onGo127 && len(g.usable(go127Forms[t])) > 0, 4), go127Forms[t]...),
		g.someTwin(5, func(twin *twin) []string { return twin.exprs[t] }),
		{when(hasCo, 5), func() string { return g.suspendingCopy(t) }},
		{when(t == intType, 4), g.mutation},
		{when(t == intType && hasCo, 3), g.dynamicInt},
		{when(t == boolType && g.iterator != nil, 5), g.callYield},
		{when(len(callees) > 0, 6), func() string { return g.call(pick(g, callees)) }},
		{when(t == intType && len(g.namedInts()) > 0, 2), func() string { return "int(" + g.expr(pick(g, g.namedInts())) + ")" }},
		{when(nests && slices.Contains(zeroableTypes, t), 1), func() string { return g.callOnTheSpot([]typ{t}) }},
		{when(nests && t == funcType, 20), g.escapingLiteral},
		{when(nests && hasCo && t == intType, 1), func() string { return g.combinator("Race") }},
		{when(nests && hasCo && slices.Contains(zeroableTypes, t), 1), func() string { return g.fill("coro.Await($co, ") + g.taskOf(t) + ")" }},
		{when(nests && hasCo && t == boolType, 1), func() string { return g.fill("$co.UntilTimeout(") + g.condition() + g.fill(", ticks($int))") }},
	})
}

func (g *generator) form(t typ) string {
	if forms[t] == nil {
		return fmt.Sprintf("%s(%s)", t, g.expr(intType))
	}
	return g.template(forms[t]...)
}

func (g *generator) leaf(t typ) string {
	v := g.lookup(t, false)
	switch {
	case v == nil:
		return fmt.Sprintf("%s(%d)", t, g.intn(9))
	case leaves[t] != nil && g.oneIn(4):
		return pick(g, leaves[t])
	}
	v.read = true
	return v.name
}

// suspendingCopy passes a value through a task: of this package, of another, or by constructor.
func (g *generator) suspendingCopy(t typ) string {
	call := g.template("echo($co, $id, %s)", "echo($co, $id, %s)", "lib.Echo($co, %s)", "coro.Await($co, echoTask($id, %s))")
	return fmt.Sprintf(call, g.expr(t))
}

// mutation is an int-valued call that assigns to a variable of any type.
func (g *generator) mutation() string {
	t := g.assignableType()
	call := g.template("store(&%s, %s)", "assign($co, &%s, %s)", "assign($co, &%s, %s)")
	return fmt.Sprintf(call, g.addressable(t), g.expr(t))
}

// assignableType returns a type of which some variable is in scope.
func (g *generator) assignableType() typ {
	if t := g.someType(); g.lookup(t, true) != nil {
		return t
	}
	return intType
}

func (g *generator) addressable(t typ) string {
	if components[t] != nil && g.depth <= maxExprDepth && g.oneIn(3) {
		return g.template(components[t]...)
	}
	return g.lookup(t, true).name
}

// target writes the left side of an assignment.
func (g *generator) target(t typ) string {
	if t == intType && g.oneIn(8) {
		return g.fill("$map[$int&3]")
	}
	return g.addressable(t)
}

// callees returns what may be called directly. Only later tasks are among them, so calls end.
func (g *generator) callees() []*signature {
	all := slices.Clone(g.literals)
	for _, task := range g.tasks[g.current+1:] {
		if task.generator && g.yielder != "" || !task.generator && g.co != "" {
			all = append(all, task)
		}
	}
	return all
}

func (g *generator) call(sig *signature) string {
	if slices.Contains(g.tasks, sig) || sig.takesCo {
		return g.apply(sig, sig.name, g.co+g.yielder)
	}
	return g.apply(sig, sig.name)
}

func (g *generator) construct(sig *signature) string { return g.apply(sig, sig.constructor()) }

// apply writes a call of function, which has sig's receiver and parameters after args.
func (g *generator) apply(sig *signature, function string, args ...string) string {
	params := sig.params
	dynamic := function == sig.name && slices.Contains(g.tasks, sig) && !sig.generator && g.oneIn(4)
	if sig.generic {
		typeArgs := []typ{intType, "lib.Score"}
		if slices.Index(g.tasks, sig) > g.current { // in a recursion, a local type would be instantiated without end
			typeArgs = append(typeArgs, g.namedInts()...)
		}
		typeArg, i := pick(g, typeArgs), slices.Index(params, typeParam)
		if i >= 0 {
			params = slices.Replace(slices.Clone(params), i, i+1, typeArg)
		}
		if i < 0 || dynamic || g.oneIn(2) { // else it is inferred
			function += "[" + string(typeArg) + "]"
		}
	}
	if dynamic {
		function = g.hide(sig, function, params)
	} else {
		function = g.receiverOf(sig) + function
	}
	args = append(args, g.exprs(params)...)
	if sig.variadic && !g.oneIn(3) {
		args = append(args, g.template("$int", "$int, $int", "$slice..."))
	}
	return function + "(" + list(args) + ")"
}

// receiverOf writes what precedes the name in a call of sig. Like all code it must be used, since its variables count as read.
func (g *generator) receiverOf(sig *signature) string {
	if sig.receiver == "" {
		return ""
	}
	return g.template("@pair.", "$pairptr.")
}

func (g *generator) exprs(types []typ) []string {
	var all []string
	for _, t := range types {
		all = append(all, g.expr(t))
	}
	return all
}
