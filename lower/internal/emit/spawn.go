package emit

// A task that spawns a known one is followed by a function that does the work of that one's
// constructor, but takes the frame from the scheduler's spares and makes no Task:
//
//	func alarmFrame_spawnGuardPatrol(co *abi.Co, g *Guard, route []Vec) coro.Handle {
//		f := abi.Get[guardPatrolFrame](co)
//		f.g, f.route = g, route
//		return coro.Handle(co.SpawnFrame(f))
//	}

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/task"
)

// spawner mentions the function that spawns callee for the task being written.
func (f *file) spawner(callee *task.Task) dst.Expr {
	if !slices.Contains(f.spawned, callee) {
		f.spawned = append(f.spawned, callee)
	}
	return f.generated(f.spawnerName(callee))
}

func (f *file) spawnerName(callee *task.Task) string {
	return f.derive(f.frames[f.task.Task] + "_spawn" + names.Exported(strings.TrimSuffix(f.frames[callee], "Frame")))
}

// declareSpawners writes the functions that the task's code has mentioned.
func (f *file) declareSpawners() {
	for _, callee := range f.spawned {
		f.declareSpawner(callee)
	}
	f.spawned = nil
}

func (f *file) declareSpawner(callee *task.Task) {
	sig, co := callee.Func.Signature(), local("co")
	params := fields(field(f.ident(co), star(f.abi("Co"))))
	var receiver, args []*ir.Var
	if recv := sig.Recv(); recv != nil {
		receiver = []*ir.Var{parameter(recv.Name(), "recv")}
		params.List = append(params.List, field(f.ident(receiver[0]), f.typ(recv.Type())))
	}
	for i := 1; i < sig.Params().Len(); i++ {
		args = append(args, parameter(sig.Params().At(i).Name(), "arg"))
		params.List = append(params.List, field(f.ident(args[i-1]), f.speller().Parameter(sig, i)))
	}

	var body []dst.Stmt
	if frames := f.plan.Frames(f.lowered[callee]); frames != nil {
		made := local("f")
		body = slices.Concat(
			[]dst.Stmt{define(f.ident(made), call(f.abi("Get", f.frameType(frames[0].Func, nil)), f.ident(co)))},
			f.fillFrame(made, frames[0], append(receiver, args...)),
			[]dst.Stmt{returns(call(f.coro("Handle"), callMethod(f.ident(co), "SpawnFrame", f.ident(made))))},
		)
	} else { // it runs on a fiber, which flatten could not know
		var constructor dst.Expr = f.generated(callee.Constructor)
		if receiver != nil {
			constructor = selector(f.ident(receiver[0]), callee.Constructor)
		}
		made := call(constructor, f.idents(args)...)
		made.Ellipsis = sig.Variadic()
		body = []dst.Stmt{returns(callMethod(call(star(f.coro("Co")), f.ident(co)), "Spawn", made))}
	}
	name := f.spawnerName(callee)
	decl := &dst.FuncDecl{Name: f.generated(name), Type: funcType(params, f.coro("Handle")), Body: block(body...)}
	f.declare(fmt.Sprintf("%s starts a call of %s as a child.", name, callee.Name), decl)
}
