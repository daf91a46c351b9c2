package check

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

const runtimeSource = `package coro
type Co struct{}
func (*Co) Yield() {}
func (*Co) Now() int { return 0 }
`

type onePackage struct{ *types.Package }

func (p onePackage) Import(string) (*types.Package, error) { return p.Package, nil }

// checkSource runs Check on one file, with no more than an analyzer has.
func checkSource(t *testing.T, declarations string) *Package {
	t.Helper()
	fset := token.NewFileSet()
	parse := func(text string) *ast.File {
		file, err := parser.ParseFile(fset, "game.go", text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	coro, err := new(types.Config).Check(task.CoroPath, fset, []*ast.File{parse(runtimeSource)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	syntax := parse("package game\nimport \"" + task.CoroPath + "\"\n" + declarations)
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	config := types.Config{Importer: onePackage{coro}, Error: func(error) {}} // helpers may have type errors
	pkg, _ := config.Check("game", fset, []*ast.File{syntax}, info)

	file := &typed.File{Syntax: syntax, Output: "game_coro.go", Facts: facts.OneBuild(pkg, info, map[*ast.File]bool{syntax: true})}
	isTask := map[*types.Func]bool{}
	marks, _ := task.Scan(fset, syntax)
	for _, mark := range marks {
		marked, _ := task.New(fset, mark, info.Defs[mark.Decl.Name].(*types.Func))
		file.Tasks, isTask[marked.Func] = append(file.Tasks, marked), true
	}
	return Check(&typed.Package{Fset: fset, Info: info, Files: []*typed.File{file}, IsTask: func(fn *types.Func) bool { return isTask[fn] }})
}

func TestSuspensions(t *testing.T) {
	checked := checkSource(t, `
//coro:task
func patrol(co *coro.Co) { walk(co); alert(co); _ = co.Now(); func() { co.Yield() }() }
//coro:task
func walk(co *coro.Co) { co.Yield() }
//coro:task
func alert(co *coro.Co) {}
//coro:task
func leak(co *coro.Co) { kept = co }
var kept *coro.Co
`)
	var got []string
	for call := range maps.Keys(checked.Tasks[0].Suspensions) {
		got = append(got, Describe(call))
	}
	slices.Sort(got)
	if want := []string{"co.Yield()", "func() { co.Yield() }()", "walk(co)"}; !slices.Equal(got, want) {
		t.Errorf("patrol suspends at %q, want %q", got, want)
	}
	if len(checked.Diagnostics) != 1 || !strings.HasPrefix(checked.Diagnostics[0].Cause, "co is stored") {
		t.Errorf("got %v, want one refusal of leak", checked.Diagnostics)
	}
}

// A name that is not declared may come from a generator that runs later, and do anything.
func TestLending(t *testing.T) {
	for body, escapes := range map[string]bool{
		"u.stats.n++":               false,
		"if u != nil { bump(u) }":   false,
		"u.stats.Reset()":           false,
		"u.next.Undeclared()":       false,
		"undeclared(u.stats.n)":     false,
		"last = u":                  true,
		"last.ring = u.cells[:]":    true,
		"go func() { bump(u) }()":   true,
		"helper(u)":                 true,
		"u.Undeclared()":            true,
		"u.stats.Undeclared()":      true,
		"u.cells[0].Undeclared()":   true,
		"_ = u.stats.undeclared[:]": true,
		"undeclared(&u.stats)":      true,
		"_ = Undeclared{unit: u}":   true,
	} {
		checked := checkSource(t, `
//coro:task
func run(co *coro.Co) { var unit Unit; helper(&unit); co.Yield() }
type Stats struct{ n int }
type Unit struct { stats Stats; cells [2]Stats; ring []Stats; next *Unit }
var last *Unit
func (s *Stats) Reset() { s.n = 0 }
func bump(u *Unit) { u.stats.n++ }
func helper(u *Unit) { `+body+` }`)
		run := checked.Tasks[0]
		unit := run.Func.Scope().Lookup("unit").(*types.Var)
		if got := run.Variable(unit).Escapes != ""; got != escapes {
			t.Errorf("with %s, unit escapes: %v, want %v", body, got, escapes)
		}
	}
}

// Memory for one task must not depend on how much source precedes it.
func TestMemoryGrowsNoFasterThanTheTasks(t *testing.T) {
	allocated := func(tasks int) uint64 {
		var source strings.Builder
		for i := range tasks {
			fmt.Fprintf(&source, "//coro:task\nfunc task%d(co *coro.Co) { co.Yield() }\n", i)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		checkSource(t, source.String())
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(100), allocated(1000); many > 12*few {
		t.Errorf("100 tasks allocate %d bytes, and 1,000 allocate %d", few, many)
	}
}
