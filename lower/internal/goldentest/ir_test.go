package goldentest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/flatten"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/load"
	"github.com/corogen/corogen/lower/internal/opt"
	"github.com/corogen/corogen/lower/internal/scratch"
	"github.com/corogen/corogen/lower/internal/typed"
)

// loadProgram type-checks one of testdata/programs where it lies.
func loadProgram(t *testing.T, name string) *typed.Package {
	t.Helper()
	program, err := load.Load(t.Context(), load.Config{Dir: scratch.Root()}, "./testdata/programs/"+name)
	if err != nil || diag.HasError(program.Diagnostics) || len(program.Packages) != 1 {
		t.Fatalf("loading %s: %v, %+v", name, err, program)
	}
	return &program.Packages[0].Package
}

// optimised returns new IR for the Funcs of p.
func optimised(t *testing.T, p *typed.Package) (funcs []*ir.Func) {
	t.Helper()
	for _, checked := range check.Check(p).Tasks {
		task := flatten.Task(checked, p)
		if err := opt.Task(task); err != nil {
			t.Fatal(err)
		}
		funcs = append(funcs, task.Funcs...)
	}
	return funcs
}

// TestPrograms shows that these programs run as they should.
func TestIR(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"patrol", "lowering-guide", "defer-in-loops", "range-kinds", "select-operands", "loop-variable-capture"} {
		t.Run(name, func(t *testing.T) {
			p := loadProgram(t, name)
			var dumps []string
			for _, fn := range optimised(t, p) {
				file := p.Fset.File(fn.Pos)
				text, err := os.ReadFile(file.Name())
				if err != nil {
					t.Fatal(err)
				}
				dumps = append(dumps, fn.Dump(file, text))
			}
			checkGolden(t, "ir/"+name, scratch.Tree{"ir.txt": strings.Join(dumps, "\n")})
		})
	}
}

// first returns the first instruction or terminator of fn that is an N, and its block.
func first[N ir.Node](fn *ir.Func) (N, *ir.Block) {
	for _, b := range fn.Blocks {
		for n := range b.Nodes() {
			if found, ok := n.(N); ok {
				return found, b
			}
		}
	}
	panic("the task has no such node")
}

// Each case does what a wrong pass might.
func TestVerifierCatchesWrongPasses(t *testing.T) {
	t.Parallel()
	p := loadProgram(t, "lowering-guide")
	for _, c := range []struct {
		task, want string
		spoil      func(*ir.Func)
	}{
		{"blink", "is numbered", func(fn *ir.Func) { slices.Reverse(fn.Blocks) }},
		{"blink", "jumps out of the function", func(fn *ir.Func) { fn.Blocks = fn.Blocks[:len(fn.Blocks)-1] }},
		{"blink", "leads to the entry", func(fn *ir.Func) {
			branch, _ := first[*ir.If](fn)
			branch.Else = fn.Blocks[0]
		}},
		{"blink", "cannot be reached", func(fn *ir.Func) {
			branch, _ := first[*ir.If](fn)
			branch.Else = branch.Then
		}},
		{"blink", "leads to the resume block", func(fn *ir.Func) {
			branch, _ := first[*ir.If](fn)
			suspend, _ := first[*ir.Suspend](fn)
			branch.Else = suspend.Resume
		}},
		{"blink", "scratch#1 may be read before it has a value", func(fn *ir.Func) { fn.Blocks[0].Instrs = fn.Blocks[0].Instrs[1:] }},
		{"blink", "assigns the final", func(fn *ir.Func) {
			declaration, _ := first[*ir.Assign](fn)
			declaration.Targets[0].New = false
		}},
		{"blink", "another function's", func(fn *ir.Func) {
			advance, _ := first[*ir.Advance](fn)
			advance.By = &ir.Var{Name: "stranger"}
		}},
		{"blink", "confuses", func(fn *ir.Func) {
			suspend, _ := first[*ir.Suspend](fn)
			suspend.Wait = &ir.Produce{Value: ir.Int(1)}
		}},
		{"attack", "Receive", func(fn *ir.Func) {
			_, b := first[*ir.Receive](fn)
			b.Instrs = b.Instrs[1:]
		}},
		{"attack", "receives 2 of 1", func(fn *ir.Func) {
			receive, _ := first[*ir.Receive](fn)
			receive.Targets = append(receive.Targets, ir.Target{})
		}},
		{"roll", "result#1 may be read", func(fn *ir.Func) {
			_, b := first[*ir.Assign](fn)
			b.Instrs = nil
		}},
		{"scan", "exits", func(fn *ir.Func) {
			verbatim, _ := first[*ir.Verbatim](fn)
			verbatim.Exits = nil
		}},
		{"guarded", "without running the deferred calls", func(fn *ir.Func) {
			_, b := first[*ir.RunDefers](fn)
			b.End = &ir.Return{}
		}},
	} {
		funcs := optimised(t, p)
		fn := funcs[slices.IndexFunc(funcs, func(fn *ir.Func) bool { return fn.Name == c.task })]
		c.spoil(fn)
		if err := fn.Verify(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.task, err, c.want)
		}
	}
}
