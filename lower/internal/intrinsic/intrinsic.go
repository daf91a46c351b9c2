// Package intrinsic is the compiler's one list of the operations of package coro.
//
// Most of coro needs no knowledge: ev.Wait(co) is a call of a task like any other, and
// co.Handle() is a plain call. An operation is here if a stage treats it in its own way. In
//
//	co.Sleep(1500 * time.Millisecond)
//	if co.UntilTimeout(g.SeesPlayer, time.Second/2) {
//
// both calls are [Op.Expanded]: they have no frame, and their caller does the waiting.
//
// Operations are recognized by the object that a call resolves to, never by spelling, so
// an aliased import or a method expression makes no difference.
package intrinsic

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/task"
)

// An Op is a function or method of package coro.
type Op uint8

const (
	None     Op = iota // not of package coro
	Ordinary           // of package coro, but not in the table

	Yield
	WaitTicks
	Sleep
	Park
	Until
	UntilTimeout
	Produce // Yielder.Yield
	Await
	All
	AllErr
	Race
	Timeout
	In
	Unless
	Func
	FuncOf
	Fiber
	UntilTask
	Into
	GeneratorAll
	Now
	Delta
	Spawn
)

type traits uint8

const (
	expanded traits = 1 << iota
	polls
	runsTasks
	makesTask
	readsClock
)

var table = [...]struct {
	receiver, name string
	traits         traits
}{
	Yield:        {"Co", "Yield", expanded},
	WaitTicks:    {"Co", "WaitTicks", expanded},
	Sleep:        {"Co", "Sleep", expanded},
	Park:         {"Co", "Park", expanded},
	Until:        {"Co", "Until", expanded | polls},
	UntilTimeout: {"Co", "UntilTimeout", expanded | polls},
	Produce:      {"Yielder", "Yield", expanded},
	Await:        {"", "Await", expanded | runsTasks},
	All:          {"", "All", runsTasks},
	AllErr:       {"", "AllErr", runsTasks},
	Race:         {"", "Race", runsTasks},
	Timeout:      {"", "Timeout", runsTasks},
	In:           {"", "In", runsTasks},
	Unless:       {"", "Unless", runsTasks},
	Func:         {"", "Func", makesTask},
	FuncOf:       {"", "FuncOf", makesTask},
	Fiber:        {"", "Fiber", 0},
	UntilTask:    {"", "UntilTask", 0},
	Into:         {"TaskOf", "Into", 0},
	GeneratorAll: {"Generator", "All", 0},
	Now:          {"Co", "Now", readsClock},
	Delta:        {"Co", "Delta", readsClock},
	Spawn:        {"Co", "Spawn", 0},
}

// Of returns the operation that obj is.
func Of(obj types.Object) Op {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Pkg() == nil || fn.Pkg().Path() != task.CoroPath {
		return None
	}
	receiver := ""
	if recv := fn.Signature().Recv(); recv != nil {
		t := types.Unalias(recv.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		named, ok := t.(*types.Named)
		if !ok {
			return None
		}
		receiver = named.Obj().Name()
	}
	for op, entry := range table {
		if entry.receiver == receiver && entry.name == fn.Name() {
			return Op(op)
		}
	}
	return Ordinary
}

// Called returns the operation that call calls.
func Called(info *types.Info, call *ast.CallExpr) Op { return Of(typeutil.Callee(info, call)) }

// String returns the operation's name in package coro, without its receiver.
func (op Op) String() string { return table[op].name }

// Expanded reports whether op suspends and the compiler writes it out in its caller.
func (op Op) Expanded() bool { return table[op].traits&expanded != 0 }

// Polls reports whether op's first argument is a condition, which it calls only until it returns.
func (op Op) Polls() bool { return table[op].traits&polls != 0 }

// RunsTasks reports whether the tasks given to op have ended when it returns, and it keeps nothing of them.
func (op Op) RunsTasks() bool { return table[op].traits&runsTasks != 0 }

// MakesTask reports whether op makes a task of the function that is its argument.
func (op Op) MakesTask() bool { return table[op].traits&makesTask != 0 }

// ReadsClock reports whether op is a method that abi.Co has too, under the same name.
func (op Op) ReadsClock() bool { return table[op].traits&readsClock != 0 }
