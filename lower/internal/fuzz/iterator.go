package fuzz

// Iterators have random bodies too, in which yield takes the place of co. So they defer,
// recover, panic, range over each other and pass yield on, and some ignore what it returns.

import (
	"fmt"
	"slices"
	"strings"
)

// An iterator describes a function that a range can be over.
type iterator struct {
	signature
	yields []typ
	form   iteratorForm
}

type iteratorForm uint8

const (
	direct   iteratorForm = iota // it takes only yield
	returned                     // it returns a literal that does
	helper                       // it takes more, and may have results; others pass it their yield
)

// yieldTypes are what an iterator may yield at a time.
var yieldTypes = [][]typ{{intType}, {intType}, {intType}, {intType, intType}, {intType, intType}, {pairType}, {}}

// declareIterators chooses the program's iterators. Most yield alike, so that they can call each other.
func (g *generator) declareIterators() {
	common := pick(g, yieldTypes)
	for i := range g.intn(4) {
		it := &iterator{signature: *g.signature(), yields: common, form: pick(g, []iteratorForm{direct, returned, returned, helper})}
		it.name = fmt.Sprint(prefix, "seq", i)
		if i == 0 && it.form == helper {
			it.form = returned
		}
		if it.form != helper {
			it.results = nil
		}
		if it.form == direct {
			it.params, it.variadic = nil, false
		}
		if g.oneIn(5) {
			it.yields = pick(g, yieldTypes)
		}
		it.receiver = pick(g, []typ{"", "", pairType, pairPointerType})
		it.generic = (it.receiver == "" || onGo127) && g.oneIn(3)
		g.iterators = append(g.iterators, it)
	}
}

// writeIterators writes them all. They run no tasks, so they come after the last.
func (g *generator) writeIterators() string {
	var text strings.Builder
	for i, it := range g.iterators {
		g.current, g.firstIterator, g.budget = len(g.tasks)-1, i+1, 2+g.intn(6)
		text.WriteString(g.iteratorDecl(it))
	}
	return text.String()
}

func (g *generator) iteratorDecl(it *iterator) string {
	g.scope = globals()
	defer g.enter(place{iterator: it})()
	head := "// An iterator.\nfunc "
	if it.receiver != "" {
		head += fmt.Sprintf("(%s %s) ", g.declare(it.receiver).name, it.receiver)
	}
	head += it.name
	if it.generic {
		head += "[T ~int]"
	}
	yield := fmt.Sprintf("yield func(%s) bool", list(it.yields))
	body := func() string {
		text := g.declaration() + g.template("", "", "defer see($id, 0)\n", "defer rescue($id)\n") + g.yieldStatement()
		for g.budget > 0 {
			text += g.statement()
		}
		return text + g.yieldStatement()
	}
	if it.form != returned {
		return head + g.function(&it.signature, yield, body) + "\n\n"
	}
	var params []string
	for _, t := range it.params {
		params = append(params, g.declare(t).name+" "+string(t))
	}
	if it.variadic {
		params = append(params, "rest ...int")
	}
	literal := g.literal(&signature{}, g.place, body)
	return fmt.Sprintf("%s(%s) func(%s) {\nreturn func(%[3]s)%s\n}\n\n", head, list(params), yield, strings.TrimPrefix(literal, "func()"))
}

// bareYield writes a call of yield that evaluates nothing.
func (it *iterator) bareYield() string {
	return "yield(" + strings.NewReplacer("int", "0", "pair", "pair{}").Replace(list(it.yields)) + ")\n"
}

// callYield writes a call of yield, which is a bool.
func (g *generator) callYield() string { return "yield(" + list(g.exprs(g.iterator.yields)) + ")" }

func (g *generator) yieldStatement() string {
	alike := func(it *iterator) bool { return slices.Equal(it.yields, g.iterator.yields) }
	later := filtered(g.iterators[g.firstIterator:], alike)
	standard := map[string][]string{
		"int":      {"slices.Values($slice)", "maps.Keys(map[int]string{$int: $str})"},
		"int, int": {"slices.All($slice)", "slices.Backward($slice)", "maps.All(map[int]int{$int: $int})"},
	}[list(g.iterator.yields)]
	return g.choose([]production{
		{10, func() string { return "if !" + g.callYield() + " {\n" + g.returnStatement() + "}\n" }},
		{1, func() string { return g.callYield() + "\n" }},
		{when(len(later) > 0, 6), func() string { return g.passYield(pick(g, later)) }},
		{when(standard != nil, 2), func() string { return g.template(standard...) + "(yield)\n" }},
		{1, func() string {
			defer g.enter(g.place)()
			return "if fuel() && fuel() && flip() {\n" + g.passYield(pick(g, filtered(g.iterators, alike))) + g.observeScope() + "}\n"
		}},
	})
}

func (g *generator) passYield(it *iterator) string {
	if it.form == returned {
		return g.sequence(it) + "(yield)\n"
	}
	return g.receive(g.apply(&it.signature, it.name, "yield"), it.results)
}

// sequence writes the function to range over, for an iterator that is no helper.
func (g *generator) sequence(it *iterator) string {
	call := g.apply(&it.signature, it.name)
	if it.form == direct {
		return strings.TrimSuffix(call, "()")
	}
	return call
}

// rangeFunction writes a range over a function, in any of the ways that it can be lowered.
func (g *generator) rangeFunction() string {
	over := func(weight int, template string, types ...typ) production {
		return production{weight, func() string { return g.rangeOver(g.fill(template), g.place, types...) }}
	}
	own := filtered(g.iterators[g.firstIterator:], func(it *iterator) bool { return it.form != helper })
	return g.choose([]production{
		over(1, "slices.All($slice)", intType, intType),
		over(1, "slices.Values($slice)", intType),
		over(1, "slices.Backward($slice)", intType, intType),
		over(1, pick(g, []string{"maps.Keys(map[int]bool{$int: $bool})", "maps.Values(map[bool]int{$bool: $int})"}), intType),
		over(1, "maps.All(map[int]string{$int: $str})", intType, stringType),
		over(2, "pairs($id, $int)", intType, stringType),
		{when(len(own) > 0, 16), func() string {
			it := pick(g, own)
			operand := g.sequence(it)
			if g.iterator == nil && g.oneIn(4) {
				operand = borrowing + operand + ")"
			}
			return g.rangeOver(operand, g.place, it.yields...)
		}},
	})
}

// borrowing begins a call that hides which function its argument is, so that a loop needs a real stack.
const borrowing = "opaque("

func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
