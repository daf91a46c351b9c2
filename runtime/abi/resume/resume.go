// Package resume decides where a call that one version of a program saved goes on in another.
// The compiler fills in its types, generated code carries them, and both Unmarshal and
// corogen state ask [Program.Match], so the command and the game always agree. Like package abi,
// it is not for people: only the fields of the types that abi declares are frozen.
//
// # Places
//
// A state number means nothing after an edit. In
//
//	func (q *Quest) Run(co *coro.Co) {
//		q.Talk(co)
//		q.Pay()
//		co.Sleep(time.Second)
//	}
//
// state 2 is the Sleep. Add a Yield at the top and it is the Talk, so the quest would pay twice.
// A save therefore names a [Place] in the source: a wait, the start of a task or a literal, a
// closure, or a defer statement. Its [Prints] are hashes, one for each way in which two
// versions can be shown to mean the same place.
//
// # Frames
//
// A [Frame] describes one generated struct: the state of a call, or what a closure captures.
// It has a Place for each state, and says which field holds each variable that is live there.
// A [Saved] is the part of that which a file may hold. It has no field, state number or literal
// number, so a compiler that lays frames out in another way can still read it.
//
// # Invariants
//
//   - The package is plain data and pure functions, and imports only the standard library.
//   - Nothing in a Saved is trusted: any value gives a match or an error.
//   - The values of Kind, the form of Prints and the names of variables are in players' files,
//     and never change their meaning.
package resume

import (
	"slices"
	"strings"
)

// A Frame describes a struct that generated code declares for a task or one of its literals.
// All instances of a generic struct have the same Frame.
type Frame struct {
	// Package is the import path, or "main". Registering the Frame sets it.
	Package string
	// Task is "Guard.Patrol", also for a literal inside that task, and Was lists its earlier names.
	Task string
	Was  []string
	// Literal is "" for the task itself, or a suffix for messages such as "func1".
	Literal string
	// Restart reports the mark //coro:task restart. It is never set for a literal.
	Restart bool

	// Struct is the name of the Go type, without type arguments.
	Struct string
	// Variables holds all that the lists of this Frame and of its Places refer to.
	Variables []Variable
	// States is indexed by the struct's field "state". The first is the start. A number past the
	// end means that the call has ended or runs its defers. A closure has one State and no
	// such field, and a task that never waits may have none either.
	States []Place
	// Defers are the defer statements that have a flag, in the order in which they are deferred.
	Defers []Place
	// DeferList is the field that lists the calls deferred in loops, or "". It is an abi.Defers
	// of closures, whose Places are of the kind Defer.
	DeferList string
	// ArgumentsLost is the bool field that tells whether the variables named by FirstName lack
	// their values, because the call was loaded from a save that had none. It may be "".
	ArgumentsLost string
	// Results hold the results, in order, once the call has returned.
	Results []int
	// Exit holds them while a deferred call waits. It is empty if none can.
	Exit []int
}

// Name returns "Guard.Patrol" or "Guard.Patrol.func1".
func (f *Frame) Name() string {
	if f.Literal == "" {
		return f.Task
	}
	return f.Task + "." + f.Literal
}

// FullTask returns the name by which files know the task: "example.com/game.Guard.Patrol".
func (f *Frame) FullTask() string { return f.Package + "." + f.Task }

// IsClosure reports whether the struct holds a closure's captures, and is no frame of a call.
func (f *Frame) IsClosure() bool { return f.States[0].Kind != Start }

// A Variable is a variable of the source, or a value that the compiler keeps for one of its statements.
type Variable struct {
	// Name is unique among the live variables of a Place. It is the source's name, or "x#2" for an
	// x that hides another. The compiler's own are named by their job and operand: "index(route)".
	Name string
	// Was is the Name before the types, tasks and fields that it mentions were renamed, if that differs.
	Was string
	// Field is where it lies in the struct. Variables that are never live together may share one.
	Field string

	// Cell reports that the field holds the variable's address.
	Cell bool
	// Shared reports a Cell that belongs to an enclosing function, which sees its changes.
	Shared bool
	// Boxed reports that the field is an interface around the value, or around the address of a
	// Cell, since its type is local to the task.
	Boxed bool
	// Lent reports that callees, arms or deferred calls may point at the field. Nothing may point
	// at a variable that is neither Lent nor a Cell.
	Lent bool
	// First reports a receiver or parameter that still has the value with which the call began.
	First bool
	// Receiver reports the task's receiver. It is the first of each state's Live, so it may be renamed.
	Receiver bool
	// Optional reports that zero will do if it was not saved.
	Optional bool
}

// A Kind tells what happens at a Place.
type Kind string

const (
	Start   Kind = "start"   // the call has not begun
	Yield   Kind = "yield"   // co.Yield
	Poll    Kind = "poll"    // co.Until or co.UntilTimeout
	Sleep   Kind = "sleep"   // co.Sleep
	Ticks   Kind = "ticks"   // co.WaitTicks
	Park    Kind = "park"    // co.Park
	Produce Kind = "produce" // a generator's Yield
	Call    Kind = "call"    // another frame runs
	Defer   Kind = "defer"   // a deferred call is pending
	Closure Kind = "closure" // a literal has been made into a function value
)

// These stand for the Callee of a call that names no task.
const (
	LiteralCallee = "func"    // a literal of the same task
	DynamicCallee = "dynamic" // a function value or an interface's method
)

// A Place is a point in a task's source.
type Place struct {
	Kind Kind
	// Text is the beginning of its source, for messages only.
	Text string
	// Callee is the full name of what a Call or a Defer calls. For a combinator or Await it is
	// that function of package coro.
	Callee string
	// Label and WasIDs come from //coro:resume NAME was=ID.
	Label  string
	WasIDs []string
	// Prints are empty for the start of a task. Former are the Prints that it had before the types,
	// tasks and fields that the task mentions were renamed, if they differ.
	Prints, Former Prints

	// Live indexes the Frame's Variables: those that have a value here. For a Defer they are what
	// its call needs, and have a value only while it is pending.
	Live []int
	// Pending indexes the Frame's Defers: those that may be pending here.
	Pending []int

	// Flag is the bool field that tells whether a Defer is pending.
	Flag string
	// Frame is set in the place of Flag for a deferred call that waits. That field holds the call's
	// frame, which has not begun, or nil if it is not pending.
	Frame string
	// Child is the field in which the callee's frame is embedded, if it is.
	Child string
	// Direct is the Struct of the callee, if the code relies on it. It is in the same package.
	Direct string
}

// Prints are the fingerprints of a Place, in hexadecimal and joined by dots. Readers ignore any
// beyond those that they know.
type Prints string

// A Print is the position of one fingerprint in Prints.
type Print int

const (
	// Before covers the statements that can run before the place.
	Before Print = iota
	// Shape covers the whole task but for the values of its numbers, and the place's position.
	Shape
	// Order covers what the task waits on, defers or makes closures of, and the place's turn in that.
	Order
	// Text covers the place's own source. A wait has none if its text occurs twice.
	Text
	// Rivals covers the other literals or defers that an edit could move to where this one stands.
	// Like Unique, it is only for a closure.
	Rivals
	// Unique is Text, unless that occurs twice in the task.
	Unique
)

// JoinPrints returns the Prints that are made of these, which are in the order of [Print].
func JoinPrints(prints ...string) Prints { return Prints(strings.Join(prints, ".")) }

// Get returns one fingerprint, or "".
func (p Prints) Get(which Print) string {
	rest := string(p)
	for range which {
		_, rest, _ = strings.Cut(rest, ".")
	}
	first, _, _ := strings.Cut(rest, ".")
	return first
}

// ID returns the name by which //coro:resume NAME was=ID knows a wait that has no label.
func (p Prints) ID() string { return p.Get(Before) }

// A Saved is what a file says of one call, closure or pending deferred call, apart from values.
type Saved struct {
	Task string // as FullTask gives it
	// InLiteral reports that the call is of a literal inside the task, and not of the task itself.
	InLiteral bool

	Kind   Kind
	Text   string
	Callee string
	Label  string
	Prints Prints

	Variables []SavedVariable
	// Defers are the pending calls that have a flag, oldest first. They have no Task.
	Defers []Saved
	// Listed reports that calls are pending on the DeferList.
	Listed bool
	// ArgumentsLost is the value of the Frame's field of that name.
	ArgumentsLost bool
}

// A SavedVariable names a value in a file. Its fields are those of [Variable].
type SavedVariable struct {
	Name          string
	Shared, First bool
}

// Save returns what a file says of the struct in the given state. Its Variables are in the order
// of the state's Live. pending tells which of the Frame's Defers are. The caller sets Listed and ArgumentsLost.
func (f *Frame) Save(state int, pending func(deferIndex int) bool) Saved {
	place := &f.States[state]
	saved := f.save(place)
	saved.Task, saved.InLiteral = f.FullTask(), f.Literal != ""
	for _, i := range place.Pending {
		if pending(i) {
			saved.Defers = append(saved.Defers, f.save(&f.Defers[i]))
		}
	}
	return saved
}

func (f *Frame) save(p *Place) Saved {
	saved := Saved{Kind: p.Kind, Text: p.Text, Callee: p.Callee, Label: p.Label, Prints: p.Prints}
	for _, i := range p.Live {
		v := &f.Variables[i]
		saved.Variables = append(saved.Variables, SavedVariable{v.Name, v.Shared, v.First})
	}
	return saved
}

// find returns the index of the value that v had, or -1.
func (s *Saved) find(v *Variable) int {
	if parameter, isCopy := firstOf(v.Name); isCopy {
		return s.findFirst(parameter)
	}
	i := slices.IndexFunc(s.Variables, func(old SavedVariable) bool { return old.Name == v.Name })
	if i < 0 && v.Was != "" {
		i = slices.IndexFunc(s.Variables, func(old SavedVariable) bool { return old.Name == v.Was })
	}
	return i
}

// findFirst returns the index of the value that a receiver or parameter began with, or -1.
func (s *Saved) findFirst(parameter string) int {
	return slices.IndexFunc(s.Variables, func(old SavedVariable) bool {
		return old.First && (old.Name == parameter || old.Name == FirstName(parameter) && !s.ArgumentsLost)
	})
}

// FirstName names the value that a parameter began with, which a task that may restart keeps.
func FirstName(parameter string) string { return "first(" + parameter + ")" }

func firstOf(name string) (parameter string, ok bool) {
	parameter, ok = strings.CutPrefix(name, "first(")
	return strings.TrimSuffix(parameter, ")"), ok
}
