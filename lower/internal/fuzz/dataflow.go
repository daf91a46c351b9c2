package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// A dataflow writes code that is hard on liveness and slot sharing: a few variables
// that nothing captures, assigned on some paths only, by statements that have no
// suspension in them. The other productions usually capture a variable or take its address.
type dataflow struct {
	*generator
	ints, pairs []string
	loops       []*target
}

func (g *generator) dataflow() string {
	d := dataflow{generator: g}
	return "{\n" + d.scope(0, true) + "}\n"
}

// scope declares variables, works on them and on the outer ones, and looks at them.
func (d dataflow) scope(depth int, mayWait bool) string {
	var text, end strings.Builder
	for range max(d.intn(2), 3-3*depth) {
		name := fmt.Sprint("plain", d.next())
		if len(d.ints) > 0 && d.oneIn(3) {
			fmt.Fprintf(&text, "%s := pair{a: %s, b: %d}\n", name, d.value(), d.next())
			d.pairs = append(slices.Clip(d.pairs), name)
		} else {
			fmt.Fprintf(&text, "%s := %s\n", name, d.value())
			d.ints = append(slices.Clip(d.ints), name)
		}
		fmt.Fprintf(&end, "see(%d, %s)\n", d.next(), name)
	}
	for range 1 + d.intn(max(2, 8-5*depth)) {
		text.WriteString(d.step(depth, mayWait))
	}
	return text.String() + end.String()
}

func (d dataflow) value() string {
	if len(d.ints) == 0 || !d.oneIn(3) {
		return fmt.Sprint(d.next())
	}
	return fmt.Sprint(pick(d.generator, d.ints), " + ", d.next())
}

func (d dataflow) step(depth int, mayWait bool) string {
	g, nests := d.generator, depth < 3
	mayWaitInside := mayWait && g.oneIn(3)
	body := func() string { return d.scope(depth+1, mayWaitInside) }
	return g.choose([]production{
		{when(mayWait, 8), g.wait},
		{when(mayWait && g.callsSmall(), 2), d.smallCallWith},
		{8, func() string {
			return pick(g, d.ints) + pick(g, []string{" = ", " = ", " = ", " += "}) + d.value() + "\n"
		}},
		{2, func() string { return fmt.Sprintf("see(%d, %s)\n", g.next(), pick(g, d.ints)) }},
		{when(len(d.pairs) > 0, 3), func() string {
			return pick(g, d.pairs) + fmt.Sprintf(pick(g, []string{".b = %s\n", " = pair{a: %s}\n"}), d.value())
		}},
		{when(len(d.loops) > 0, 3), func() string {
			loop := pick(g, d.loops)
			loop.used = true
			return fmt.Sprintf("if flip() {\n%s %s\n}\n", pick(g, []string{"break", "continue"}), loop.label)
		}},
		{when(nests, 4), func() string { return "if flip() {\n" + body() + "}\n" }},
		{when(nests, 2), func() string { return "if flip() {\n" + body() + "} else {\n" + body() + "}\n" }},
		{when(nests, 2), func() string {
			return "switch {\ncase flip():\n" + pick(g, []string{"", "if flip() {\nbreak\n}\n"}) + body() +
				pick(g, []string{"", "fallthrough\n"}) + pick(g, []string{"default:\n", "case flip():\n"}) + body() + "}\n"
		}},
		{when(nests, 3), func() string {
			loop := &target{label: fmt.Sprint("L", g.next())}
			d.loops = append(slices.Clip(d.loops), loop)
			header := pick(g, []string{"range 2", "flip() && fuel()", pick(g, d.ints) + " = range " + pick(g, d.ints) + " & 1"})
			return loop.mark("for " + header + " {\n" + body() + "}\n")
		}},
	})
}
