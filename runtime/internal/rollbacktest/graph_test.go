package rollbacktest

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"weak"

	"github.com/corogen/corogen/runtime/corostate"
)

// A vertex has each kind of edge that a walk may retrace.
type vertex struct {
	stamp       int
	text        string
	left, right *vertex
	boxed       any
	part        []vertex // with no spare capacity
	table       map[int]*vertex
}

// A graph has a root, and vertices that the root may or may not reach.
type graph struct {
	*rand.Rand
	all   []*vertex // the root first
	block []vertex  // some of them, side by side
}

func newGraph(seed uint64) *graph {
	g := &graph{Rand: rand.New(rand.NewPCG(seed, 0)), block: make([]vertex, 6)}
	for range 6 {
		g.all = append(g.all, new(vertex))
	}
	for i := range g.block {
		g.all = append(g.all, &g.block[i])
	}
	return g
}

func (g *graph) pick() *vertex { return g.all[g.IntN(len(g.all))] }

func (g *graph) pickOrNil() *vertex {
	if g.IntN(3) == 0 {
		return nil
	}
	return g.pick()
}

func (g *graph) changeAnEdge() {
	switch v := g.pick(); g.IntN(8) {
	case 0:
		v.left = g.pickOrNil()
	case 1:
		v.right = g.pickOrNil()
	case 2:
		v.left, v.right = v.right, v.left
	case 3:
		v.boxed = []any{nil, g.Int(), g.pickOrNil()}[g.IntN(3)]
	case 4:
		from := g.IntN(len(g.block))
		to := min(from+g.IntN(5), len(g.block))
		v.part = g.block[from:to:to]
	case 5:
		v.text = []string{"", strconv.Itoa(g.Int())}[g.IntN(2)]
	case 6:
		if v.table == nil {
			v.table = map[int]*vertex{}
		}
		v.table[g.IntN(2)] = g.pickOrNil()
	case 7:
		delete(v.table, g.IntN(2))
	}
}

// A likeness is a vertex in a form that == compares.
type likeness struct {
	stamp       int
	text        string
	left, right *vertex
	boxed       any
	part        *vertex
	length      int
	table       [2]*vertex
	entries     int
}

func (v *vertex) likeness() likeness {
	l := likeness{v.stamp, v.text, v.left, v.right, v.boxed, nil, len(v.part), [2]*vertex{v.table[0], v.table[1]}, len(v.table)}
	if len(v.part) > 0 {
		l.part = &v.part[0]
	}
	return l
}

// reach notes what v reaches.
func (v *vertex) reach(found map[*vertex]likeness) {
	if _, met := found[v]; met || v == nil {
		return
	}
	found[v] = v.likeness()
	boxed, _ := v.boxed.(*vertex)
	for _, next := range []*vertex{v.left, v.right, boxed, v.table[0], v.table[1]} {
		next.reach(found)
	}
	for i := range v.part {
		v.part[i].reach(found)
	}
}

// Few edges change between checkpoints, so most walks retrace the last for some or all of the way.
func TestRestoreWritesExactlyWhatTheRootReached(t *testing.T) {
	const depth = 4
	for seed := range uint64(60) {
		g := newGraph(seed)
		h := corostate.NewHistory(g.all[0], depth)
		var reached []map[*vertex]likeness // by tick
		for step := range 300 {
			for _, v := range g.all {
				v.stamp = step
			}
			for g.IntN(3) == 0 || step < 10 && g.IntN(4) > 0 {
				g.changeAnEdge()
			}
			oldest, newest, some := h.Span()
			if !some || g.IntN(4) > 0 {
				must(t, h.Save(len(reached)))
				reached = append(reached, map[*vertex]likeness{})
				g.all[0].reach(reached[len(reached)-1])
				continue
			}
			tick, want := oldest+g.IntN(newest-oldest+1), map[*vertex]likeness{}
			for _, v := range g.all {
				want[v] = v.likeness()
			}
			maps.Copy(want, reached[tick])
			must(t, h.Restore(tick))
			reached = reached[:tick+1]
			for i, v := range g.all {
				if got := v.likeness(); got != want[v] {
					t.Fatalf("seed %d, step %d, vertex %d:\ngot  %+v\nwant %+v", seed, step, i, got, want[v])
				}
			}
		}
		h.Close()
	}
}

// A checkpoint holds a string as bytes that the collector does not scan, and must keep it alive apart.
func TestARetracedCheckpointKeepsItsStrings(t *testing.T) {
	root := &struct{ texts [3]string }{}
	h := saved(t, root)
	var texts []weak.Pointer[byte]
	for tick := 1; tick < 30; tick++ {
		root.texts[tick%3] = strings.Repeat("x", 100+tick)
		texts = append(texts, weak.Make((*byte)(reflect.ValueOf(root.texts[tick%3]).UnsafePointer())))
		must(t, h.Save(tick))
	}
	root.texts = [3]string{}
	runtime.GC()
	oldest, _, _ := h.Span()
	for i, text := range texts[oldest-3:] {
		if text.Value() == nil {
			t.Errorf("the text of tick %d has been collected", oldest-2+i)
		}
	}
}
