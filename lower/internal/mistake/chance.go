package mistake

// A rollback replays ticks, and a peer plays them on another machine. Both go wrong if a tick
// reads something that is not state. A state package may also hold the frame loop, though,
// which has good reasons to read the clock. So all reads count in tasks and in what they call.
// Elsewhere only those count that are stored in the state, and dice that are not for set-up or drawing.

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

var (
	wallClock   = regexp.MustCompile(`^time\.(Now|Since|Until|After|AfterFunc|Tick|NewTicker|NewTimer)$`)
	randomMaker = regexp.MustCompile(`^math/rand(/v2)?\.New`)

	// The names of functions that are taken to lie outside the ticks.
	settingUp = regexp.MustCompile(`^(main$|init$|[nN]ew)`)
	drawing   = regexp.MustCompile(`^([dD]raw|[rR]ender|String$)`)
)

func (f *finder) chance() {
	scripted := f.reachedFromTasks()
	for c := range f.root.Preorder((*ast.CallExpr)(nil)) {
		name := f.standardName(c.Node())
		isClock := wallClock.MatchString(name)
		isDice := (strings.HasPrefix(name, "math/rand.") || strings.HasPrefix(name, "math/rand/v2.")) && !randomMaker.MatchString(name)
		if !isClock && !isDice || f.inTest(c) {
			continue
		}
		fn := f.declared(c)
		isField, isState := f.storedIn(c)
		inTicks := fn != nil && !settingUp.MatchString(fn.Name()) && !drawing.MatchString(fn.Name()) && !f.seeds(c)
		if isField && !isState || !scripted[fn] && !(inTicks && (isDice || isField)) {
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

// seeds reports whether the call at c is in the arguments of one that makes a random generator.
func (f *finder) seeds(c inspector.Cursor) bool {
	for outer := range c.Enclosing((*ast.CallExpr)(nil)) {
		if randomMaker.MatchString(f.standardName(outer.Node())) {
			return true
		}
	}
	return false
}

// storedIn reports whether the statement around c assigns to a field, and whether that is state.
func (f *finder) storedIn(c inspector.Cursor) (isField, isState bool) {
	for stmt := range c.Enclosing((*ast.AssignStmt)(nil), (*ast.BlockStmt)(nil)) {
		assignment, ok := stmt.Node().(*ast.AssignStmt)
		if !ok || !is[*ast.SelectorExpr](assignment.Lhs[0]) {
			break
		}
		return true, !contains(assignment.Lhs[0], f.selectsNoState)
	}
	return false, false
}

// selectsNoState reports whether n selects a field that is tagged coro:"-".
func (f *finder) selectsNoState(n ast.Node) bool {
	selector, ok := n.(*ast.SelectorExpr)
	if !ok || f.Info.Selections[selector] == nil || f.Info.Selections[selector].Kind() != types.FieldVal {
		return false
	}
	t := f.Info.Selections[selector].Recv()
	return slices.ContainsFunc(f.Info.Selections[selector].Index(), func(i int) bool {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		fields, ok := t.Underlying().(*types.Struct)
		if ok {
			t = fields.Field(i).Type()
		}
		return ok && reflect.StructTag(fields.Tag(i)).Get("coro") == "-"
	})
}

// reachedFromTasks returns the package's tasks, and its functions that those name, directly or not.
func (f *finder) reachedFromTasks() map[*types.Func]bool {
	bodies := map[*types.Func]ast.Node{}
	var queue []*types.Func
	for c := range f.root.Preorder((*ast.FuncDecl)(nil)) {
		if fn := f.declared(c); fn != nil {
			bodies[fn] = c.Node()
			if f.IsTask(fn) {
				queue = append(queue, fn)
			}
		}
	}
	reached := map[*types.Func]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; bodies[fn] != nil && !reached[fn] {
			reached[fn] = true
			for n := range ast.Preorder(bodies[fn]) {
				if ident, ok := n.(*ast.Ident); ok {
					if named, ok := f.Info.Uses[ident].(*types.Func); ok {
						queue = append(queue, named.Origin())
					}
				}
			}
		}
	}
	return reached
}
