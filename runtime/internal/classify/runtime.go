package classify

import (
	"reflect"
	"strings"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// The runtime's own types are classified like the game's, so a field that is added to the engine
// is state by default. This file lists the exceptions.

// runtimePath is what the paths of the runtime's packages begin with.
var runtimePath = strings.TrimSuffix(reflect.TypeFor[engine.Co]().PkgPath(), "internal/engine")

// isRuntime leaves out the runtime's external tests and the packages of tests, which are games like any other.
func isRuntime(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), runtimePath) && !strings.HasSuffix(t.PkgPath(), "test")
}

var engineKinds = map[Kind]reflect.Type{
	Scheduler: reflect.TypeFor[engine.Scheduler](),
	Group:     reflect.TypeFor[engine.Group](),
	Handle:    reflect.TypeFor[engine.Handle](),
	Co:        reflect.TypeFor[engine.Co](),
	Waker:     reflect.TypeFor[engine.Waker](),
	Claim:     reflect.TypeFor[engine.Claim](),
}

func engineKind(t reflect.Type) (Kind, bool) {
	if t.Kind() == reflect.Struct {
		for kind, declared := range engineKinds {
			if t.ConvertibleTo(declared) { // which the unexported fields allow only to types defined over it
				return kind, true
			}
		}
	}
	return 0, false
}

// releaser is what the frames of tasks and of generators have in common.
var releaser = reflect.TypeFor[interface{ Release(*engine.Co) }]()

func isFrame(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && reflect.PointerTo(t).Implements(releaser)
}

// runtimeProblem refuses the runtime's structs that stand for something outside the scheduler.
func runtimeProblem(path, name string) *Problem {
	path, ok := strings.CutPrefix(path, runtimePath)
	if !ok {
		return nil
	}
	switch path + "." + name {
	case "internal/fiber.Stack", "internal/generator.fiberFrame",
		"internal/engine.fiberOf", "internal/engine.borrowFrame", "internal/engine.recoveringFrame",
		"internal/engine.panickingFrame":
		return &Problem{Busy: true, What: "a fiber's stack cannot be copied", Fix: "make its function a //coro:task, or wait until it has ended"}
	case "coro.job":
		return &Problem{Busy: true, What: "an Offload is under way", Fix: "do the work within the Tick, or wait until it has ended"}
	case "internal/engine.contextHook":
		return cancelOn
	case "abi.MapIter":
		return &Problem{What: "a range over a map is suspended", Fix: "range over its sorted keys"}
	}
	return nil
}

var cancelOn = &Problem{What: "CancelOn ties it to a context, which is not state", Fix: "call Cancel from the game's own code"}

// skippedFields lists the runtime's fields that are not state.
var skippedFields = map[string]bool{
	// These are good only within a step, and may point to frames that have been recycled.
	"internal/engine.Co.returned":       true,
	"internal/generator.chain.returned": true,
	"internal/engine.join.inline":       true, // arms points to the part that is in use

	// These are empty between Ticks, only save time, or belong to the program round the game.
	"internal/engine.transient.ready":          true,
	"internal/engine.transient.cancelRequests": true,
	"internal/engine.transient.interrupted":    true,
	"internal/engine.caches.usage":             true,
	"internal/engine.caches.spareFrames":       true,
	"internal/engine.caches.spareTickets":      true,
	"internal/engine.caches.spareWakers":       true,
	"internal/engine.wakerState.next":          true,
	"internal/engine.Scheduler.environment":    true,

	// Generations never rewind, so the engine saves and restores these itself.
	"internal/engine.persistent.slots":   true,
	"internal/engine.wakerState.lastGen": true,
}

// applyRuntimeRules sets what a tag would, on a field of the runtime's or one that holds a History.
func applyRuntimeRules(owner *Type, declared reflect.StructField, f *Field) {
	if t := named(declared.Type); t.PkgPath() == runtimePath+"corostate" && t.Name() == "History" {
		f.Role = Skipped
	}
	t := owner.Reflect
	if base, ok := engineKinds[owner.Kind]; ok {
		t = base
	} else if !owner.Runtime {
		return
	}
	switch name := strings.TrimPrefix(t.PkgPath(), runtimePath) + "." + BaseName(t) + "." + f.Name; {
	case skippedFields[name]:
		f.Role = Skipped
	case name == "internal/engine.metadata.unhooks":
		hook := &Type{Reflect: f.Reflect.Elem(), Kind: Refused, Problem: cancelOn}
		f.Type = &Type{Reflect: f.Reflect, Kind: Slice, Elem: hook}
	case owner.Frame && isFreedByDefer(f.Reflect):
		if flag, ok := t.FieldByName("deferred"); ok {
			f.Guard = &flag
		}
	}
}

// isFreedByDefer reports a pointer that a task of package coro still has after its defer has let go of it.
func isFreedByDefer(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && isRuntime(t.Elem()) && (BaseName(t.Elem()) == "Waiter" || BaseName(t.Elem()) == "job")
}
