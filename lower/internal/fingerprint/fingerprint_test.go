package fingerprint

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/tools/go/cfg"

	"github.com/corogen/corogen/runtime/abi/resume"
)

const prelude = `package p
func wait(...any) bool
func do(...any) bool
var s []int
var n int
var ch chan int
`

// parse returns the body of a task, and the prints of its calls of wait.
func parse(t *testing.T, body string) (*ast.BlockStmt, []resume.Prints) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", prelude+"func task() {\n"+body+"\n}", parser.ParseComments)
	if err != nil {
		t.Fatalf("%v in\n%s", err, body)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.Default(), Error: func(error) {}} // labels may be unused
	_, _ = config.Check("p", fset, []*ast.File{file}, info)
	block := file.Decls[len(file.Decls)-1].(*ast.FuncDecl).Body
	var sites []Site
	for n := range ast.Preorder(block) {
		if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "wait" {
			site := Site{Family: Waits, Node: call, Callee: "wait"}
			if len(call.Args) > 0 {
				if lit, ok := call.Args[0].(*ast.FuncLit); ok {
					site.Runs = []*ast.FuncLit{lit}
				}
			}
			sites = append(sites, site)
		}
	}
	return block, Of(block, info, types.Object.Name, sites)
}

func TestEdits(t *testing.T) {
	for _, c := range []struct{ name, old, now, kept string }{
		{"layout", "if (n>0x10) { do(`a`,) }; ; wait()", "if n > 16 { // why\n do(\"a\")\n}\n\nwait()", "Before Shape Order Text"},
		{"code after", "do(1); wait(); do(2)", "do(1); wait(); do(n); return", "Before Order Text"},
		{"code before", "do(1); wait()", "do(n); wait()", "Order Text"},
		{"a number", "do(1); wait()", "do(-2.5); wait()", "Shape Order Text"},
		{"a string", `do("1"); wait()`, `do("2"); wait()`, "Order Text"},
		{"its own operand", "wait(1)", "wait(2)", "Shape Order"},
		{"a reward moves", "do(1); wait()", "wait(); do(1)", "Order Text"},
		{"a wait after", "wait(1)", "wait(1); wait(2)", "Before Text"},
		{"a twin after", "wait(1)", "wait(1); wait(1)", "Before"},
		{"out of a branch", "if do() { do(1) }; wait()", "if do() {}; do(1); wait()", "Order Text"},
		{"a path that panics", "if do() { do(n); panic(1) }; wait()", "if do() { panic(s) }; wait()", "Before Order Text"},
		{"the body of its if", "if wait() { do(n) }", "if wait() { do(s) } else { do() }", "Before Order Text"},
		{"a later case", "switch n { case 1: wait() }", "switch n { case 1: wait(); case 2: do() }", "Before Order Text"},
		{"a case before default", "switch n { default: wait() }", "switch n { default: wait(); case 2: do() }", "Order Text"},
		{"a label for later", "for { wait(); break }", "outer: for { wait(); for { break outer } }", "Before Order Text"},
		{"slice bounds", "do(s[n:]); wait()", "do(s[:n]); wait()", "Order Text"},
		{"a deferred literal", "defer func() { do(n) }(); wait()", "defer func() { do(s) }(); wait()", "Before Order Text"},
		{"after it, in a deferred literal", "defer func() { do(n) }(); defer func() { wait(); do(n) }()", "defer func() { do() }(); defer func() { wait(); do(s) }()", "Before Order Text"},
		{"the body, before a deferred literal", "defer func() { wait() }(); do(n)", "defer func() { wait() }(); do(s)", "Order Text"},
		{"a literal that is deferred later", "defer func() { wait() }(); defer func() { do(n) }()", "defer func() { wait() }(); defer func() { do() }()", "Order Text"},
		{"a closure", "do(func() { do(n) }); wait()", "do(func() { do(s) }); wait()", "Order Text"},
		{"the literal that it runs", "wait(func() { do(n) })", "wait(func() { do(s) })", "Before Order Text"},
	} {
		_, old := parse(t, c.old)
		_, now := parse(t, c.now)
		var kept []string
		for which, name := range []string{"Before", "Shape", "Order", "Text"} {
			if print := old[0].Get(resume.Print(which)); print != "" && print == now[0].Get(resume.Print(which)) {
				kept = append(kept, name)
			}
		}
		if got := strings.Join(kept, " "); got != c.kept {
			t.Errorf("%s: kept %q, want %q", c.name, got, c.kept)
		}
	}
}

// A maker writes a random task, in which each call has a number of its own.
type maker struct {
	*rand.Rand
	calls, labels int
	loops         []string
	jumpsBack     bool
}

func (m *maker) call() string {
	m.calls++
	return fmt.Sprintf("%s(%d)", []string{"do", "do", "wait"}[m.IntN(3)], m.calls)
}

func (m *maker) list(depth int) string {
	var stmts []string
	for range m.IntN(4) {
		stmts = append(stmts, m.statement(depth))
	}
	return strings.Join(stmts, "\n")
}

func (m *maker) statement(depth int) string {
	m.labels++
	label := fmt.Sprint("l", m.labels)
	loop := func(header string) string {
		m.loops = append(m.loops, label)
		defer func() { m.loops = m.loops[:len(m.loops)-1] }()
		return fmt.Sprintf("%s: for %s {\n%s\n}", label, header, m.list(depth-1))
	}
	switch choice := m.IntN(16); {
	case depth == 0 && choice < 9:
	case choice == 0:
		return fmt.Sprintf("if %s {\n%s\n} else {\n%s\n}", m.call(), m.list(depth-1), m.list(depth-1))
	case choice == 1:
		return fmt.Sprintf("if %s {\n%s\n}", m.call(), m.list(depth-1))
	case choice == 2:
		return loop(fmt.Sprintf("%s; %s; %s", m.call(), m.call(), m.call()))
	case choice == 3:
		return loop("")
	case choice == 4:
		return loop("range s")
	case choice == 5:
		return fmt.Sprintf("switch {\ncase %s:\n%s\nfallthrough\ncase %s:\n%s\ndefault:\n%s\n}", m.call(), m.list(depth-1), m.call(), m.list(depth-1), m.list(depth-1))
	case choice == 6:
		return fmt.Sprintf("select {\ncase <-ch:\n%s\nbreak\ndefault:\n%s\n}", m.list(depth-1), m.list(depth-1))
	case choice == 7:
		return fmt.Sprintf("if %s {\n%s\ngoto %s\n}\n%s\n%[3]s: %[5]s", m.call(), m.list(depth-1), label, m.list(depth-1), m.call())
	case choice == 8 && m.IntN(3) == 0:
		m.jumpsBack = true
		return fmt.Sprintf("%s: %s\n%s\nif %s {\n%s\ngoto %[1]s\n}", label, m.call(), m.list(depth-1), m.call(), m.list(depth-1))
	case choice == 9:
		return fmt.Sprintf("if %s {\n%s\nreturn\n}", m.call(), m.call())
	case choice <= 12 && choice > 9 && len(m.loops) > 0:
		target := []string{"", m.loops[m.IntN(len(m.loops))]}[m.IntN(2)]
		return fmt.Sprintf("%s\n%s %s", m.call(), []string{"break", "continue"}[m.IntN(2)], target)
	}
	return m.call()
}

// runsBefore returns, for each wait that can be reached, the calls from which control can get to it.
func runsBefore(body *ast.BlockStmt) map[string]map[string]bool {
	graph, before := cfg.New(body, func(*ast.CallExpr) bool { return true }), map[string]map[string]bool{}
	textOf := func(n ast.Node) string {
		if stmt, ok := n.(*ast.ExprStmt); ok {
			n = stmt.X
		}
		if call, ok := n.(*ast.CallExpr); ok {
			return types.ExprString(call)
		}
		return ""
	}
	for _, from := range graph.Blocks {
		for i := 0; from.Live && i < len(from.Nodes); i++ {
			later, seen := from.Nodes[i:len(from.Nodes):len(from.Nodes)], map[*cfg.Block]bool{}
			for work := append([]*cfg.Block(nil), from.Succs...); len(work) > 0; work = work[1:] {
				if b := work[0]; !seen[b] {
					seen[b], later, work = true, append(later, b.Nodes...), append(work, b.Succs...)
				}
			}
			for _, n := range later {
				if before[textOf(n)] == nil {
					before[textOf(n)] = map[string]bool{}
				}
				before[textOf(n)][textOf(from.Nodes[i])] = true
			}
		}
	}
	return before
}

// An edit changes Before exactly if the control-flow graph says that it can run before the
// wait. With a goto that jumps back it may change more often.
func TestBeforeFollowsControl(t *testing.T) {
	changed, kept := 0, 0
	for seed := range uint64(400) {
		m := &maker{Rand: rand.New(rand.NewPCG(seed, 1))}
		source := m.list(3) + "\n" + m.list(3) + "\n" + m.call()
		body, old := parse(t, source)
		before, edited := runsBefore(body), fmt.Sprintf("(%d)", 1+m.IntN(m.calls))
		_, now := parse(t, strings.Replace(source, edited, "(0)", 1))

		i, distinct := 0, map[string]bool{}
		for n := range ast.Preorder(body) {
			call, ok := n.(*ast.CallExpr)
			if !ok || types.ExprString(call.Fun) != "wait" {
				continue
			}
			wait, got := types.ExprString(call), old[i].ID() != now[i].ID()
			if want := before[wait]["do"+edited] || before[wait]["wait"+edited]; before[wait] != nil {
				if got != want && (want || !m.jumpsBack) || distinct[old[i].ID()] {
					t.Fatalf("seed %d: after an edit of call %s, %s changed: %t, want %t, or its ID is not unique\n%s", seed, edited, wait, got, want, source)
				}
				if distinct[old[i].ID()] = true; got {
					changed++
				} else {
					kept++
				}
			}
			i++
		}
	}
	if changed < 200 || kept < 200 {
		t.Errorf("only %d waits changed and %d did not", changed, kept)
	}
}
