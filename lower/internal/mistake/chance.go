package mistake

// A rollback replays ticks, and a peer plays them on another machine. Both go wrong if a tick
// reads something that is not state. A state package may also hold the frame loop, though,
// which has good reasons to read the clock. So all reads count in tasks and in what they call.
// Elsewhere only those count that are stored in the state, and dice that are not for set-up or drawing.
// None counts that goes only to a log, or to a field that is tagged as no state.

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

var (
	wallClock   = regexp.MustCompile(`^time\.(Now|Since|Until|After|AfterFunc|Tick|NewTicker|NewTimer)$`)
	randomMaker = regexp.MustCompile(`^math/rand(/v2)?\.New`)
)

func (f *finder) chance(g *game) {
	for c := range f.root.Preorder((*ast.CallExpr)(nil)) {
		name := f.standardName(c.Node())
		isClock := wallClock.MatchString(name)
		isDice := (strings.HasPrefix(name, "math/rand.") || strings.HasPrefix(name, "math/rand/v2.")) && !randomMaker.MatchString(name)
		if !isClock && !isDice || f.inTest(c) || f.goesOnlyTo(c, f.leavesTheGame) {
			continue
		}
		fn := f.declared(c)
		inTicks := !g.servesOnly(fn, settingUp, drawing) && !f.goesOnlyTo(c, f.seeds)
		if !g.scripted[fn] && !(inTicks && (isDice || f.isStoredInState(g, c))) {
			continue
		}
		called := types.ExprString(c.Node().(*ast.CallExpr).Fun)
		if isClock {
			f.warn(c.Node(), called+" reads the wall clock, which a rollback or a save does not restore",
				"use the scheduler's clock, as co.Now and co.Sleep do"+orIgnore, nil)
		} else {
			f.warn(c.Node(), called+" uses the global random source, which a rollback or a save does not restore",
				"keep a generator in the state: rand.New(rand.NewPCG(seed, 0)), from math/rand/v2"+orIgnore, nil)
		}
	}
}

func (f *finder) inTest(c inspector.Cursor) bool {
	return strings.HasSuffix(f.Fset.File(c.Node().Pos()).Name(), "_test.go")
}

// seeds reports whether c is in the arguments of a call that makes a random generator.
func (f *finder) seeds(c inspector.Cursor) bool {
	return isArgumentOf(c, func(call *ast.CallExpr) bool { return randomMaker.MatchString(f.standardName(call)) })
}

// leavesTheGame reports whether the value at c is logged, or assigned to a field that is tagged as no state.
func (f *finder) leavesTheGame(c inspector.Cursor) bool {
	target := assignedTo(c)
	return isArgumentOf(c, f.logs) || target != nil && contains(target, f.selectsNoState)
}

// isStoredInState reports whether the value at c is assigned to a field of the state.
func (f *finder) isStoredInState(g *game, c inspector.Cursor) bool {
	field, ok := assignedTo(c).(*ast.SelectorExpr)
	return ok && g.isState(f.Info.TypeOf(field.X))
}

// selectsNoState reports whether n selects a field that is tagged coro:"-".
func (f *finder) selectsNoState(n ast.Node) bool {
	selector, ok := n.(*ast.SelectorExpr)
	if !ok || f.Info.Selections[selector] == nil || f.Info.Selections[selector].Kind() != types.FieldVal {
		return false
	}
	t := f.Info.Selections[selector].Recv()
	return slices.ContainsFunc(f.Info.Selections[selector].Index(), func(i int) bool {
		fields, ok := pointee(t).Underlying().(*types.Struct)
		if ok {
			t = fields.Field(i).Type()
		}
		return ok && isNoState(fields, i)
	})
}
