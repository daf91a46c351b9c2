package editfuzz

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// A statement is a template whose holes are filled when it is printed: $n by its number, and each
// $waits or $plain by the next of its blocks.
type statement struct {
	template string
	number   int
	blocks   []*block
}

// A block is a list of statements, and what they may do.
type block struct {
	statements []*statement
	task       int  // they may call the tasks after this one
	waits      bool // they have a Co
	depth      int
}

// A task logs that it has come to its tail. None of that can run before a wait of its head.
type task struct {
	head, tail *block
	restart    bool
}

const (
	taskCount = 3
	maxDepth  = 3
)

// In a template, $id is the statement's own name, $v and $w are variables, $task is a later task,
// and $block is a block of the kind around it. A template that is listed twice is twice as likely.
var (
	plainLeaves = []string{
		`g.say("$id", $v, $n)`,
		`$v += g.note("$id", $n)`,
		`defer g.say(g.note("$id", $n), $v)`,
		closure(""), closure(""),
	}
	plainTrees = []string{
		"if g.note(\"$id\", $v)%2 == 0 {\n$block} else {\n$block}",
		"for range g.note(\"$id\", 2) {\n$block g.say(\"$id ends\")\n}",
		"{\n$v := g.note(\"$id\", $w+$n)\n$block g.say(\"$id ends\", $v)\n}",
		"defer func(int) {\n$plain g.say(\"$id ends\", $v)\n}(g.note(\"$id\", $n))",
		closure("$plain"), closure("$plain"),
	}
	waitingLeaves = []string{
		`co.Yield()`, `co.Yield()`,
		waitTicks, "//coro:resume $id\n" + waitTicks,
		"g.say(\"$id\")\nco.Until(func() bool { return (g.Tick+$v)%2 == 0 })",
		`$task(co, g, g.note("$id", $v), $n)`,
		`coro.Unless(co, func() bool { return (g.Tick+$v)%5 == 0 }, $taskTask(g, g.note("$id", $n), $w))`,
		`g.act(co, g.note("$id", $n))`,
		"if g.note(\"$id\", $v)%5 == 0 {\nreturn\n}",
	}
	waitingTrees = []string{
		"g.say(\"$id\")\nco.Spawn(" + arm + ")",
		"g.say(\"$id\")\ng.say(coro.Race(co, " + arm + ", " + arm + "))",
		"g.say(\"$id\")\ncoro.All(co, " + arm + ", " + arm + ")",
		"g.say(\"$id\")\ng.Action = " + waitingLiteral,
		"defer func(int) {\n$waits g.say(\"$id ends\", $v)\n}(g.note(\"$id\", $n))",
		"for $v := range countGen(g.note(\"$id\", $w)).All() {\n$block g.say(\"$id ends\", $v)\n}",
	}
)

const (
	waitTicks      = `co.WaitTicks(g.note("$id", $n))`
	waitingLiteral = "func(co *coro.Co) {\n$waits g.say(\"$id ends\", $v)\n}"
	arm            = "coro.Func(" + waitingLiteral + ")"
)

// closure returns a statement that keeps a literal in the world. All of these look alike from outside.
func closure(body string) string {
	return "g.keep(func(run bool) (string, int) {\nif run {\n" + body + "g.say(\"$id runs\", $n)\n}\nreturn \"$id\", $v\n})"
}

// A game is one version of a program.
type game struct {
	*rand.Rand
	name   string
	tasks  [taskCount]task
	serial int
}

func pick[T any](g *game, items []T) T { return items[g.IntN(len(items))] }

func newGame(seed int) *game {
	g := &game{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), name: Name(seed)}
	for i := range g.tasks {
		top := block{task: i, waits: true}
		head := g.fill(top, 2+g.IntN(3))
		head.statements = append(head.statements, g.fromTemplate(head, waitTicks)) // so that some saves come before the tail
		g.tasks[i] = task{head, g.fill(top, 1+g.IntN(2)), g.IntN(6) == 0}
	}
	return g
}

func (g *game) fill(b block, count int) *block {
	for range count {
		b.statements = append(b.statements, g.statement(&b))
	}
	return &b
}

// statement returns a new one that may stand in b.
func (g *game) statement(b *block) *statement {
	leaves, trees := plainLeaves, plainTrees
	if b.waits && g.IntN(5) < 3 {
		leaves, trees = waitingLeaves, waitingTrees
	}
	template := pick(g, leaves)
	if g.IntN(maxDepth+2) > b.depth+2 {
		template = pick(g, trees)
	}
	if b.task == taskCount-1 && strings.Contains(template, "$task") {
		return g.statement(b)
	}
	return g.fromTemplate(b, template)
}

func (g *game) fromTemplate(b *block, template string) *statement {
	g.serial++
	variables := []string{"a", "b"}
	s := &statement{number: 1 + g.IntN(3), template: strings.NewReplacer(
		"$id", fmt.Sprint("s", g.serial), "$task", g.taskName(b.task+1), "$block", map[bool]string{true: "$waits", false: "$plain"}[b.waits],
		"$waits", "$waits", "$v", pick(g, variables), "$w", pick(g, variables), // $waits begins like $w
	).Replace(template)}
	for _, hole := range blockHole.FindAllString(s.template, -1) {
		s.blocks = append(s.blocks, g.fill(block{task: b.task, waits: hole == "$waits", depth: b.depth + 1}, 1+g.IntN(3)))
	}
	return s
}

var blockHole = regexp.MustCompile(`\$waits|\$plain`)

func (g *game) taskName(index int) string { return fmt.Sprint(g.name, "_", index) }

func (b *block) String() string {
	var text strings.Builder
	for _, s := range b.statements {
		next := 0
		filled := blockHole.ReplaceAllStringFunc(strings.ReplaceAll(s.template, "$n", strconv.Itoa(s.number)), func(string) string {
			next++
			return s.blocks[next-1].String()
		})
		text.WriteString(filled + "\n")
	}
	return text.String()
}

// source returns a file for the driver's package.
func (g *game) source() string {
	text := "package main\n\nimport \"github.com/corogen/corogen/runtime/coro\"\n\n"
	for i, t := range g.tasks {
		if text += "//coro:task"; t.restart {
			text += " restart"
		}
		text += fmt.Sprintf("\nfunc %s(co *coro.Co, g *Game, a, b int) {\n%s g.say(%q)\n%s g.say(\"return\", a, b)\n}\n\n", g.taskName(i), t.head, tailMark(i), t.tail)
	}
	text += fmt.Sprintf("func init() { games[%q] = %sTask }\n", g.name, g.taskName(0))
	formatted, err := format.Source([]byte(text))
	if err != nil {
		panic(fmt.Sprintf("the generator wrote bad syntax: %v\n%s", err, text))
	}
	return string(formatted)
}

func tailMark(task int) string { return fmt.Sprint("tail of ", task) }
