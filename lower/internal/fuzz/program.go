package fuzz

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"

	"github.com/corogen/corogen/lower/internal/optional"
)

// prefix begins every package-level name of a program, so that many fit in one package.
const prefix = "P_"

const fileHeader = `package main

import (
	"maps"
	"slices"

	"example/lib"

	"github.com/corogen/corogen/runtime/coro"
)

var _, _, _ = lib.Reset, maps.Keys[map[int]int], slices.Values[[]int]

`

// A Program is one source file for the package in testdata/support.
type Program struct {
	Seed   int
	Source string
	// stubs declares the program's constructors, for type-checking it without corogen.
	stubs string
}

// Generate returns the program that seed stands for.
func Generate(seed int) Program {
	program := rapid.Custom(func(t *rapid.T) Program { return (&generator{t: t, twins: usesTwins(seed)}).program() }).Example(seed)
	program.Seed = seed
	program.Source = choiceOf(seed).Comment() + program.Source
	return program
}

// choiceOf turns each optimisation off in one program of five.
func choiceOf(seed int) (off optional.Choice) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	for _, o := range optional.All {
		if random.IntN(5) == 0 {
			off = append(off, o)
		}
	}
	return off
}

// usesTwins picks few programs, because each of them is compiled twice.
func usesTwins(seed int) bool { return seed%4 == 0 }

// A generator holds what is in scope at the place being written.
type generator struct {
	t      *rapid.T
	twins  bool // the program may use twins
	offset int  // see intn
	serial int  // numbers trace points, labels and types
	budget int  // statements left for the current task
	depth  int  // of nested expressions
	level  int  // of nested blocks

	tasks   []*signature
	current int // index in tasks
	scope   *scope
	place

	smallTasks string // their source
	smallStubs string
	smallDepth int // of the one being written, or 0

	iterators []*iterator
	// firstIterator is the index of the first that a loop may range over. It is 0 unless one is being written.
	firstIterator int
}

// A signature describes a task or a function literal.
type signature struct {
	name      string
	receiver  typ // "", pairType or pairPointerType
	generic   bool
	generator bool
	variadic  bool // a final ...int after params
	takesCo   bool // a literal with a Co parameter of its own
	params    []typ
	results   []typ
}

func (g *generator) program() Program {
	g.tasks = []*signature{{name: prefix + "main"}}
	for i := range g.intn(4) {
		g.tasks = append(g.tasks, g.taskSignature(i+1))
	}
	g.declareIterators()
	var source, stubs strings.Builder
	source.WriteString(fileHeader)
	stubs.WriteString(fileHeader)
	for i, task := range g.tasks {
		g.current, g.budget = i, 3+g.intn(24/len(g.tasks))
		source.WriteString(g.task(task))
		stubs.WriteString(task.stub())
	}
	source.WriteString(g.writeIterators())
	source.WriteString(g.smallTasks)
	stubs.WriteString(g.smallStubs)
	source.WriteString(registration(1+g.intn(4), 2+g.intn(14)))
	formatted, err := format.Source([]byte(source.String()))
	if err != nil {
		panic(fmt.Sprintf("the generator wrote bad syntax: %v\n%s", err, &source))
	}
	return Program{Source: string(formatted), stubs: stubs.String()}
}

// registration gives the driver a program, with the two ticks after which to cancel it.
func registration(early, late int) string {
	return fmt.Sprintf("func init() { register(%q, %smainTask, %d, %d) }\n", prefix, prefix, early, late)
}

func (g *generator) taskSignature(index int) *signature {
	sig := g.signature()
	sig.name = fmt.Sprint(prefix, "task", index)
	switch g.intn(6) {
	case 0:
		sig.receiver = pairType
	case 1:
		sig.receiver = pairPointerType
	case 2:
		sig.generic = true
	}
	if sig.receiver != "" && onGo127 {
		sig.generic = g.oneIn(2)
	}
	if sig.generic && g.oneIn(2) {
		sig.params = append(sig.params, typeParam)
	}
	if g.oneIn(4) {
		sig.generator, sig.results = true, nil
	}
	return sig
}

func (g *generator) signature() *signature {
	sig := &signature{variadic: g.oneIn(8)}
	for range g.intn(3) {
		sig.params = append(sig.params, pick(g, commonTypes))
	}
	for range pick(g, []int{0, 1, 1, 1, 2, 3}) {
		sig.results = append(sig.results, pick(g, zeroableTypes))
	}
	return sig
}

func (g *generator) task(sig *signature) string {
	g.scope = globals()
	defer g.enter(place{co: "co"})()
	receiver, typeParams, first := "", "", "co *coro.Co"
	if sig.receiver != "" {
		receiver = fmt.Sprintf("(%s %s) ", g.declare(sig.receiver).name, sig.receiver)
	}
	if sig.generic {
		typeParams = "[T ~int]"
		g.scope.namedInts = []typ{typeParam}
	}
	if sig.generator {
		g.place, first = place{yielder: "y"}, "y *coro.Yielder[int]"
	}
	return "//coro:task\nfunc " + receiver + sig.name + typeParams + g.function(sig, first, g.taskBody) + "\n\n"
}

// taskBody spends the budget, and makes sure that the next task is called.
func (g *generator) taskBody() string {
	text := g.define(g.expr(intType), intType) + "\n" + g.declaration() + g.declaration() + g.statements(1+g.budget/3)
	if g.current+1 < len(g.tasks) {
		text += g.use(g.tasks[g.current+1])
	}
	for g.budget > 0 {
		text += g.statement()
	}
	return text
}

// function writes parameters, results and a body into the scope that the caller entered.
func (g *generator) function(sig *signature, first string, body func() string) string {
	var params, results []string
	if first != "" {
		params = append(params, first)
	}
	for _, t := range sig.params {
		params = append(params, g.declare(t).name+" "+string(t))
	}
	if sig.variadic {
		params = append(params, "rest ...int")
	}
	g.results = sig.results
	named := g.oneIn(2)
	for _, t := range sig.results {
		result := string(t)
		if named {
			v := g.declare(t)
			g.namedResults = append(g.namedResults, v)
			result = v.name + " " + result
		}
		results = append(results, result)
	}
	text := body()
	if sig.variadic {
		text += g.see("rest")
	}
	text += g.observeScope()
	if len(results) > 0 {
		text += g.returnStatement()
	}
	return fmt.Sprintf("(%s) (%s) {\n%s}", list(params), list(results), text)
}

func (sig *signature) constructor() string {
	if sig.generator {
		return sig.name + "Gen"
	}
	return sig.name + "Task"
}

func (sig *signature) stub() string {
	receiver, typeParams, result := "", "", "coro.Task"
	if sig.receiver != "" {
		receiver = "(" + string(sig.receiver) + ") "
	}
	if sig.generic {
		typeParams = "[T ~int]"
	}
	switch {
	case sig.generator:
		result = "*coro.Generator[int]"
	case len(sig.results) == 1:
		result = "coro.TaskOf[" + string(sig.results[0]) + "]"
	case len(sig.results) > 1:
		result = "coro.TaskOf[interface{ Values() (" + list(sig.results) + ") }]"
	}
	return fmt.Sprintf("func %s%s%s(%s) %s { panic(0) }\n", receiver, sig.constructor(), typeParams, list(sig.paramTypes()), result)
}

func (sig *signature) paramTypes() []typ {
	if sig.variadic {
		return append(sig.params[:len(sig.params):len(sig.params)], "...int")
	}
	return sig.params
}

func list[S ~string](items []S) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, ", ")
}
