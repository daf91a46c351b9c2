package mistake

// A state package may also hold the frame loop, the set-up and the drawing, and nothing says which
// function is which, or which struct is the root of the state. This file guesses both.

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/task"
)

// The names of functions that are taken to lie outside the ticks.
var (
	settingUp = regexp.MustCompile(`^main$|^(?i:init|new|load|setup|seed|reseed)([^a-z]|$)`)
	drawing   = regexp.MustCompile(`^(?i:draw|render)([^a-z]|$)|` + describing.String())
	// Tasks may call these too, for a log. What they call to draw is a card or a sword.
	describing = regexp.MustCompile(`^(?i:dump|debug|print)([^a-z]|$)|^(Go)?String$`)
)

// A game is what the package's functions and types are for.
type game struct {
	scripted map[*types.Func]bool          // tasks, and what they name, directly or not
	namedBy  map[*types.Func][]*types.Func // the functions that mention each
	state    map[*types.TypeName]bool
}

func (f *finder) survey() *game {
	g := &game{map[*types.Func]bool{}, map[*types.Func][]*types.Func{}, map[*types.TypeName]bool{}}
	names := map[*types.Func][]*types.Func{}
	var tasks []*types.Func
	for c := range f.root.Preorder((*ast.Ident)(nil), (*ast.CallExpr)(nil)) {
		switch n := c.Node().(type) {
		case *ast.CallExpr:
			if strings.HasPrefix(f.standardName(n), strings.TrimSuffix(task.CoroPath, "coro")+"corostate.") && len(n.Args) > 0 {
				g.addState(f.Info.TypeOf(n.Args[0]))
			}
		case *ast.Ident:
			switch obj := f.Info.ObjectOf(n).(type) {
			case *types.TypeName:
				if holdsScheduler(obj.Type()) {
					g.addState(obj.Type())
				}
			case *types.Var:
				if fn := f.declared(c); fn != nil && f.IsTask(fn) && !obj.IsField() {
					g.addState(obj.Type())
				}
			case *types.Func:
				if fn, named := f.declared(c), obj.Origin(); f.Info.Defs[n] == nil && !f.inTest(c) {
					names[fn], g.namedBy[named] = append(names[fn], named), append(g.namedBy[named], fn)
				} else if f.Info.Defs[n] != nil && f.IsTask(named) {
					tasks = append(tasks, named)
				}
			}
		}
	}
	for queue := tasks; len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; !g.scripted[fn] {
			g.scripted[fn], queue = true, append(queue, names[fn]...)
		}
	}
	return g
}

// servesOnly reports whether fn has such a name, or is a helper of functions that have.
// A helper of main does not count, since that may be the frame loop.
func (g *game) servesOnly(fn *types.Func, names ...*regexp.Regexp) bool {
	seen := map[*types.Func]bool{}
	for queue := []*types.Func{fn}; len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		if user == nil { // the initializer of a variable, which may keep fn for later
			return fn == nil
		}
		if seen[user] {
			continue
		}
		seen[user] = true
		switch {
		case g.scripted[user] && !describing.MatchString(user.Name()), user != fn && user.Name() == "main":
			return false
		case slices.ContainsFunc(names, func(name *regexp.Regexp) bool { return name.MatchString(user.Name()) }):
		case user.Exported() || len(g.namedBy[user]) == 0:
			return false
		default:
			queue = append(queue, g.namedBy[user]...)
		}
	}
	return true
}

func holdsScheduler(t types.Type) bool {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if isCoro(field.Type(), "Scheduler") {
				return true
			}
		}
	}
	return false
}

// addState notes the named types that a value of type t brings into the state.
func (g *game) addState(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			g.addState(argument)
		}
		if !g.state[t.Obj()] {
			g.state[t.Obj()] = true
			g.addState(t.Underlying())
		}
	case *types.Struct:
		for i := range t.NumFields() {
			if !isNoState(t, i) {
				g.addState(t.Field(i).Type())
			}
		}
	case interface{ Elem() types.Type }:
		g.addState(t.Elem())
	}
}

func isNoState(t *types.Struct, field int) bool {
	return reflect.StructTag(t.Tag(field)).Get("coro") == "-"
}

func (g *game) isState(t types.Type) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	return ok && g.state[named.Obj()]
}

// pointee returns what t points to, or t if that is no pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
