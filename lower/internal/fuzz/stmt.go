package fuzz

import (
	"fmt"
	"slices"
)

const maxNesting = 4

func (g *generator) canNest() bool { return g.budget > 0 && g.level < maxNesting }

// statements writes up to n statements, and at least one.
func (g *generator) statements(n int) string {
	g.level++
	depth := g.depth
	g.depth = 0
	defer func() { g.level, g.depth = g.level-1, depth }()
	text := g.statement()
	for i := 1; i < n && g.budget > 0; i++ {
		text += g.statement()
	}
	return text
}

func (g *generator) someStatements() string { return g.statements(1 + g.intn(4)) }

// body writes the statements of a new scope.
func (g *generator) body() string {
	defer g.enter(g.place)()
	return g.someStatements() + g.observeScope()
}

func (g *generator) block() string { return "{\n" + g.body() + "}" }

func (g *generator) statement() string {
	g.budget--
	hasCo, nests, callees := g.co != "", g.canNest(), g.callees()
	return g.choose([]production{
		{10, g.declaration},
		{12, g.assignment},
		{when(len(g.locals()) > 0, 8), func() string { return g.observe(pick(g, g.locals())) }},
		g.some(3, "see($id, $int)\n", "keep($ptr)\n", "keepFunc($func)\n", "delete($map, $int&3)\n", "copy($slice, $slice)\n", "sink($int) <- $int\n"),
		g.some(when(hasCo, 16), "$co.Yield()\n", "$co.Yield()\n", "$co.Yield()\n", "$co.WaitTicks($int & 3)\n", "$co.Sleep(ticks($int))\n", "pause($co)\n"),
		{when(g.yielder != "", 20), func() string { return g.yielder + g.fill(".Yield($int)\n") }},
		{when(g.iterator != nil, 20), g.yieldStatement},
		{when(len(callees) > 0, 5), func() string { return g.bind(pick(g, callees)) }},
		{when(g.current > 0 && g.suspends(), 1), g.recursion},
		{5, g.deferStatement},
		{when(g.level > 1 || g.oneIn(3), 5), g.exit},
		{1, g.fault},
		{1, g.localDeclaration},
		{when(nests, 6), g.ifStatement},
		{when(nests, 5), g.forStatement},
		{when(nests, 8), g.rangeStatement},
		{when(nests, 7), g.rangeFunction},
		{when(nests, 3), g.switchStatement},
		{when(nests, 2), g.typeSwitch},
		{when(nests, 2), g.selectStatement},
		{when(nests, 3), g.gotoStatement},
		{when(nests, 2), func() string { return g.callOnTheSpot(nil) + "\n" }},
		{when(nests, 3), g.boundLiteral},
		{when(nests && hasCo, 5), g.concurrency},
		{when(hasCo, 4), g.spawnKnown},
		{when(nests && hasCo, 4), g.unlessStatement},
		{when(nests && hasCo, 4), g.dynamicStatement},
		{when(g.suspends() && g.level <= 2, 8), g.dataflow},
		{when(g.callsSmall(), 9), g.smallCall},
		{when(g.callsSmall(), 6), g.partCall},
		g.some(when(nests && onGo127, 5), go127Statements...),
		g.someTwin(when(nests, 25), func(t *twin) []string { return t.statements }),
	})
}

func (g *generator) declaration() string {
	t := g.someType()
	return g.choose([]production{
		{6, func() string { return g.define(g.expr(t), t) + "\n" }},
		{1, func() string {
			other := g.someType()
			return g.define(g.expr(t)+", "+g.expr(other), t, other) + "\n"
		}},
		{1, func() string {
			value := g.expr(t)
			return fmt.Sprintf("var %s %s = %s\n", g.declare(t).name, t, value)
		}},
		{when(slices.Contains(zeroableTypes, t), 2), func() string { return fmt.Sprintf("var %s %s\n", g.declare(t).name, t) }},
		{1, func() string { return g.define(g.commaOK(), intType, boolType) + "\n" }},
		{when(len(g.scope.variables) > 0, 1), g.redeclaration},
	})
}

// define declares new variables for value, which was written before they are in scope.
func (g *generator) define(value string, types ...typ) string {
	var names []string
	for _, t := range types {
		names = append(names, g.declare(t).name)
	}
	return list(names) + " := " + value
}

// redeclaration assigns to an old variable and declares a new one in one statement.
func (g *generator) redeclaration() string {
	old := pick(g, g.scope.variables)
	if old.constant {
		return g.assignment()
	}
	return old.name + ", " + g.define(g.expr(old.typ)+", "+g.expr(intType), intType) + "\n"
}

func (g *generator) commaOK() string {
	return g.template("$map[$int&3]", "$any.(int)", "<-filled($int)", "coro.Timeout($co, ticks($int), countdownTask($int&3))",
		"coro.In($co, $co.Scheduler().NewGroup(), countdownTask($int&3))")
}

func (g *generator) localDeclaration() string {
	if g.firstIterator > 0 || g.oneIn(2) { // an iterator that traces a value of a local type is not lowered
		v := g.declare(intType)
		v.constant = true
		return fmt.Sprintf("const %s = %d\n", v.name, g.intn(9))
	}
	t := typ(fmt.Sprint("local", g.next()))
	g.scope.namedInts = append(g.scope.namedInts, t)
	return fmt.Sprintf("type %s int\n%s\n", t, g.define(g.expr(t), t))
}

func (g *generator) assignment() string { return g.simpleStatement() + "\n" }

func (g *generator) simpleStatement() string {
	t := g.assignableType()
	return g.choose([]production{
		{8, func() string { return g.target(t) + " = " + g.expr(t) }},
		{6, func() string {
			return g.target(intType) + g.template(" += $int", " -= $int", " ^= $int", " *= $int", "++")
		}},
		g.some(1, "@any = $int", "@any = $pair", "@str += digit($int)", "_ = $int"),
		{2, func() string { return list(g.targetsOf(t, intType)) + " = " + list(g.exprs([]typ{t, intType})) }},
		{1, func() string { return list(g.targetsOf(intType, boolType)) + " = " + g.commaOK() }},
		{when(g.co != "", 1), func() string { return list(g.targetsOf(intType, intType)) + g.fill(" = split($co, $int)") }},
	})
}

func (g *generator) targetsOf(types ...typ) []string {
	var all []string
	for _, t := range types {
		all = append(all, g.target(t))
	}
	return all
}

// bind calls sig and drops, assigns or declares its results.
func (g *generator) bind(sig *signature) string { return g.receive(g.call(sig), sig.results) }

func (g *generator) receive(call string, results []typ) string {
	switch {
	case len(results) == 0 || g.oneIn(5):
		return call + "\n"
	case g.oneIn(2):
		return list(g.targetsOf(results...)) + " = " + call + "\n"
	}
	return g.define(call, results...) + "\n"
}

// use runs task in whatever way the current place allows.
func (g *generator) use(task *signature) string {
	switch {
	case task.generator && (g.yielder == "" || g.oneIn(3)):
		return g.consume(task)
	case !task.generator && g.co == "":
		return fmt.Sprintf("runNested(%s)\n", g.construct(task))
	case task.generator || !g.oneIn(4):
		return g.bind(task)
	}
	await := fmt.Sprintf("coro.Await(%s, %s)", g.co, g.construct(task))
	if len(task.results) > 1 {
		await += ".Values()"
	}
	return g.receive(await, task.results)
}

// consume takes values from a generator, by range or by hand.
func (g *generator) consume(task *signature) string {
	if !g.oneIn(4) {
		return g.rangeOver(g.construct(task)+".All()", g.place, intType)
	}
	name := fmt.Sprint("gen", g.next())
	return fmt.Sprintf("%[1]s := %[2]s\nseeNext(%[1]s.Next())\n%[3]sseeNext(%[1]s.Next())\n%[4]s%[1]s.Close()\n",
		name, g.construct(task), g.someStatements(), g.template("", "defer "))
}

// recursion calls the current task or an earlier one.
func (g *generator) recursion() string {
	defer g.enter(g.place)()
	return "if fuel() && fuel() && flip() {\n" + g.use(g.tasks[1+g.intn(g.current)]) + g.observeScope() + "}\n"
}

func (g *generator) deferStatement() string {
	return "defer " + g.choose([]production{
		g.some(3, "see($id, $int)", "note($id, $int)", "@pair.add($int)", "$pair.plus($int)", "$func($int)", "store($ptr, $int)", "delete($map, $int&3)"),
		g.some(2, "rescue($id)", "$pairptr.rescue()", "lib.Rescue(&@any)"),
		g.some(when(onGo127, 4), go127Deferred...),
		{when(g.canNest(), 6), g.deferredLiteral},
		{when(g.co != "", 9), g.waitingCall},
	}) + "\n"
}

// exit leaves the statement, the loop or the function, on some condition.
func (g *generator) exit() string {
	return g.fill("if $bool {\n") + g.choose([]production{
		{2, g.returnStatement},
		g.some(1, "panic($int)\n", "panic($str)\n", "explode($co, $int)\n"),
		{when(len(g.targets) > 0, 8), g.jump},
	}) + "}\n"
}

func (g *generator) returnStatement() string {
	visible := g.visible()
	shadowed := slices.ContainsFunc(g.namedResults, func(v *variable) bool { return !slices.Contains(visible, v) })
	if len(g.namedResults) > 0 && !shadowed && g.oneIn(2) {
		return "return\n"
	}
	for _, callee := range g.callees() {
		if len(g.results) > 0 && slices.Equal(callee.results, g.results) && g.oneIn(2) {
			return "return " + g.call(callee) + "\n"
		}
	}
	return "return " + list(g.exprs(g.results)) + "\n"
}

// fault may raise a run-time error. The faulting operation depends on every call in the statement.
func (g *generator) fault() string {
	return g.template(
		"see($id, gArray[note($id, $int)&7])\n", "see($id, 60/(note($id, $int)&3))\n", "see($id, $any.(int))\n",
		"see($id, *nilUnless($bool))\n", "see($id, pairUnless($bool).Bump($co, 1))\n",
	)
}
