package trace

import (
	"slices"
	"testing"
)

// A nest is a frame with frames embedded in it, outermost first.
type nest []string

func (n nest) Trace(t *Trace) {
	for i, name := range n {
		t.Task(name, "a.go", 10*i, 10*i+9)
		t.At(10*i+1, "wait")
	}
}

func names(calls []Call) (list []string) {
	for _, c := range calls {
		list = append(list, c.Task)
	}
	return list
}

func TestCallsComeInnermostFirst(t *testing.T) {
	var trace Trace
	trace.Add(nest{"WalkTo", "Step"})
	if got, want := trace.Calls()[0], (Call{"Step", "a.go", 11, "wait"}); got != want || trace.Latest() != (Span{10, 19}) {
		t.Errorf("the innermost is %v in %v, want %v", got, trace.Latest(), want)
	}
	trace.Add(nest{"Live", "Patrol"})
	if got := names(trace.Calls()); !slices.Equal(got, []string{"Step", "WalkTo", "Patrol", "Live"}) {
		t.Errorf("got %v", got)
	}
	trace.Add(make(nest, MaxCalls))
	if omitted := trace.Clip(); omitted != 4 || len(trace.Calls()) != MaxCalls || trace.Calls()[0].Task != "Step" {
		t.Errorf("%d calls are left, and %d omitted", len(trace.Calls()), omitted)
	}
}

type box[T any] struct{}

func (*box[T]) inner() Stack { return Callers(10) }
func outer() Stack           { return new(box[int]).inner() }
func boundary() Stack        { return outer() }

func init() { AddBoundary(boundary) }

func TestStackEndsAtABoundary(t *testing.T) {
	var trace Trace
	trace.Add(boundary())
	if got := names(trace.Calls()); !slices.Equal(got, []string{"box.inner", "outer"}) {
		t.Errorf("got %v", got)
	}
}
