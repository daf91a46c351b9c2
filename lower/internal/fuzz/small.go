package fuzz

// The other tasks of a program are too large to be inlined, and their frames too large to gain
// from keeping a variable in part. So some statements call a small task that is written for them alone.

import (
	"fmt"
	"strings"
)

// maxSmallDepth is how deep small tasks call each other.
const maxSmallDepth = 3

// callsSmall reports whether a random statement may call a small task. One that an iterator called could range over it again.
func (g *generator) callsSmall() bool { return g.co != "" && g.smallDepth == 0 && g.firstIterator == 0 }

// smallTask names sig and writes its task, around the code that core gives. hidden may
// declare a parameter that is not in scope for random code.
func (g *generator) smallTask(sig *signature, hidden string, core func() string) {
	scope, budget, level, depth := g.scope, g.budget, g.level, g.depth
	g.scope, g.budget, g.level, g.depth = globals(), 0, 3, 1
	leave := g.enter(place{co: "co"})
	g.smallDepth++
	sig.name = fmt.Sprint(prefix, "small", g.next())
	receiver := ""
	if sig.receiver != "" {
		receiver = fmt.Sprintf("(%s %s) ", g.declare(sig.receiver).name, sig.receiver)
	}
	text := g.function(sig, "co *coro.Co"+hidden, func() string { return g.checkTrace("runsIn", sig) + core() + g.checkTrace("runsIn", sig) })
	g.smallTasks += "//coro:task\nfunc " + receiver + sig.name + text + "\n\n"
	g.smallDepth--
	leave()
	g.scope, g.budget, g.level, g.depth = scope, budget, level, depth
}

// checkTrace may call the given function of testdata/support, which checks what a dump says of sig.
func (g *generator) checkTrace(function string, sig *signature) string {
	if !g.oneIn(3) {
		return ""
	}
	return fmt.Sprintf("%s(%q, %s.Handle())\n", function, sig.name, g.co)
}

// smallStep is a statement of a small task.
func (g *generator) smallStep() string {
	return g.choose([]production{
		{3, g.statement},
		{2, g.assignment},
		{1, g.exit},
		{when(g.smallDepth < maxSmallDepth, 4), g.smallCall},
		{2, func() string { // a native scope, which may hide a name of the caller's
			defer g.enter(g.place)()
			header := g.define(g.expr(intType), intType)
			return "if " + header + "; flip() {\n" + g.observe(g.scope.variables[0]) + g.observe(pick(g, g.locals())) + "}\n"
		}},
	})
}

func (g *generator) smallBody() string {
	if g.oneIn(3) { // it has no state, if nothing stands before this
		return "for flip() {\n" + g.wait() + "}\n" + g.smallStep()
	}
	first := g.smallStep()
	wait := g.template("$wait", "$wait", "for flip() {\n$wait}\n", "if $bool {\n$wait}\n", "co.WaitTicks($int & 1)\n", "co.Until(third)\n", "pause(co)\n")
	if g.oneIn(20) { // it never returns
		wait = "for {\n" + wait + "if !fuel() || flip() {\npanic(0)\n}\n}\n"
	}
	return first + wait + g.smallStep()
}

// smallCall calls a new task that may be inlined, mostly with variables that it can share.
func (g *generator) smallCall() string {
	sig := g.signature()
	sig.receiver = pick(g, []typ{"", "", pairType, pairPointerType})
	g.smallTask(sig, "", g.smallBody)
	depth := g.depth
	g.depth = pick(g, []int{depth, maxExprDepth})
	call := g.apply(sig, sig.name, g.co)
	g.depth = depth
	return g.receive(call, sig.results) + g.checkTrace("hasLeft", sig)
}

// smallCallWith passes plain variables to a new task, while an argument may change one of them.
func (d dataflow) smallCallWith() string {
	sig := &signature{params: []typ{intType, intType}, results: []typ{intType}}
	d.smallTask(sig, "", d.smallBody)
	first := pick(d.generator, d.ints)
	second := pick(d.generator, []string{first, pick(d.generator, d.ints), d.value(), "store(&" + first + ", 3)"})
	return fmt.Sprintf("%s = %s(%s, %s, %s)\n", pick(d.generator, d.ints), sig.name, d.co, first, second)
}

// A partUse is code that uses a variable named kept, which nothing else mentions. It may need all of it or only a part.
type partUse struct {
	typ          typ
	values, code []string // STEP in the code stands for a statement
}

var partUses = []partUse{
	{sliceType, []string{"$slice", "gSlice", "gArray[:3]", "gSlice[:$int&1]", "*new([]int)"}, []string{
		"for _, v := range kept {\nco.WaitTicks(v & 1)\nSTEP see($id, v)\n}\n",
		"for range 2 {\nfor _, v := range kept {\nco.Sleep(ticks(v))\ngSlice[1]++\nif flip() && flip() {\nbreak\n}\nsee($id, v)\n}\n}\n",
		"for fuel() && flip() {\nfor _, v := range kept {\nsee($id, v)\npause(co)\nSTEP}\n}\n",
		"for _, v := range kept {\nfor flip() {\n$wait}\nsee($id, v)\n}\n",
		"for i, v := range kept {\nco.WaitTicks(1)\nsee(i, v)\n}\n",
		"for i, v := range kept {\ni++\nco.WaitTicks(1)\nsee(i, v)\nbreak\n}\n",
		"for _, v := range kept {\nfor _, w := range kept {\nco.WaitTicks(1)\nsee(v, w)\n}\n}\n",
		"$wait STEP if len(kept) > 0 {\nkept[0] += $int\n$wait see($id, kept[len(kept)-1])\n}\n",
		"$wait for i := range kept {\nsee($id, i)\n}\n",
		"$wait see(len(kept), kept == nil)\n",
		"$wait see(len(kept), len(kept[:min(cap(kept), 2)]))\n",
	}},
	{"[][]int", []string{"[][]int{$slice, gSlice}", "[][]int{}"}, []string{
		"for _, row := range kept {\nfor _, v := range row {\nco.WaitTicks(1)\nsee($id, v)\n}\n}\n",
	}},
	{"[][4]int", []string{"[][4]int{$array}", "[][4]int{}"}, []string{
		"$wait see(len(kept), len(kept[1]))\n",
		"$wait for i := range kept[1] {\nsee(len(kept), i)\n}\n",
	}},
	{pairType, []string{"$pair", "gPair"}, []string{
		"$wait STEP see($id, kept.b)\n",
		"see($id, kept.s)\n$wait see($id, kept.a)\n",
		"for range 2 {\n$wait see(kept.a, kept.b)\n}\n",
	}},
	{pairType, []string{"$pair", "gPair"}, []string{
		"co.Until(func() bool { return kept.a > 2 || third() })\n",
		"$wait if v := kept.s; flip() {\nsee(kept.b, v)\n}\n",
		"$wait see(kept.a, kept.plus(1))\n",
		"$wait kept.a++\n$wait see($id, kept.a)\n",
		"$wait keepFunc(func(n int) int { return n + kept.a })\n",
	}},
}

// partCall runs a new task that has a partUse of a parameter or of a local.
func (g *generator) partCall() string {
	use, sig, isParameter := pick(g, partUses), &signature{}, !g.oneIn(3)
	hidden := ""
	if isParameter {
		hidden = ", kept " + string(use.typ)
	}
	g.smallTask(sig, hidden, func() (text string) {
		if !isParameter {
			value := "echo[" + string(use.typ) + "](co, 0, " + g.template(use.values...) + ")"
			text = "var kept " + string(use.typ) + " = " + pick(g, []string{value, g.template(use.values...)}) + "\n"
		}
		before, after, hasStep := strings.Cut(pick(g, use.code), "STEP")
		if text += g.fill(before); hasStep {
			text += g.assignment() + g.fill(after)
		}
		return text
	})
	if isParameter {
		sig.params = []typ{use.typ}
	}
	g.smallStubs += sig.stub()
	arguments := func() string {
		if isParameter {
			return g.template(use.values...)
		}
		return ""
	}
	call := func() string { return fmt.Sprintf("%s(%s, %s)\n", sig.name, g.co, arguments()) }
	return g.choose([]production{
		{1, call},
		{2, func() string { return call() + call() }}, // so that it is not inlined
		{2, func() string { return fmt.Sprintf("coro.Await(%s, %sTask(%s))\n", g.co, sig.name, arguments()) }},
	})
}
