package fuzz

// withLocal returns blocks that declare the variable twin, use it in one of the given ways, and
// look at it. They look again after touchKept, which shows whether a kept pointer still leads to twin.
func withLocal(declaration, look string, uses ...string) (blocks []string) {
	for _, use := range uses {
		blocks = append(blocks, "{\n"+declaration+"\n"+use+"\n$wait\n"+look+"\nsee($id, touchKept())\n"+look+"\n}\n")
	}
	return blocks
}

const (
	task       = "//coro:task\nfunc "
	restoreVar = "\nfunc init() { saved := NAME; onReset(func() { NAME = saved }) }"
)

var twins = []*twin{
	{
		name:   "Receiver",
		shared: "type NAME struct{ V int }",
		variants: []string{
			"func (c NAME) Touch(n int) int { c.V += n; return c.V }",
			"func (c *NAME) Touch(n int) int { c.V += n; return c.V }",
			"func (c *NAME) Touch(n int) int { keep(&c.V); return n }",
		},
		statements: withLocal("twin := NAME{$int}", "see($id, twin.V)",
			"see($id, twin.Touch($int))",
			"$wait\n@int = twin.Touch($int)\n$block",
			"see($id, twin.V+twin.Touch($int)+twin.V)",
			"see($id, twin.Touch(assign($co, &twin.V, $int)))",
			"defer twin.Touch($int)",
			"keepFunc(twin.Touch)",
			"for range 2 {\nouter := struct{ NAME }{twin}\nouter.Touch($int)\n$wait\nsee($id, outer.V)\n}",
			"for nth := twin; nth.V < twin.V+2 && fuel(); nth.V++ {\nnth.Touch(1)\n$wait}",
			"both := [2]NAME{twin}\nboth[$int&1].Touch($int)\n$wait\nsee($id, both)",
		),
	},
	{
		name: "Keeper",
		variants: []string{
			"func NAME(p *int) int { return *p }",
			"func NAME(p *int) int { *p += 3; return 1 }",
			"func NAME(p *int) int { keep(p); return 2 }",
		},
		exprs:      map[typ][]string{intType: {"NAME(&@int)", "NAME($ptr)"}},
		statements: withLocal("twin := $int", "see($id, twin)", "NAME(&twin)", "defer NAME(&twin)", "$wait\nsee($id, twin+NAME(&twin))\n$block"),
	},
	{
		name:     "Length",
		shared:   "func NAMEArray(n int) (a [NAME]int) { a[1] = n; return a }",
		variants: []string{"const NAME = 2", "const NAME = 3", "const NAME = 9"},
		exprs:    map[typ][]string{intType: {"len([NAME]int{})", "NAMEArray($int)[NAME-1]"}},
		statements: append(
			withLocal("var twin [NAME + 1]int", "see($id, twin)",
				"twin[NAME] = $int",
				"for nth := range twin {\n$wait\ntwin[nth] = nth + $int\n}",
				"for nth, v := range &twin {\n$wait\ntwin[NAME] += nth + v\n}",
				"twin = echo($co, $id, [...]int{NAME: $int})",
				"keep(&twin[len(twin)-1])\n$block"),
			withLocal("twin := NAMEArray($int)", "see($id, twin)",
				"for nth, v := range twin {\n$wait\ntwin[1] += nth + v\n}",
				"const size = len(twin)\n$wait\nsee($id, [size]int{})",
				"$block")...),
	},
	{
		name:     "Condition",
		variants: []string{"const NAME = true", "const NAME = false", "var NAME = true"},
		exprs:    map[typ][]string{boolType: {"(NAME && $bool)", "(NAME || $bool)", "(!NAME)", "($bool == NAME)"}},
		statements: withLocal("twin := $int", "see($id, twin)",
			"if NAME {\n$wait\ntwin++\n$block\n}",
			"$wait\nif NAME {\ntwin = $int\n}",
			"if !NAME {\nkeep(&twin)\n} else $block",
			"for NAME && fuel() && flip() {\n$wait\ntwin--\n}",
			"switch {\ncase NAME:\ntwin = $int\ndefault:\n$wait}",
		),
	},
	{
		name:   "Value",
		shared: task + "NAMEAwait(co *coro.Co) int { co.Yield(); return NAMEChange() }",
		variants: []string{
			"const NAME = 3\nfunc NAMEChange() int { return 1 }",
			"const NAME int = 6\nfunc NAMEChange() int { return 1 }",
			"var NAME = 4\nfunc NAMEChange() int { NAME++; return 1 }" + restoreVar,
		},
		exprs: map[typ][]string{intType: {
			"(NAME + $int)", "(NAME + NAMEChange())", "(NAME + NAMEAwait($co))", "sum(-NAME, NAMEAwait($co))", "total($co, NAME, NAMEAwait($co))",
		}},
		statements: []string{
			"defer see($id, NAME)\nNAMEChange()\n",
			"for nth := range NAME & 7 {\nNAMEChange()\n$wait\nsee($id, nth)\n}\n",
			"switch NAME {\ncase NAMEAwait($co) + 3:\n$block\n}\n",
			"$co.WaitTicks(NAME&3)\n",
		},
	},
	{
		name:   "Callee",
		shared: task + "NAMEAwait(co *coro.Co) int { co.Yield(); return NAMEChange() }",
		variants: []string{
			"func NAME(n int) int { return n + 1 }\nfunc NAMEChange() int { return 1 }",
			"var NAME = func(n int) int { return n + 2 }\nfunc NAMEChange() int { old := NAME; NAME = func(n int) int { return old(n) + 1 }; return 1 }" + restoreVar,
			"type NAME = int\nfunc NAMEChange() int { return 1 }",
		},
		exprs: map[typ][]string{intType: {"NAME($int)", "NAME(NAMEAwait($co))", "(NAME($int) + NAMEAwait($co))"}},
	},
	{
		// Each of these uses needs a fiber. It has a task of its own, so that the program's stay lowered.
		name: "Form",
		shared: task + "NAMERaise(co *coro.Co, n *int) int { co.Yield(); *n++; return 0 }\n" +
			task + "NAMEConvert(co *coro.Co, n int) int { return NAME(n) + NAMERaise(co, &n) }\n" +
			task + "NAMELookUp(co *coro.Co, n int) int { return NAMETable{1: n}[1] + NAMERaise(co, &n) }\n" +
			task + "NAMEKeyed(co *coro.Co, Key int) any { co.Yield(); return NAMECell{Key: 2} }",
		variants: []string{
			"func NAME(n int) int { return n }\ntype NAMETable []int\ntype NAMECell struct{ Key int }",
			"type NAME = int\ntype NAMETable map[int]int\ntype NAMECell map[int]int",
		},
		exprs:      map[typ][]string{intType: {"NAMEConvert($co, $int)", "NAMELookUp($co, $int)", "(NAMETable{1: 3}[1] + $int)"}},
		statements: []string{"see($id, NAMEKeyed($co, $int))\n"},
	},
	{
		name: "Function",
		variants: []string{
			"func NAME(n int) int { keep(&n); return n }\nfunc NAMEChange() {}",
			"var NAME = func(n int) int { keep(&n); return n }\nfunc NAMEChange() { NAME = func(n int) int { return -n } }" + restoreVar,
		},
		exprs:      map[typ][]string{funcType: {"NAME"}},
		statements: []string{"defer NAME($int)\n$wait\nNAMEChange()\n"},
	},
	{
		name:     "Number",
		shared:   "func NAMEOf(n int) NAME { return NAME(n * 37) }",
		variants: []string{"type NAME int8", "type NAME int64", "type NAME = uint16", "type NAME = int"},
		exprs:    map[typ][]string{intType: {"int(NAMEOf($int) * NAMEOf($int))"}},
		statements: withLocal("twin := NAMEOf($int)", "see($id, twin)",
			"other := $int\n$wait\ntwin *= NAME(other)",
			"twin += echo($co, $id, twin) << 3",
			"for nth := range twin & 3 {\n$wait\nsee($id, nth-1)\n}",
			"$block",
		),
	},
	{
		name: "Sequence",
		variants: []string{
			"type NAME [2]int\nfunc NAMEOf(n int) NAME { return NAME{n, 1} }",
			"type NAME [4]int\nfunc NAMEOf(n int) NAME { return NAME{n, 2} }",
			"type NAME []int\nfunc NAMEOf(n int) NAME { return NAME{n, 3, 4} }",
		},
		statements: withLocal("twin := NAMEOf($int)", "see($id, twin)",
			"for nth, v := range twin {\n$wait\ntwin[1] += nth + v\n}",
			"keep(&twin[0])",
			"keep(&twin[:][1])\n$block",
			"$wait\ntwin[0] = $int",
			"twin[1] = assign($co, &twin, NAMEOf($int))",
			"other := twin\n$wait\nother[0]++",
		),
	},
	{
		name:   "Record",
		shared: "type NAMEInner struct{ V int }",
		variants: []string{
			"type NAME struct{ V int }\nfunc NAMEOf(n int) NAME { return NAME{n} }",
			"type NAME struct{ S string; NAMEInner }\nfunc NAMEOf(n int) NAME { return NAME{\"s\", NAMEInner{n}} }",
			"type NAME struct{ *NAMEInner }\nfunc NAMEOf(n int) NAME { return NAME{&NAMEInner{n}} }",
		},
		statements: withLocal("twin := NAMEOf($int)", "see($id, twin.V)",
			"keep(&twin.V)",
			"$wait\ntwin.V = $int\n$block",
			"twin.V += assign($co, &twin, NAMEOf($int))",
			"other := twin\n$wait\nother.V++",
		),
	},
	{
		name: "Step",
		variants: []string{
			task + "NAME(co *coro.Co, n int) int { return n + 1 }",
			task + "NAME(co *coro.Co, n int) int { co.Yield(); return n + 2 }",
			task + "NAME(co *coro.Co, n int) (r int) { defer keep(&r); for range n & 3 { co.Yield(); r++ }; return r }",
		},
		exprs:      map[typ][]string{intType: {"NAME($co, $int)", "NAME($co, $int)", "coro.Await($co, NAMETask($int))"}},
		statements: []string{"coro.Race($co, NAMETask($int).Into(&@int), NAMETask($int))\n"},
	},
	{
		name:   "Actor",
		shared: "type NAME struct{ V int }",
		variants: []string{
			task + "(a NAME) Act(co *coro.Co, n int) int { co.Yield(); a.V += n; return a.V }",
			task + "(a *NAME) Act(co *coro.Co, n int) int { a.V += n; return a.V }",
			task + "(a *NAME) Act(co *coro.Co, n int) int { co.Yield(); keep(&a.V); return n }",
		},
		statements: withLocal("twin := NAME{$int}", "see($id, twin.V)",
			"see($id, twin.Act($co, $int))",
			"twin.Act($co, assign($co, &twin.V, $int))",
			"$co.Spawn(twin.ActTask($int))",
		),
	},
	{
		name:   "Iterator",
		shared: "func NAMETwice(n int) func(func(int) bool) {\nreturn func(yield func(int) bool) { NAME(n)(yield); NAME(n + 1)(yield) }\n}",
		variants: []string{
			"func NAME(n int) func(func(int) bool) { return func(yield func(int) bool) { yield(n) } }",
			"func NAME(n int) func(func(int) bool) { return func(yield func(int) bool) { defer keep(&n); yield(-n) } }",
			"var NAME = func(int) func(func(int) bool) { return func(func(int) bool) {} }",
		},
		statements: []string{"for twin := range NAME($int) {\n$wait\nsee($id, twin)\n}\n", "for twin := range NAMETwice($int) {\n$wait\nsee($id, twin)\n$block\n}\n"},
	},
	{
		name: "Source",
		variants: []string{
			task + "NAME(y *coro.Yielder[int], n int) {}",
			task + "NAME(y *coro.Yielder[int], n int) { y.Yield(n) }",
			task + "NAME(y *coro.Yielder[int], n int) { defer keep(&n); y.Yield(n); y.Yield(n + 1) }",
		},
		statements: []string{"for twin := range NAMEGen($int).All() {\n$wait\nsee($id, twin)\n$block\n}\n", "NAME($yielder, $int)\n"},
	},
}
