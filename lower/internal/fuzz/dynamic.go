package fuzz

import "fmt"

// stray is in the name of each callee that is no task, and so in each note about one.
const stray = "stray"

// actors are the values of the interface actor, and steps those of func(*coro.Co, int) int.
var (
	actors = []string{
		"$pair", "$pairptr", "&@pair", "escort{$pairptr}", "&escort{$pairptr}", "&patrol{pair: $pair}", "deputy{$pairptr}", "&deputy{$pairptr}",
		"proxy{actor: $pairptr}", "proxy{actor: deputy{&@pair}}", "cargo[int]{$int}", "&cargo[string]{$str}", "&lib.Drone{Load: $int}", "recruit{lib.Drone{Load: $int}}",
	}
	steps = []string{
		"$pair.Sum", "@pair.Bump", "$pairptr.Act", "instant", "guarded", "countdownFrom", "lib.Echo[int]", "gCounter.Add",
		"opaque[actor]($pairptr).Act", "cargo[int]{$int}.Act", "escort{$pairptr}.Bump",
	}
)

func (g *generator) actor() string { return "opaque[actor](" + g.template(actors...) + ")" }

func (g *generator) step() string {
	return "opaque(" + g.choose([]production{
		g.some(4, steps...),
		g.some(when(onGo127, 1), go127Steps...),
		{when(g.canNest(), 2), func() string {
			return g.literal(&signature{takesCo: true, params: []typ{intType}, results: []typ{intType}}, place{}, g.someStatements)
		}},
	}) + ")"
}

// dynamicInt writes an int-valued dynamic call, in a place with a Co.
func (g *generator) dynamicInt() string {
	return g.choose([]production{
		{8, func() string { return g.actor() + g.fill(".Act($co, $int)") }},
		{6, func() string { return g.step() + g.fill("($co, $int)") }},
		{1, func() string {
			return g.template("actor.Act(", "opaque(actor.Act)(") + g.actor() + g.fill(", $co, $int)")
		}},
		{1, func() string { return g.fill("relay($co, ") + g.actor() + g.fill(", $int)") }},
		g.some(2, "opaque((*pair).Bump)($pairptr, $co, $int)", "opaque((*pair).Sum)($pairptr, $co, $int)", "opaque(escort.Act)(escort{$pairptr}, $co, $int)",
			"opaque(total)($co, $int, $int)", "opaque(total)($co, $slice...)", "sum(opaque(split)($co, $int))", "sum(opaque[halver]($pairptr).Halve($co, $int))"),
		g.some(when(onGo127, 1), "opaque((*pair).Grow[int])($pairptr, $co, $int)", "opaque(pair.Hold[int])($pair, $co, $int)"),
		g.some(2, "opaque[roamer](strayCat{$pairptr}).Roam($co, $int)", "opaque[roamer]($pairptr).Roam($co, $int)", "opaque(strayStep)($co, int8($int&3))"),
	})
}

// dynamicStatement calls through a variable, which the call's own argument may change.
func (g *generator) dynamicStatement() string {
	name, value, method := fmt.Sprint("target", g.next()), g.step, ""
	if g.oneIn(2) {
		value, method = g.actor, ".Act"
	}
	text := name + " := " + value() + "\n" + g.statements(2)
	argument := g.choose([]production{
		g.some(1, "$int"),
		{1, func() string { return g.template("replace(&", "replaceLater($co, &") + name + ", " + value() + ")" }},
	})
	call := name + method + "(" + g.co + ", " + argument + ")"
	if g.oneIn(4) {
		return text + "defer " + call + "\n"
	}
	return text + g.see(call)
}

// deferredDynamic writes a dynamic call for a defer statement.
func (g *generator) deferredDynamic() string {
	return g.choose([]production{
		{3, func() string { return g.actor() + g.fill(".Act($co, $int)") }},
		{3, func() string { return g.step() + g.fill("($co, $int)") }},
		g.some(1, "(*pair).Sum(&@pair, $co, $int)", "escort.Sum(escort{&@pair}, $co, $int)"),
		g.some(3, "opaque(rescueLater)($co, $id)", "opaque(strayRescue)($co, int8(1))", "opaque[roamer](strayCat{$pairptr}).Roam($co, $int)"),
	})
}

// hide writes the task function so that its call is dynamic. params are its parameters after the Co.
func (g *generator) hide(sig *signature, function string, params []typ) string {
	if sig.receiver == "" || sig.generic || g.oneIn(2) {
		return "opaque(" + g.receiverOf(sig) + function + ")"
	}
	if sig.variadic {
		params = append(params[:len(params):len(params)], "...int")
	}
	holder := g.choose([]production{
		g.some(1, "$pairptr", "&@pair", "escort{$pairptr}", "&patrol{pair: $pair}"),
		g.some(when(sig.receiver == pairType, 1), "$pair"),
	})
	return fmt.Sprintf("opaque[interface{ %s(*coro.Co, %s) (%s) }](%s).%[1]s", function, list(params), list(sig.results), holder)
}
