package opt

// A small callee's blocks are copied into its caller, whose states its waits become. A resume
// then makes one call less, and the two share fields:
//
//	b2:  new wp#3 = route#1[index#2]               b2:  new wp#3 = route#1[index#2]
//	     suspend invoke WalkTo(g#0, wp#3) -> b3         running WalkTo
//	                                               b3:  if g#0.step(wp#3) -> b5, b4
//	                                               b4:  suspend yield -> b3
//	                                               b5:  running Patrol
//
// Only a call that would be embedded is inlined, so no frame grows. Both tasks are in one file,
// which gives them the same builds and one output to go stale. A callee is copied into a task
// once at most, so a line on a native stack tells which call is running.

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/optional"
)

// These keep Resume short enough to read, and its state one byte wide.
const (
	maxInlinedStatements = 16 // of a callee, with those that it has inlined
	maxInlinedCalls      = 8  // in a caller, nested ones included
	maxCallerStates      = 64
)

// Inline copies small callees into tasks, which plan has laid out. It reports whether it has changed any.
func Inline(tasks []*ir.Task, plan *frame.Plan) (changed bool, _ error) {
	in := inliner{plan, map[*ir.Func]bool{}}
	for _, t := range tasks {
		if plan.Frames(t) == nil {
			continue
		}
		fn := t.Funcs[0]
		if in.visit(fn); fn.Inlined != nil {
			if err := verify(fn, "inlining"); err != nil {
				return false, err
			}
			changed = true
		}
	}
	return changed, nil
}

type inliner struct {
	plan    *frame.Plan
	visited map[*ir.Func]bool
}

// visit inlines the calls of fn, after those of its callees.
func (in inliner) visit(fn *ir.Func) {
	l := in.plan.Of(fn)
	if in.visited[fn] || !isOrdinary(fn) || !fn.Task.Choice.Allows(optional.Inlining) || len(l.States) > maxCallerStates {
		return
	}
	in.visited[fn] = true
	sites := map[*frame.Layout]int{}
	for _, s := range l.States {
		sites[s.Callee]++
	}
	for _, s := range l.States {
		// A variable that is lent must stay in its field until the call ends, which only a Suspend can say.
		if s.Child == nil || sites[s.Callee] > 1 || s.Suspend.Unless() != nil || len(s.Suspend.Borrows) > 0 || len(s.Callee.States) == 1 {
			continue
		}
		if in.visit(s.Callee.Func); fits(fn, s.Callee.Func) {
			inline(fn, s.Suspend, s.Callee)
		}
	}
}

// isOrdinary reports whether fn is a task that waits, and whose code needs no names but its package's.
func isOrdinary(fn *ir.Func) bool {
	return fn.Index == 0 && fn.Yields == nil && fn.Task.TypeParams == nil && fn.Task.LocalTypes == nil && !keepsLayout(fn.Task)
}

// fits reports whether callee is small, and can stand in caller.
func fits(caller, callee *ir.Func) bool {
	t := callee.Task
	if !isOrdinary(callee) || t.View != caller.Task.View || len(t.Funcs) > 1 || t.Decls != nil || t.Closures != nil {
		return false
	}
	copied := []*ir.Func{callee}
	for _, call := range callee.Inlined {
		copied = append(copied, call.Callee)
	}
	statements := 0
	for _, fn := range copied {
		statements += countStatements(fn.Task.Decl.Body)
	}
	return statements <= maxInlinedStatements && len(caller.Inlined)+len(copied) <= maxInlinedCalls &&
		!slices.ContainsFunc(caller.Inlined, func(call *ir.Inlined) bool { return slices.Contains(copied, call.Callee) }) &&
		!slices.ContainsFunc(callee.Labels, func(label string) bool { return slices.Contains(caller.Labels, label) })
}

func countStatements(body *ast.BlockStmt) (count int) {
	for n := range ast.Preorder(body) {
		_, isBlock := n.(*ast.BlockStmt)
		if _, isStatement := n.(ast.Stmt); isStatement && !isBlock {
			count++
		}
	}
	return count
}

// inline replaces site, a call in fn, by the code of callee. It does nothing if that cannot be copied.
func inline(fn *ir.Func, site *ir.Suspend, callee *frame.Layout) {
	at := slices.IndexFunc(fn.Blocks, func(b *ir.Block) bool { return b.End == site })
	if at < 0 {
		return // it followed an inlined callee that never returns
	}
	before := fn.Blocks[at]
	call := &ir.Inlined{Callee: callee.Func, Pos: site.Pos, Text: site.Text, From: before, After: site.Resume, Stateless: callee.Stateless}
	c := &copier{
		vars: map[*ir.Var]*ir.Var{}, blocks: map[*ir.Block]*ir.Block{}, suspends: map[*ir.Suspend]*ir.Suspend{},
		calls: map[*ir.Inlined]*ir.Inlined{nil: call}, after: site.Resume,
	}
	calls := []*ir.Inlined{call}
	for _, nested := range callee.Inlined { // each follows the one that it is in
		copied := *nested
		copied.In, copied.From, copied.After = c.calls[nested.In], nil, nil
		c.calls[nested] = &copied
		calls = append(calls, &copied)
	}
	shared := sharedArguments(site.Invoke(), callee.Func)
	var vars []*ir.Var
	for _, v := range callee.Vars {
		if c.vars[v] = shared[v]; shared[v] == nil {
			copied := *v
			copied.ID, c.vars[v] = len(fn.Vars)+len(vars), &copied
			vars = append(vars, &copied)
		}
	}
	var blocks []*ir.Block
	for _, b := range callee.Blocks {
		c.blocks[b] = &ir.Block{Label: b.Label}
		blocks = append(blocks, c.blocks[b])
	}
	if c.code(callee.Func); c.failed {
		return
	}

	before.Instrs = append(before.Instrs, &ir.Comment{Text: "// " + site.Text + " is inlined here."})
	if binding := bind(site, callee.Params, c.vars, shared); binding != nil {
		before.Instrs = append(before.Instrs, binding)
	}
	before.Instrs, before.End = append(before.Instrs, &ir.Running{In: call}), &ir.Goto{Target: blocks[0]}
	takeResults(site.Resume, c.variables(callee.Results))
	for _, v := range shared {
		v.Shared = true
	}
	fn.Blocks = slices.Insert(fn.Blocks, at+1, blocks...)
	fn.Vars, fn.Labels, fn.Inlined = append(fn.Vars, vars...), append(fn.Labels, callee.Labels...), append(fn.Inlined, calls...)
	threadJumps(fn)
}

// sharedArguments returns the caller's variables that can stand for parameters of callee, by
// parameter. Neither may change from when the arguments are evaluated until the call ends. While
// the caller waits, only a pointer or a closure could change its variable, and then that Escapes or is lent.
func sharedArguments(call *ir.Invoke, callee *ir.Func) map[*ir.Var]*ir.Var {
	written := map[*ir.Var]bool{}
	for ref := range ir.Refs(call) {
		written[ref.Var] = written[ref.Var] || ref.Access&ir.Write != 0
	}
	shared := map[*ir.Var]*ir.Var{}
	for i, param := range callee.Params {
		v := ir.VarOf(call.Args[i].Value)
		if param.Final && v != nil && !v.Native && !v.Pinned && v.Escapes == "" && !written[v] && callee.Task.View.Identical(v.Type, param.Type) {
			shared[param] = v
		}
	}
	return shared
}

// bind returns the declaration of the parameters that are not shared, or nil. It is one
// statement, which keeps a call's order of evaluation.
func bind(site *ir.Suspend, params []*ir.Var, copies, shared map[*ir.Var]*ir.Var) ir.Instr {
	binding := &ir.Assign{Pos: site.Pos, Converts: true}
	for i, arg := range site.Invoke().Args {
		if shared[params[i]] == nil {
			binding.Targets, binding.Values = append(binding.Targets, ir.Target{Var: copies[params[i]], New: true}), append(binding.Values, arg.Value)
		}
	}
	if binding.Targets == nil {
		return nil
	}
	return binding
}

// takeResults replaces the Receive with which after begins.
func takeResults(after *ir.Block, results []*ir.Var) {
	opening := []ir.Instr{&ir.Running{}}
	if targets := ir.TargetsOf(after.Instrs[0]); ir.Wanted(targets) {
		opening = append(opening, &ir.Assign{Targets: targets, Values: ir.Reads(results)})
	}
	after.Label, after.Instrs = cmp.Or(after.Label, "endCall"), append(opening, after.Instrs[1:]...)
}
