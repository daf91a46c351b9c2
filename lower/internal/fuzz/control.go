package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// A target is a statement that a jump may name.
type target struct {
	label string
	jumps []string // "break", "continue" or "goto"
	used  bool
}

// addTarget lets the rest of the current scope jump to a new label.
func (g *generator) addTarget(jumps ...string) *target {
	t := &target{label: fmt.Sprint("L", g.next()), jumps: jumps}
	g.targets = append(slices.Clip(g.targets), t)
	return t
}

// mark puts the label before statement if anything named it.
func (t *target) mark(statement string) string {
	if t.used {
		return t.label + ":\n" + statement
	}
	return statement
}

func (g *generator) jump() string {
	t := pick(g, g.targets)
	jump := pick(g, t.jumps)
	if jump != "goto" && g.oneIn(2) {
		return jump + "\n" // t accepts it, unless a statement inside t does first
	}
	t.used = true
	return jump + " " + t.label + "\n"
}

// header writes an optional init statement, in the scope that the caller entered.
func (g *generator) header() string {
	switch g.intn(6) {
	case 0:
		return g.simpleStatement() + "; "
	case 1:
		t := g.someType()
		return g.define(g.expr(t), t) + "; "
	}
	return ""
}

// braces writes the body of a statement whose header may have declared variables.
func (g *generator) braces() string {
	body := g.body()
	return " {\n" + g.useUnread() + body + "}"
}

func (g *generator) ifStatement() string {
	defer g.enter(g.place)()
	text := "if " + g.header() + g.expr(boolType) + g.braces()
	switch g.intn(5) {
	case 0, 1:
		return text + " else " + g.block() + "\n"
	case 2:
		return text + " else " + g.ifStatement()
	}
	return text + "\n"
}

func (g *generator) forStatement() string {
	defer g.enter(g.place)()
	var header string
	switch g.intn(5) {
	case 0:
		header = g.fill("fuel() && $bool")
	case 1:
		header = g.simpleStatement() + g.fill("; $bool && fuel(); ") + g.simpleStatement()
	default:
		init := g.define(g.fill("$int&1"), intType)
		i := g.scope.variables[0]
		i.read = true
		header = fmt.Sprintf("%s; %s < %s && fuel(); %[2]s%[4]s", init, i.name, g.template("2", "3", "$int&3"), g.template("++", "++", " += 1 + $int&1"))
	}
	loop := g.addTarget("break", "continue")
	return loop.mark("for " + header + g.braces() + "\n")
}

func (g *generator) rangeStatement() string {
	over := func(weight int, template string, types ...typ) production {
		return production{weight, func() string { return g.rangeOver(g.fill(template), g.place, types...) }}
	}
	generators := slices.DeleteFunc(slices.Clone(g.tasks[g.current+1:]), func(sig *signature) bool { return !sig.generator })
	return g.choose([]production{
		over(3, "$int & 3", intType),
		over(3, "$slice", intType, intType),
		over(2, "$array", intType, intType),
		over(1, "&@array", intType, intType),
		over(1, "([]pair{$pair, $pair})", intType, pairType),
		over(2, "clip($str)", intType, "rune"),
		over(1, "(map[int]string{$int: $str})", intType, stringType),
		over(1, "filled($int, $int)", intType),
		over(1, "stepsGen($id, $int).All()", intType),
		over(1, "lib.RepeatGen($pair).All()", pairType),
		{when(len(generators) > 0, 4), func() string { return g.consume(pick(g, generators)) }},
		{when(g.co != "", 1), g.sumOfMap},
		{2, func() string {
			// This body does not suspend, so the loop stays native.
			body := place{results: g.results, namedResults: g.namedResults, targets: g.targets}
			return g.rangeOver(g.fill("pairs($id, $int)"), body, intType, stringType)
		}},
	})
}

// rangeOver writes a loop over operand, which gives values of the types, with its body at p.
func (g *generator) rangeOver(operand string, p place, types ...typ) string {
	defer g.enter(p)()
	types = types[:len(types)-g.intn(2)*g.intn(len(types)+1)]
	clause := "range " + operand
	switch {
	case len(types) == 0:
	case g.oneIn(5) && !slices.Contains(types, "rune"):
		var names []string
		for _, t := range types {
			names = append(names, g.lookup(t, true).name)
		}
		clause = list(names) + " = " + clause
	case len(types) == 2 && g.oneIn(3):
		clause = "_, " + g.define(clause, types[1])
	default:
		clause = g.define(clause, types...)
	}
	loop := g.addTarget("break", "continue")
	return loop.mark("for " + clause + g.braces() + "\n")
}

// sumOfMap suspends in a range over several entries, whose order cannot show.
func (g *generator) sumOfMap() string {
	return g.fill("{\nacc := 0\nfor key, value := range snapshot($map) {\n$co.Yield()\nacc += key ^ value\n}\nsee($id, acc)\n}\n")
}

// clauses writes the body of a switch or select. Each head writes a clause's first
// line in that clause's scope.
func (g *generator) clauses(heads []func() string, mayFallThrough bool) string {
	first := g.intn(len(heads))
	var text strings.Builder
	for i := range heads {
		leave := g.enter(g.place)
		text.WriteString(heads[(first+i)%len(heads)]() + ":\n")
		if !g.oneIn(8) {
			text.WriteString(g.statements(1 + g.intn(2)))
		}
		text.WriteString(g.observeScope())
		if mayFallThrough && i < len(heads)-1 && g.oneIn(3) {
			text.WriteString("fallthrough\n")
		}
		leave()
	}
	return " {\n" + text.String() + "}\n"
}

func (g *generator) head(templates ...string) func() string {
	return func() string { return g.template(templates...) }
}

func (g *generator) switchStatement() string {
	defer g.enter(g.place)()
	header := g.header()
	if g.useUnread() != "" {
		header = strings.TrimSuffix(header, "; ") + "; " + g.tagOf(g.scope.variables[0])
	} else if !g.oneIn(3) {
		header += g.template("$int & 3", "@int")
	}
	heads := []func() string{g.head("case $bool"), g.head("case $bool, $bool")}
	if header != "" && !strings.HasSuffix(header, "; ") {
		heads = []func() string{
			g.head("case 0", "case 0, 3"), g.head("case 1", "case note($id, $int) & 3"),
			g.head("case 2", "case 2, echo($co, $id, $int) & 3"),
		}
	}
	if g.oneIn(2) {
		heads = append(heads, g.head("default"))
	}
	statement := g.addTarget("break")
	return statement.mark("switch " + header + g.clauses(heads, true))
}

// tagOf makes a switch tag that uses v.
func (g *generator) tagOf(v *variable) string {
	v.read = true
	return "ignore(" + v.name + g.fill(") + $int&3")
}

func (g *generator) typeSwitch() string {
	defer g.enter(g.place)()
	guard, name := g.fill("$any.(type)"), ""
	if !g.oneIn(4) {
		name = pick(g, variableNames)
		guard = name + " := " + guard
	}
	clause := func(head string, t typ) func() string {
		return func() string {
			if name != "" {
				g.scope.variables = append(g.scope.variables, &variable{name: name, typ: t})
			}
			return head
		}
	}
	heads := []func() string{clause("case int", intType), pick(g, []func() string{
		clause("case string, bool", anyType), clause("case pair", pairType), clause("case string", stringType),
	})}
	if g.oneIn(2) {
		heads = append(heads, clause("default", anyType))
	}
	statement := g.addTarget("break")
	return statement.mark("switch " + guard + g.clauses(heads, false))
}

// selectStatement has at most one case that can be ready.
func (g *generator) selectStatement() string {
	defer g.enter(g.place)()
	source, heads := "filled($int)", []func() string{g.head("case <-never($int)", "case never($int) <- $int")}
	if g.oneIn(2) {
		source, heads = "filledIf($bool, $int)", append(heads, g.head("default"))
	}
	heads = append(heads, func() string {
		if g.oneIn(4) {
			return g.fill("case sink($int) <- $int")
		}
		receive := "<-" + g.fill(source)
		return "case " + g.choose([]production{
			{1, func() string { return receive }},
			{2, func() string { return g.define(receive, intType) }},
			{1, func() string { return g.define(receive, intType, boolType) }},
			{2, func() string { return g.target(intType) + " = " + receive }},
			{1, func() string { return list(g.targetsOf(intType, boolType)) + " = " + receive }},
		})
	})
	statement := g.addTarget("break")
	return statement.mark("select" + g.clauses(heads, false))
}

func (g *generator) gotoStatement() string {
	defer g.enter(g.place)()
	back := fmt.Sprint("L", g.next())
	again := func() string { return g.fill("if $bool && fuel() {\ngoto " + back + "\n}\n") }
	switch g.intn(3) {
	case 0: // backward, over declarations, which make new variables each time
		return "{\n" + back + ":\n" + g.someStatements() + again() + g.observeScope() + "}\n"
	case 1: // into the middle of a loop
		middle := fmt.Sprint("L", g.next())
		return g.fill("if $bool {\ngoto "+middle+"\n}\n"+back+":\n$block\n"+middle+":\n$block\n") + again()
	}
	out := g.addTarget("goto")
	out.used = true
	return g.fill("if $bool {\ngoto "+out.label+"\n}\n$block\n") + out.mark(g.fill("see($id, 0)\n"))
}
