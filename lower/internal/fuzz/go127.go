package fuzz

import (
	"go/build"
	"slices"
)

// onGo127 reports whether the toolchain has Go 1.27's language: methods with type
// parameters, promoted fields as the keys of a struct literal, and type arguments
// that are inferred wherever a generic function is assigned.
var onGo127 = slices.Contains(build.Default.ReleaseTags, "go1.27")

// go127Forms are further forms of expressions, over the declarations in testdata/go127.
// In a literal or a send they give a method's type arguments, as gc 1.27.3 crashes otherwise.
var go127Forms = map[typ][]string{
	intType: {
		"$pair.With($int)", "$pair.With[int]($int)", "$pairptr.With($int)", "pair.With[int]($pair, $int)", "pair.With($pair, $int)",
		"@pair.Put($int)", "@pair.Put[int]($int)", "(*pair).Put($pairptr, $int)", "@pair.Lend($int)", "(@pair.Lend[int])($int)",
		"$pair.Mix($int, $bool)", "$pair.Mix[int]($int, $str)", "$pair.Mix[int, pair]($int, $pair)",
		"(holder[string]{$str}).Pass($int)", "(squad{pair: $pair}).With($int)",
		"$pair.Hold($co, $int)", "$pair.Hold[int]($co, $int)", "pair.Hold($pair, $co, $int)", "@pair.Grow($co, $int)",
		"(*pair).Grow[int]($pairptr, $co, $int)", "coro.Await($co, $pairptr.GrowTask($int))", "(&squad{a: $int}).Grow($co, $int)",
		"(holder[int]{$int}).Swap($co, $int)", "gCounter.Scale($co, $int)", "gCounter.Scale[int]($co, $int)",
		"(squad{a: $int, rank: $int, b: $int}).weight()", "(army{rank: $int, size: $int, b: $int, s: $str}).weight()",
		"(handler{twice, $int}).run()", "(handler{n: $int, f: $pair.With[int]}).run()",
	},
	boolType:        {"$pair.With($bool)", "$pair.Hold($co, $bool)"},
	stringType:      {"$pair.With[string]($str)", "(holder[int]{$int}).Swap($co, $str)"},
	pairType:        {"(squad{b: $int, rank: $int, a: $int}).pair", "(army{s: $str, size: $int, a: $int}).pair", "$pair.Hold($co, $pair)"},
	pairPointerType: {"(&(&army{a: $int, b: $int}).pair)"},
	funcType: {
		"$pair.With[int]", "@pair.Put[int]", "$pairptr.Lend[int]", "(func(int) int)(twice)", "(func(int) int)(@pair.Put)",
		"([]func(int) int{twice, $func})[$int&1]", "(map[int]func(int) int{0: twice, 1: $func})[$int&1]",
	},
}

// go127Steps are further values of func(*coro.Co, int) int.
var go127Steps = []string{"$pair.Hold[int]", "@pair.Grow[int]", "$pairptr.Hold[int]", "(holder[string]{$str}).Swap[int]", "(&squad{a: $int}).Grow[int]"}

// go127Deferred are calls for a defer statement.
var go127Deferred = []string{
	"$pair.With($int)", "$pair.With[string]($str)", "@pair.Put($int)", "@pair.Lend[int]($int)", "$pair.Mix[int]($int, $bool)",
	"pair.With[int]($pair, $int)", "$pairptr.Rescue($int)", "$pair.Recover[int]($int)",
}

var go127Statements = []string{
	"@func = $pair.With\n",
	"@func, @int = @pair.Put, $int\n",
	"keepFunc(@pair.Lend)\n",
	"{\nqueue := make(chan func(int) int, 2)\nqueue <- twice\n$wait\nqueue <- $pair.With[int]\nsee($id, (<-queue)((<-queue)($int)))\n}\n",
	"{\nvar bound func(int) int = $pair.With\n$block\nsee($id, bound($int))\n}\n",
	"{\nunit := army{a: $int, rank: $int}\nunit.Lend($int)\n$block\nsee($id, unit)\n}\n",
	"for item := range $pair.BothGen($str).All() {\nsee($id, item)\n$block\n}\n",
	"$pair.Both($yielder, $int)\n",
	"coro.All($co, @pair.GrowTask[int]($int), $pair.HoldTask($str).Into(&@str))\n",
}
