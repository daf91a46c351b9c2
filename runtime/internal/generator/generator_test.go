package generator

import (
	"fmt"
	"testing"
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A nest yields its depth, calls a nest that is one less deep, and returns. The
// innermost delegates to inner instead.
type nest struct {
	depth, state int
	inner        *Gen[int]
	log          *[]string
}

func (f *nest) note(what string) { *f.log = append(*f.log, fmt.Sprint(what, f.depth)) }

func (f *nest) Resume(y *Gen[int]) (int, bool) {
	f.state++
	switch {
	case f.state == 1:
		return f.depth, true
	case f.state == 2 && f.depth == 0:
		return y.Delegate(f.inner)
	case f.state == 2:
		return y.Call(&nest{depth: f.depth - 1, inner: f.inner, log: f.log})
	case f.depth > 0:
		y.Returned().Release(nil)
	}
	return y.Return()
}

func (f *nest) Unwind(p *unwind.Panic) { f.note("unwind"); p.Raise() }
func (f *nest) Release(*engine.Co)     { f.note("release") }
func (f *nest) Trace(*trace.Trace)     {}

func TestEachFrameIsReleasedOnceHoweverTheChainEnds(t *testing.T) {
	const unwound = "unwind0 release0 unwind1 release1"
	for _, c := range []struct {
		name string
		last func(g *Gen[int]) // what the fiber does after its first value
		end  func(g *Gen[int])
		want string
	}{
		{"return", func(*Gen[int]) {}, func(g *Gen[int]) { g.Next() }, "[1 0 7 fiber release0 release1 <nil>]"},
		{"close", nil, (*Gen[int]).Close, "[1 0 7 fiber " + unwound + " <nil>]"},
		{"panic", func(*Gen[int]) { panic("boom") }, func(g *Gen[int]) { g.Next() }, "[1 0 7 fiber " + unwound + " boom]"},
		{"close from inside", func(y *Gen[int]) { y.Close(); YieldOnFiber(y, 8) }, func(g *Gen[int]) { g.Next() }, "[1 0 7 fiber " + unwound + " <nil>]"},
	} {
		var log []string
		g := New[int](&nest{depth: 1, log: &log, inner: OnFiber(func(y *Gen[int]) {
			defer func() { log = append(log, "fiber") }()
			YieldOnFiber(y, 7)
			c.last(y)
		})})
		for range 3 {
			v, _ := g.Next()
			log = append(log, fmt.Sprint(v))
		}
		func() {
			defer func() { log = append(log, fmt.Sprint(recover())) }()
			c.end(g)
		}()
		if _, more := g.Next(); more || fmt.Sprint(log) != c.want {
			t.Errorf("%s: got %v and more is %v, want %s", c.name, log, more, c.want)
		}
	}
}

func TestHeadLiesOverAGen(t *testing.T) {
	f := new(nest)
	if head := (*Head[int])(unsafe.Pointer(NewLeaf[int](f))); head.Step != Frame[int](f) {
		t.Errorf("the step is %v", head.Step)
	}
}
