package fuzz

import "slices"

// waitingCall writes a call that may suspend, for a defer statement in a place with a Co.
func (g *generator) waitingCall() string {
	callees := g.callees()
	return g.choose([]production{
		g.some(3, "$co.Yield()", "$co.WaitTicks($int & 3)", "$co.Sleep(ticks($int))", "pause($co)", "coro.Await($co, echoTask($id, $int))"),
		g.some(4, "echo($co, $id, $int)", "assign($co, &@int, $int)", "$pair.Sum($co, $int)", "@pair.Bump($co, $int)", "instant($co, $int)",
			"total($co, $slice...)", "guarded($co, $int)"),
		g.some(3, "rescueLater($co, $id)", "rescueLater($co, $id)", "explode($co, $int)", "tidy($co, $id)"),
		{when(len(callees) > 0, 3), func() string { return g.call(pick(g, callees)) }},
		{when(g.canNest(), 8), g.waitingLiteral},
		{4, g.deferredDynamic},
		{when(g.canNest(), 1), func() string { return g.combinator(pick(g, []string{"All", "Race"})) }},
		{when(g.canNest(), 1), func() string { return g.fill("coro.Timeout($co, ticks($int), ") + g.funcTask() + ")" }},
		{when(g.canNest(), 1), func() string { return g.co + ".Until(" + g.condition() + ")" }},
		{when(g.canNest(), 1), func() string { return g.unless(g.funcTask) }},
	})
}

func (g *generator) waitingLiteral() string {
	sig := g.localSignature()
	sig.name = g.literal(sig, g.sameCoroutine(sig), func() string {
		return g.template("", "$wait", "see($id, recover())\n", "$wait@any = recover()\n") + g.statements(2)
	})
	return g.call(sig)
}

// unless writes a call of Unless with the task that task writes.
func (g *generator) unless(task func() string) string {
	cond := g.choose([]production{{3, g.condition}, g.some(2, "third", "@pair.tires", "$pairptr.tires")})
	return "coro.Unless(" + g.co + ", " + cond + ", " + task() + ")"
}

// unlessStatement interrupts a task that the compiler knows, or one that it does not.
func (g *generator) unlessStatement() string {
	later := slices.DeleteFunc(slices.Clone(g.tasks[g.current+1:]), func(sig *signature) bool { return sig.generator || len(sig.results) != 1 })
	known := func() string {
		return g.template("countdownTask($int&3)", "totalTask($int, $int, $int)", "$pair.SumTask($int)", "@pair.BumpTask($int)", "guardedTask($int)", "tidyTask($id)")
	}
	return g.choose([]production{
		{4, func() string { return g.receive(g.unless(known), []typ{intType, boolType}) }},
		{when(len(later) > 0, 4), func() string {
			task := pick(g, later)
			return g.receive(g.unless(func() string { return g.construct(task) }), []typ{task.results[0], boolType})
		}},
		{2, func() string {
			t := pick(g, zeroableTypes)
			return g.receive(g.unless(func() string { return g.taskOf(t) }), []typ{t, boolType})
		}},
		{2, func() string { return g.unless(g.anyTask) + "\n" }},
	})
}
