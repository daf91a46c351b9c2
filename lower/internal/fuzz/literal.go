package fuzz

import (
	"fmt"
	"slices"
)

// literal writes a function literal whose body is at p.
func (g *generator) literal(sig *signature, p place, body func() string) string {
	defer g.enter(p)()
	first := ""
	if sig.takesCo {
		g.co = pick(g, []string{"co", "co", "inner"})
		first = g.co + " *coro.Co"
	}
	literal := "func" + g.function(sig, first, body)
	if sig.takesCo && g.oneIn(3) {
		return "opaque(" + literal + ")" // so that its calls are dynamic
	}
	return literal
}

// sameCoroutine is the place of a literal that runs as a part of the current coroutine.
func (g *generator) sameCoroutine(sig *signature) place {
	if sig.takesCo {
		return place{}
	}
	return place{co: g.co, yielder: g.yielder, iterator: g.iterator, literals: g.literals}
}

func (g *generator) localSignature() *signature {
	sig := g.signature()
	sig.takesCo = g.co != "" && g.oneIn(4)
	return sig
}

func (g *generator) callOnTheSpot(results []typ) string {
	sig := g.localSignature()
	sig.results = results
	sig.name = g.literal(sig, g.sameCoroutine(sig), g.someStatements)
	return g.call(sig)
}

// boundLiteral assigns a literal to a local that is only called, at times by the literal itself.
func (g *generator) boundLiteral() string {
	sig := g.localSignature()
	sig.name = fmt.Sprint("step", g.next())
	var text string
	if sig.takesCo || g.oneIn(2) {
		text = sig.name + " := " + g.literal(sig, g.sameCoroutine(sig), g.someStatements)
	} else {
		text = fmt.Sprintf("var %[1]s func(%s) (%s)\n%[1]s = ", sig.name, list(sig.paramTypes()), list(sig.results))
		text += g.literal(sig, g.sameCoroutine(sig), func() string {
			return g.statements(2) + "if fuel() && flip() {\n" + g.call(sig) + "\n}\n" + g.statements(1)
		})
	}
	g.literals = append(slices.Clip(g.literals), sig)
	return text + "\n" + g.statements(2) + g.bind(sig)
}

// escapingLiteral may reach itself through a variable, so it needs fuel.
func (g *generator) escapingLiteral() string {
	sig := &signature{params: []typ{intType}, results: []typ{intType}}
	return g.literal(sig, place{}, func() string { return "if !fuel() {\nreturn 0\n}\n" + g.statements(2) })
}

func (g *generator) deferredLiteral() string {
	sig := g.signature()
	sig.results = nil
	return g.apply(sig, g.literal(sig, place{}, func() string {
		return g.template("", "", "see($id, recover())\n", "@any = recover()\n") + g.statements(2)
	}))
}

// condition writes the argument of Until, which comes true within three polls.
func (g *generator) condition() string {
	defer g.enter(place{results: []typ{boolType}})()
	return "func() bool {\n" + g.template("", "@int++\n", "see($id, $int)\n") + g.fill("return $bool || third()\n}")
}

// taskOf writes a TaskOf[t].
func (g *generator) taskOf(t typ) string {
	if g.oneIn(4) {
		return g.fill("echoTask($id, ") + g.expr(t) + ")"
	}
	return "coro.FuncOf(" + g.literal(&signature{takesCo: true, results: []typ{t}}, place{}, g.someStatements) + ")"
}

// anyTask writes an arm or a child.
func (g *generator) anyTask() string {
	later := g.laterTasks()
	return g.choose([]production{
		{6, g.funcTask},
		{2, func() string {
			t := pick(g, zeroableTypes)
			return g.taskOf(t) + ".Into(&" + g.addressable(t) + ")"
		}},
		{when(len(later) > 0, 3), func() string { return g.construct(pick(g, later)) }},
		{1, func() string { return "coro.UntilTask(" + g.condition() + ")" }},
		g.some(2, "coro.SleepTask(ticks($int))", "assignTask(&@int, $int)", "@pair.BumpTask($int)"),
	})
}

// laterTasks returns those that can be started without recursion.
func (g *generator) laterTasks() []*signature {
	return slices.DeleteFunc(slices.Clone(g.tasks[g.current+1:]), func(sig *signature) bool { return sig.generator })
}

// spawnKnown writes a Spawn for which the compiler may need no Task.
func (g *generator) spawnKnown() string {
	if later := g.laterTasks(); len(later) > 0 && g.oneIn(2) {
		return g.co + ".Spawn(" + g.construct(pick(g, later)) + ")\n"
	}
	return g.fill("$co.Spawn(@pair.BumpTask($int))") + "\n"
}

func (g *generator) funcTask() string {
	return "coro.Func(" + g.literal(&signature{takesCo: true}, place{}, g.someStatements) + ")"
}

func (g *generator) combinator(name string) string {
	return fmt.Sprintf("coro.%s(%s, %s, %s)", name, g.co, g.anyTask(), g.anyTask())
}

func (g *generator) concurrency() string {
	name := fmt.Sprint("job", g.next())
	return g.choose([]production{
		{2, func() string { return g.combinator("All") }},
		{2, func() string { return g.combinator("Race") }},
		{2, func() string { return g.co + ".Until(" + g.condition() + ")" }},
		{1, func() string { return g.co + ".Spawn(" + g.anyTask() + ")" }},
		{1, func() string {
			return name + " := " + g.co + ".Spawn(" + g.anyTask() + ")\n" + g.statements(2) + name + g.template(".Wait($co)", ".Cancel()", ".Abort()")
		}},
		{1, func() string {
			return name + " := " + g.funcTask() + "\n" + g.statements(2) + g.fill("coro.Await($co, ") + name + ")"
		}},
	}) + "\n"
}
