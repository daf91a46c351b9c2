package classify

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// ErrBusy is corostate.ErrBusy.
var ErrBusy = errors.New("corostate: the scheduler is busy")

// A Problem says why a value is not state.
type Problem struct {
	What, Fix string
	// Busy reports that it will pass by itself. Its error then wraps ErrBusy.
	Busy bool
}

// At returns the error for p, which a walk has met at the end of path.
func (p *Problem) At(path Path) error { return &pathError{p, path.String()} }

type pathError struct {
	problem *Problem
	path    string
}

func (e *pathError) Error() string {
	prefix := "corostate: "
	if e.problem.Busy {
		prefix += "busy: "
	}
	if e.path != "" {
		prefix += e.path + ": "
	}
	return prefix + e.problem.What + "; " + e.problem.Fix
}

func (e *pathError) Unwrap() error {
	if e.problem.Busy {
		return ErrBusy
	}
	return nil
}

const tagIt = `tag the field coro:"-"`

func foreign(t reflect.Type) *Problem {
	return &Problem{
		What: fmt.Sprintf("%s holds pointers, and another module declares it", t),
		Fix:  fmt.Sprintf(`%s or coro:"shared", name it with corostate.Asset, or pass corostate.Include[%s]() if it is plain data`, tagIt, t),
	}
}

func notOptedIn(frame reflect.Type) *Problem {
	return &Problem{
		What: fmt.Sprintf("this is a call of a task in package %s, which has not opted in", frame.PkgPath()),
		Fix:  "add the line //coro:state to that package, and run corogen",
	}
}

// PlainFunc returns the full name of the code at pc, if that is a package-level function. Its
// value holds no data, so it can be kept and compared although the catalog does not know it.
func PlainFunc(pc uintptr) (string, bool) {
	name := runtime.FuncForPC(pc).Name()
	pkg, rest, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ".")
	return name, rest != "" && !strings.ContainsAny(rest, ".-[") && pkg != "reflect" // whose stubs stand for closures
}

// UnknownFunc is the Problem of a function value that the catalog does not know, whose code is at pc.
func UnknownFunc(pc uintptr) *Problem {
	name := "this function value"
	if f := runtime.FuncForPC(pc); f != nil {
		file, line := f.FileLine(pc)
		name = "the function value " + f.Name()[strings.LastIndex(f.Name(), "/")+1:]
		if !strings.HasPrefix(file, "<") {
			name += fmt.Sprintf(" (%s:%d)", file[strings.LastIndex(file, "/")+1:], line)
		}
		if strings.HasSuffix(f.Name(), "[...]") {
			return &Problem{
				What: name + " is an instance that no //coro:state package can name, as for a local type or a type parameter",
				Fix:  "call it from a function literal inside a task, or " + tagIt,
			}
		}
	}
	return &Problem{
		What: name + " is a closure made outside a task, or a method value that has type parameters or that no //coro:state package has made",
		Fix:  "write a function literal inside a task, use a named function or a plain method value, or " + tagIt,
	}
}

// CheckRoot returns an error unless root is a pointer to something, in a build that can have state.
func CheckRoot(root any) error {
	if v := reflect.ValueOf(root); v.Kind() != reflect.Pointer || v.IsNil() {
		what := fmt.Sprintf("the root is a %T", root)
		if !v.IsValid() || v.Kind() == reflect.Pointer {
			what = "the root is nil"
		}
		return (&Problem{What: what, Fix: "pass a pointer to the game"}).At(Path{})
	}
	if abi.Fibers {
		return (&Problem{What: "under -tags corofibers every task has a stack, which cannot be copied", Fix: "build without the tag"}).At(Path{})
	}
	return nil
}

// SchedulerProblem returns what keeps s itself from being saved or restored now, or nil. Its
// fibers and Offloads are found by a walk of its frames.
func SchedulerProblem(s *engine.Scheduler) *Problem {
	switch {
	case engine.IsRunning(s):
		return &Problem{Busy: true, What: "the scheduler is in a Tick or a Cancel", Fix: "use the state between Ticks"}
	case engine.HasPostedFunc(s):
		return &Problem{Busy: true, What: "a posted function has yet to run", Fix: "try again after the next Tick"}
	}
	return nil
}
