package savefile

// The frames of the runtime's own tasks, described as the compiler describes a game's. Each has
// at most two places: before its first step, and after it.

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// A runtimeFrame describes a frame of package coro, abi or engine.
type runtimeFrame struct {
	resume.Frame
	pkg string // below runtimePath

	state func(reflect.Value) int // tells the place, if there is no field "state"
	whole func(*frameType) *shape // of a variable that stands for the whole frame
	check func(d *decoder, frame reflect.Value, state int) error

	byValue bool   // it is no pointer
	wraps   string // the field that holds the frame of the next call
}

// described returns a frame. A list of variables reads "name:field name:field".
func described(task, pkg, structName, atStart string, kind resume.Kind, later string) *runtimeFrame {
	f := &runtimeFrame{Frame: resume.Frame{Package: runtimePath + "coro", Task: task, Struct: structName}, pkg: pkg}
	live := func(list string) (indexes []int) {
		for pair := range strings.FieldsSeq(list) {
			name, goName, _ := strings.Cut(pair, ":")
			indexes, f.Variables = append(indexes, len(f.Variables)), append(f.Variables, resume.Variable{Name: name, Field: goName})
		}
		return indexes
	}
	f.States = []resume.Place{{Kind: resume.Start, Live: live(atStart)}}
	if kind != "" {
		f.States = append(f.States, resume.Place{Kind: kind, Label: "begun", Live: live(later)})
	}
	return f
}

// parking describes a task of package coro that parks a waiter. owner is the field of its
// receiver, and keepsOwner says that it still needs that after the Park.
func parking(task, structName, owner, atStart string, keepsOwner bool) *runtimeFrame {
	later := "waiter:w"
	if keepsOwner {
		later += " on:" + owner
	}
	f := described(task, "coro", structName, atStart, resume.Park, later)
	f.check = func(d *decoder, frame reflect.Value, state int) error {
		if state == 0 && owner != "w" {
			return nil
		}
		if keepsOwner && member(frame, owner).IsNil() {
			return damaged("it waits on nothing")
		}
		member(frame, "deferred").SetBool(state == 1)
		return d.claimWaiter(member(frame, "w"))
	}
	return f
}

// claimWaiter makes sure that only one frame will free w.
func (d *decoder) claimWaiter(w reflect.Value) error {
	if w.IsNil() || d.waiters[memory.Target(w)] {
		return damaged("its waiter is missing, or is another's")
	}
	d.waiters[memory.Target(w)] = true
	return nil
}

// withCheck adds a check to those of f.
func (f *runtimeFrame) withCheck(check func(d *decoder, frame reflect.Value, state int) error) *runtimeFrame {
	first := f.check
	f.check = func(d *decoder, frame reflect.Value, state int) error {
		if first != nil {
			if err := first(d, frame, state); err != nil {
				return err
			}
		}
		return check(d, frame, state)
	}
	return f
}

// inEngine describes a frame of the engine's. begun is the bool field that its first step sets.
func inEngine(task, structName, atStart string, kind resume.Kind, later, begun string) *runtimeFrame {
	f := described(task, "internal/engine", structName, atStart, kind, later)
	if begun == "" {
		return f
	}
	f.state = func(frame reflect.Value) int { return int(bit(member(frame, begun).Bool())) }
	return f.withCheck(func(_ *decoder, frame reflect.Value, state int) error {
		member(frame, begun).SetBool(state == 1)
		return nil
	})
}

// alwaysBegun marks a frame that is never at its start.
func (f *runtimeFrame) alwaysBegun() *runtimeFrame {
	f.state = func(reflect.Value) int { return 1 }
	return f.withCheck(func(_ *decoder, _ reflect.Value, state int) error {
		if state == 0 {
			return damaged("it is no task")
		}
		return nil
	})
}

// needsAtStart checks that a field is not nil before the first step.
func (f *runtimeFrame) needsAtStart(name string) *runtimeFrame {
	return f.withCheck(func(_ *decoder, frame reflect.Value, state int) error {
		if state == 0 && member(frame, name).IsNil() {
			return damaged("it has nothing to run")
		}
		return nil
	})
}

// The tasks that the checks of a chain know by name.
const (
	boxedTask   = "boxed"
	cleanupTask = "defer"
	gateTask    = "Group.Replace"
	inTask      = "In"
	intoTask    = "Into"
	timeoutTask = "Timeout"
	unlessTask  = "Unless"
)

func (ft *frameType) is(task string) bool { return ft != nil && ft.own != nil && ft.own.Task == task }

var (
	framesOnce   sync.Once
	frames       []*runtimeFrame
	framesByTask *resume.Program
)

func runtimeFrames() []*runtimeFrame {
	framesOnce.Do(func() {
		frames = slices.Concat(waitingFrames(), engineFrames())
		var all []*resume.Frame
		for _, f := range frames {
			all = append(all, &f.Frame)
		}
		framesByTask = resume.NewProgram(all)
	})
	return frames
}

func runtimeProgram() *resume.Program {
	runtimeFrames()
	return framesByTask
}

func runtimeFrameOf(t reflect.Type) *runtimeFrame {
	for _, f := range runtimeFrames() {
		if t.PkgPath() == runtimePath+f.pkg && baseName(t) == f.Struct {
			return f
		}
	}
	return nil
}

func waitingFrames() []*runtimeFrame {
	groupWait := described("Group.Wait", "coro", "groupWaitFrame", "on:g", resume.Call, "on:g")
	groupWait.States[1].Direct = "parkInFrame"
	return []*runtimeFrame{
		parking("Event.Wait", "eventWaitFrame", "e", "on:e", false),
		parking("Future.Wait", "futureWaitFrame", "f", "on:f", true),
		parking("Chan.Send", "chanSendFrame", "c", "on:c value:v", false),
		parking("Chan.Recv", "chanRecvFrame", "c", "on:c", true).withCheck(checkReceiver),
		parking("Semaphore.Acquire", "semaphoreAcquireFrame", "s", "on:s", true),
		parking("Handle.Wait", "handleWaitFrame", "h", "on:h", false),
		parking("Group.Wait.park", "parkInFrame", "w", "waiter:w", false),
		groupWait,
	}
}

// checkReceiver checks that a Chan has set a value aside for each receiver that it has served.
func checkReceiver(d *decoder, frame reflect.Value, state int) error {
	if state == 0 {
		return nil
	}
	c, w := member(frame, "c"), member(frame, "w").Elem()
	queue, served := member(w, "queue"), member(w, "Served").Bool()
	if served {
		d.served[memory.Target(c)]++
	}
	inOwnQueue := memory.Target(queue) == memory.Target(member(c.Elem(), "receivers").Addr())
	if !queue.IsNil() && (served || !inOwnQueue) || d.served[memory.Target(c)] > *memberAs[int](c.Elem(), "promised") {
		return damaged("its Chan does not know it")
	}
	return nil
}

func engineFrames() []*runtimeFrame {
	until := inEngine("Until", "untilFrame", "cond:", "", "", "")
	until.byValue = true
	until.whole = func(ft *frameType) *shape { return ft.shapeOf(reflect.TypeFor[func() bool]()) }

	into := inEngine(intoTask, "intoFrame", "task:callee to:result", resume.Call, "to:result", "").needsAtStart("callee")
	into.state = func(frame reflect.Value) int { return int(bit(member(frame, "callee").IsNil())) }

	boxed := described(boxedTask, "abi", "unboxing", "", resume.Call, "").alwaysBegun()
	boxed.byValue, boxed.wraps = true, "BoxedFrame"

	spread := inEngine("spread", "spreadFrame", "call:", resume.Call, "", "begun")
	spread.whole = spreadShape

	gate := inEngine(gateTask, "gateFrame", "", resume.Park, "waiter:waiter", "").alwaysBegun()
	gate.withCheck(func(d *decoder, frame reflect.Value, _ int) error {
		if w := member(frame, "waiter"); !w.IsNil() {
			return d.claimWaiter(w)
		}
		return nil
	})
	return []*runtimeFrame{
		until, into, boxed, spread, gate,
		inEngine("postponed", "postponedFrame", "call:call", "", "", ""),
		inEngine("Sleep", "sleepFrame", "left:left", "", "", ""),
		inEngine("wait", "waitFrame", "ticks:ticks waker:waker parks:parks", resume.Park, "", "begun"),
		inEngine("UntilTimeout", "untilTimeoutFrame", "cond:cond limit:limit", resume.Poll, "cond:cond deadline:deadline", "begun"),
		inEngine("Await", "awaitFrame", "task:task", resume.Call, "", "begun"),
		inEngine(unlessTask, "unlessFrame", "cond:cond task:callee", resume.Call, "cond:cond", "called").needsAtStart("callee"),
		inEngine(cleanupTask, "cleanupFrame", "", resume.Call, "panic:panic exiting:exiting", "").alwaysBegun(),
		combinator("Race", "Race", 0), combinator("AllErr", "AllErr", 0), combinator(timeoutTask, "timeout", 2), combinator(inTask, "in", 1),
	}
}

func asCombinator(frame reflect.Value) engine.Combinator {
	return frame.Addr().Interface().(engine.Combinator)
}

// combinator describes one that has the given number of arms, or any if that is 0.
func combinator(task, structName string, arms int) *runtimeFrame {
	group := ""
	if task == inTask {
		group = " group:group"
	}
	f := inEngine(task, structName, "combinator:"+group, resume.Park, "combinator:", "")
	f.state = func(frame reflect.Value) int { return int(bit(engine.HasStarted(asCombinator(frame)))) }
	f.whole = combinatorShape
	if group != "" {
		f.needsAtStart("group")
	}
	return f.withCheck(func(_ *decoder, frame reflect.Value, state int) error {
		if f.state(frame) != state || arms != 0 && member(frame, "arms").Len() != arms {
			return damaged("its arms are impossible")
		}
		return nil
	})
}

// combinatorShape writes the winner's result in place of its frame.
func combinatorShape(ft *frameType) *shape {
	image := reflect.TypeFor[engine.CombinatorImage]()
	fields := slices.Collect(image.Fields())
	// result returns the winner's result: Timeout and In give it with a bool.
	result := func(frame reflect.Value) reflect.Value {
		v := frame.Addr().MethodByName("Result").Call(nil)[0]
		if v.Kind() == reflect.Struct {
			return v.Field(0)
		}
		return v
	}
	hasResult := !ft.is("Race")
	if hasResult {
		t := ft.resultType()
		if t.Kind() == reflect.Struct {
			t = t.Field(0).Type
		}
		fields = append(fields, viewField("Result", t))
	}
	// The view begins as a CombinatorImage does.
	imageIn := func(view reflect.Value) *engine.CombinatorImage {
		return memory.As[engine.CombinatorImage](memory.Target(view.Addr()))
	}
	describe := func(_ *session, frame, view reflect.Value) *classify.Problem {
		im := imageIn(view)
		if *im = engine.DescribeCombinator(asCombinator(frame)); hasResult && im.Winner > 0 && (im.Winner == 1 || ft.is("AllErr")) {
			view.Field(len(fields) - 1).Set(result(frame))
		}
		return nil
	}
	f := ft.genericForm(ft.typ, fields, describe, func(_ *decoder, view, frame reflect.Value) error {
		return asDamage(engine.BuildCombinator(asCombinator(frame), imageIn(view), view.Field(len(fields)-1).Interface()))
	})
	f.neverZero = true
	s := &shape{typ: ft.typ, size: ft.typ.Size()}
	s.setForm(f, "Combinator")
	return s
}

// spreadShape writes a deferred combinator that has yet to read its slice of arms.
func spreadShape(ft *frameType) *shape {
	combinators := map[string]any{"All": coro.AllTask, "AllErr": coro.AllErrTask, "Race": coro.RaceTask}
	fields := []reflect.StructField{viewField("Name", reflect.TypeFor[string]()), viewField("Arms", memberType(ft.typ, "arms"))}
	describe := func(_ *session, frame, view reflect.Value) *classify.Problem {
		for name, f := range combinators {
			if reflect.TypeOf(f) == memberType(ft.typ, "combinator") {
				view.Field(0).SetString(name)
			}
		}
		view.Field(1).Set(member(frame, "arms"))
		return nil
	}
	f := ft.genericForm(ft.typ, fields, describe, func(_ *decoder, view, frame reflect.Value) error {
		named := combinators[view.Field(0).String()]
		if reflect.TypeOf(named) != memberType(ft.typ, "combinator") {
			return asDamage(errors.New("a deferred combinator is unknown"))
		}
		member(frame, "combinator").Set(reflect.ValueOf(named))
		member(frame, "arms").Set(view.Field(1))
		return nil
	})
	f.neverZero = true
	s := &shape{typ: ft.typ, size: ft.typ.Size()}
	s.setForm(f, "Spread")
	return s
}
