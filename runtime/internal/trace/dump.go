package trace

// A goroutine that never stops running cannot be asked where it is, and its frames cannot be read
// while it changes them. Go's dump of all stacks is the only view of it that is safe from outside.

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A Goroutine is one goroutine's part of the dump.
type Goroutine string

// Goroutines stops the world for as long as it takes to list them.
func Goroutines() (all []Goroutine) {
	const limit = 256 << 20
	var dump []byte
	for size := 1 << 20; len(dump) == cap(dump) && size <= limit; size *= 4 {
		dump = make([]byte, size)
		dump = dump[:runtime.Stack(dump, true)]
	}
	for text := range strings.SplitSeq(string(dump), "\n\n") {
		all = append(all, Goroutine(text))
	}
	return all
}

// IsInCall reports whether g is in a call of the named function whose first argument is at address.
// The dump is right about an argument only if the function uses it after that call.
func (g Goroutine) IsInCall(function string, address uintptr) bool {
	call := "." + function + "(0x" + strconv.FormatUint(uint64(address), 16)
	return g.Mentions(call+")") || g.Mentions(call+",")
}

// Mentions reports whether the text of g's stack contains s.
func (g Goroutine) Mentions(s string) bool { return strings.Contains(string(g), s) }

// UserCalls is like the function of that name, but gives a frame's methods the name of their task.
func (g Goroutine) UserCalls() (calls []Call) {
	lines, afterPlain := strings.Split(string(g), "\n"), false
	for i := 1; i+1 < len(lines); i++ {
		// A call takes two lines: "pkg.F(0x1)" and "\t/dir/file.go:12 +0x1f".
		arguments, place := strings.LastIndexByte(lines[i], '('), lines[i+1]
		colon := strings.LastIndexByte(place, ':')
		if arguments < 0 || colon < 0 || place[0] != '\t' || strings.HasPrefix(lines[i], "created by ") {
			continue
		}
		number, _, _ := strings.Cut(place[colon+1:], " ")
		frame := runtime.Frame{Function: lines[i][:arguments], File: place[1:colon]}
		frame.Line, _ = strconv.Atoi(number)
		if slices.Contains(boundaries, frame.Function) {
			break
		}
		if call, ok := userCall(frame); ok {
			isPlain := strings.Contains(frame.Function, PlainPrefix)
			call.Task = taskOf(call)
			// The frame of a task that never waits only calls its plain copy, which has been listed.
			if !afterPlain || isPlain || calls[len(calls)-1].Task != call.Task {
				calls = append(calls, withInlined(call)...)
			}
			afterPlain = isPlain
		}
	}
	return calls
}

// tasks are those that generated code has announced, with their Task and File.
var tasks []Call

// AddTask tells the name of a task and of its file. Call it only during initialization.
func AddTask(name, file string) { tasks = append(tasks, Call{Task: name, File: file}) }

// An inlining is a callee whose code stands in the frame of a task.
type inlining struct {
	chain []Call // innermost first: the callee, down to that task
	lines Span   // of the callee
}

var inlinings []inlining

// AddInlined tells of an inlined call. t is the account of a frame that has just begun it.
// Call it only during initialization.
func AddInlined(t *Trace) {
	slices.Reverse(t.calls)
	for i := range t.calls {
		t.calls[i].Waits = "" // a stack does not tell
	}
	inlinings = append(inlinings, inlining{t.calls, t.latest})
}

// withInlined returns the calls that one native call stands for, innermost first.
func withInlined(call Call) []Call {
	for _, in := range inlinings {
		if host := in.chain[len(in.chain)-1]; host.Task == call.Task && host.File == call.File && in.lines.Has(call.Line) {
			chain := slices.Clone(in.chain)
			chain[0].Line = call.Line
			return chain
		}
	}
	return []Call{call}
}

// taskOf turns "guardPatrolFrame.Resume" into "Guard.Patrol", and leaves other functions as they are.
func taskOf(call Call) string {
	for _, task := range tasks {
		frame := strings.ReplaceAll(task.Task, ".", "") + "Frame"
		if task.File == call.File && len(call.Task) > len(frame) && strings.EqualFold(call.Task[:len(frame)], frame) {
			return task.Task
		}
	}
	return strings.Replace(call.Task, PlainPrefix, "", 1)
}
