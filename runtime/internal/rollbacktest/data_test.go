package rollbacktest

import (
	"bytes"
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

type node struct {
	value int
	next  *node
}

type wrapped struct{ p *int }

type counter struct{ n int }

func (c *counter) add()    { c.n++ }
func (c counter) get() int { return c.n }

func double(n int) int { return 2 * n }
func triple(n int) int { return 3 * n }

type data struct {
	Number   int8
	text     string
	ring     *node
	array    [3]node
	interior *int
	slice    []int
	window   []int
	rows     [][]*node
	table    map[string]*node
	nested   map[[2]int]map[float64][]string
	values   []any
	random   *rand.Rand
	when     time.Time
	mu       sync.Mutex
	err      error
	scale    func(int) int
	bump     func()
	read     func() int
	counter  *counter
	empty    *struct{}
	none     chan int
}

func newData() *data {
	d := &data{Number: 1, text: strings.Repeat("a", 3), ring: &node{value: 1}, slice: make([]int, 3, 8), err: io.EOF, scale: double}
	d.ring.next = &node{2, d.ring}
	d.interior, d.window = &d.array[1].value, d.slice[1:2]
	d.array[2].next = &node{value: 3}
	d.rows = [][]*node{{{value: 4}}, nil}
	d.table = map[string]*node{"a": {value: 5}, "b": nil}
	d.nested = map[[2]int]map[float64][]string{{1, 2}: {1.5: {"x"}}}
	d.values = []any{1, "s", &node{value: 6}, node{7, &node{value: 8}}, wrapped{new(9)}, [1]*int{new(10)}, map[int]int{1: 1}, []int{11}, nil, (*node)(nil)}
	d.random, d.when = rand.New(rand.NewPCG(1, 2)), time.Unix(100, 0).In(time.UTC)
	d.counter, d.empty = &counter{}, new(struct{})
	d.bump, d.read = (&counter{}).add, counter{12}.get
	return d
}

func (d *data) scramble() {
	d.Number, d.text, d.none = 2, "b", make(chan int)
	d.ring.next.value, d.ring.next = 20, nil
	*d.interior, d.array[2].next.value = 21, 22
	d.window[0] = 23
	d.slice = append(d.slice, 24, 25)
	d.rows[0][0].value, d.rows[1] = 26, []*node{nil}
	d.table["a"].value, d.table["c"] = 27, &node{}
	delete(d.table, "b")
	d.nested[[2]int{1, 2}][1.5][0], d.nested[[2]int{1, 2}][math.NaN()] = "y", nil
	d.values[2].(*node).value, d.values[3].(node).next.value = 28, 29
	*d.values[4].(wrapped).p, *d.values[5].([1]*int)[0] = 30, 31
	d.values[6].(map[int]int)[1], d.values[7].([]int)[0] = 32, 33
	clear(d.values)
	d.random.Uint64()
	d.when, d.err, d.scale, d.read = time.Now(), errors.New("other"), triple, nil
	d.mu.Lock()
	d.bump = d.counter.add
	d.bump()
}

func TestRestoreGivesBackEveryKindOfValue(t *testing.T) {
	d := newData()
	ring, table := d.ring, d.table
	h := saved(t, d)
	for range 3 {
		d.scramble()
		runtime.GC() // only the checkpoint knows some of the objects now
		must(t, h.Restore(0))

		equal(t, "functions", []int{d.scale(2), d.read()}, []int{4, 12})
		equal(t, "identity", d.ring == ring && ring.next.next == ring && d.interior == &d.array[1].value && d.err == io.EOF, true)
		equal(t, "the same map", table["a"].value, 5)
		equal(t, "spare capacity", d.slice[:5], make([]int, 5))
		want, scale, bump, read := newData(), d.scale, d.bump, d.read
		d.scale, d.bump, d.read, want.scale, want.bump, want.read = nil, nil, nil, nil, nil, nil
		equal(t, "data", d, want)
		d.scale, d.bump, d.read = scale, bump, read
	}
}

func TestAMethodValueBringsItsReceiver(t *testing.T) {
	c := &counter{}
	root := &struct{ bump func() }{c.add}
	h := saved(t, root)
	root.bump()
	must(t, h.Restore(0))
	equal(t, "count", c.n, 0)
}

type sprite struct {
	frame  int
	pixels [100]byte `coro:"-"`
	name   *string
	flag   bool     `coro:"-"`
	sound  chan int `coro:"-"`
	last   int8
}

func TestTagsAndAssets(t *testing.T) {
	type game struct {
		sprites [2]sprite
		more    []sprite
		byName  map[string]sprite
		shared  *node    `coro:"shared"`
		several [2]*node `coro:"shared,was=Old"`
		asset   *node
		inAsset *int
		buffer  *bytes.Buffer
		history *corostate.History
	}
	name, first, asset, buffer := new("name"), &node{value: 1}, &node{value: 2}, new(bytes.Buffer)
	g := &game{more: make([]sprite, 2), byName: map[string]sprite{"a": {frame: 1}, "b": {flag: true}}}
	g.shared, g.several[1], g.asset, g.inAsset, g.buffer, g.sprites[1].name = first, first, asset, &asset.value, buffer, name
	h := saved(t, g, corostate.Asset("level", asset), corostate.Asset("buffer", buffer))

	changed := sprite{frame: 5, pixels: [100]byte{99: 6}, name: new("other"), flag: true, sound: make(chan int), last: 7}
	g.sprites[1], g.more[1], g.byName["a"], g.history = changed, changed, changed, h
	delete(g.byName, "b")
	first.value, asset.value = 10, 20
	g.shared, g.several[1], g.asset, g.buffer = nil, nil, nil, nil
	must(t, h.Restore(0))

	left := sprite{pixels: changed.pixels, flag: true, sound: changed.sound}
	equal(t, "in a slice", g.more[1], left)
	left.frame = 1
	equal(t, "in a map", g.byName, map[string]sprite{"a": left, "b": {}})
	left.frame, left.name = 0, name
	equal(t, "in an array", g.sprites[1], left)
	equal(t, "pointers", g.shared == first && g.several[1] == first && g.asset == asset && g.buffer == buffer && g.history == h, true)
	equal(t, "targets", []int{first.value, asset.value}, []int{10, 20})
}

func TestIncludeMakesAnotherModulesTypeState(t *testing.T) {
	root := &struct{ queue *list.List }{list.New()}
	root.queue.PushBack(1)
	mentions(t, saveError(root), "root.queue", "list.List", "corostate.Include[list.List]()")
	h := saved(t, root, corostate.Include[list.List]())
	root.queue.PushBack(2)
	root.queue.Front().Value = 3
	must(t, h.Restore(0))
	equal(t, "list", []any{root.queue.Len(), root.queue.Back().Value}, []any{1, 1})
}

func TestWhatIsNotStateIsRefusedWithItsPath(t *testing.T) {
	type guard struct{ thing any }
	type world struct {
		Guards []*guard
		byName map[string][2]guard
	}
	type Game struct{ World *world }
	captured := 0
	type local struct{}
	cancellable, cancel := context.WithCancel(context.Background())
	defer cancel()
	for _, c := range []struct {
		thing any
		says  string
	}{
		{make(chan int), ".thing: a Go channel is not state; use a coro.Chan"},
		{context.Background(), ".thing: a context is not state"},
		{cancellable, ".thing: a context is not state"},
		{&net.UDPConn{}, ".thing: a socket is not state"},
		{os.Stdin, ".thing: an open file is not state"},
		{unsafe.Pointer(&captured), ".thing: an unsafe.Pointer"},
		{func() { captured++ }, "is a closure made outside a task"},
		{slices.Clone[[]local], "is an instance that no //coro:state package can name"},
		{struct{ b bytes.Buffer }{}, ".thing.b: bytes.Buffer holds pointers"},
		{&struct {
			n int `coro:"skip"`
		}{n: 1}, `the unknown tag coro:"skip"`},
	} {
		g := &Game{&world{Guards: []*guard{{}, nil, {}, {c.thing}}}}
		mentions(t, saveError(g), "corostate: Game.World.Guards[3].thing", c.says)
		g = &Game{&world{byName: map[string][2]guard{"a": {}, "boss": {1: {c.thing}}}}}
		err := saveError(g)
		mentions(t, err, `corostate: Game.World.byName["boss"][1].thing`, c.says)
		equal(t, "busy", errors.Is(err, corostate.ErrBusy), false)
	}
	must(t, saveError(&guard{fmt.Errorf("wrapped: %w", &os.PathError{Err: io.EOF})}))
}

func TestTicksAndDepth(t *testing.T) {
	n := 0
	h := corostate.NewHistory(&n, 3)
	mentions(t, h.Restore(0), "nothing has been saved")
	for _, tick := range []int{-5, 0, 2, 2, 7} {
		n++
		must(t, h.Save(tick))
	}
	mentions(t, h.Restore(-5), "oldest checkpoint is of tick 0")
	mentions(t, h.Restore(1), "has no checkpoint")
	mentions(t, h.Save(2), "ticks only rise")
	equal(t, "after failures", n, 5)
	must(t, h.Restore(2))
	equal(t, "the replaced checkpoint", n, 4)
	oldest, newest, _ := h.Span()
	equal(t, "span", []int{oldest, newest}, []int{0, 2})
	mentions(t, h.Restore(7), "has no checkpoint")
	must(t, h.Save(2))
	must(t, h.Restore(0))
	equal(t, "the oldest", n, 2)

	h.Close()
	h.Close()
	mentions(t, h.Save(9), "closed")
	mentions(t, h.Restore(0), "closed")
	mentions(t, saveError(nil), "the root is nil")
	mentions(t, saveError((*int)(nil)), "the root is nil")
	mentions(t, saveError(n), "the root is a int")
	mentions(t, saveError(&n, corostate.Asset("a", 3)), "points to nothing")
	mentions(t, saveError(&n, corostate.Asset("a", new(1)), corostate.Asset("a", new(2))), "two Assets")
	mentions(t, corostate.NewHistory(&n, 0).Save(0), "depth of 0")
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	root := &struct {
		n     int
		thing any
	}{n: 1}
	h := corostate.NewHistory(root, 1)
	defer h.Close()
	must(t, h.Save(0))
	root.n, root.thing = 2, make(chan int)
	mentions(t, h.Save(0), "channel")
	mentions(t, h.Save(1), "channel")
	must(t, h.Restore(0)) // what is undone need not be state
	equal(t, "restored", []any{root.n, root.thing}, []any{1, nil})
}

func TestALongListTakesNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	type link struct{ next any }
	last := &link{}
	root := last
	for range 100_000 {
		root = &link{root}
	}
	h := saved(t, root)
	last.next = make(chan int)
	err := h.Save(1)
	mentions(t, err, "link.next.next", " … ", "channel")
	equal(t, "a short message", len(err.Error()) < 300, true)
	must(t, h.Restore(0))
	equal(t, "the far end", last.next, nil)
}

// Without care, each of these slices would bring all that follows it in the array.
func TestSlicesOfOneArrayCostNoMoreThanIt(t *testing.T) {
	const n = 4000
	all := make([]int64, n)
	var slices [][]int64
	for i := range all {
		slices = append(slices, all[i:i+1], all[n-1-i:])
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	h := saved(t, &slices)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1000*n {
		t.Errorf("Save allocated %d bytes", used)
	}
	all[0], all[n-1] = 1, 1
	must(t, h.Restore(0))
	equal(t, "array", all, make([]int64, n))
}

// The race detector is the judge of this test.
func TestRestoreDoesNotWriteWhatIsUnchanged(t *testing.T) {
	type grid struct {
		cells   []int
		names   map[int]string
		size    int8
		visits  int8
		private int `coro:"-"`
	}
	g := &grid{cells: []int{1, 2}, names: map[int]string{1: "a", 2: "b"}, size: 2}
	h := saved(t, g)
	var reader sync.WaitGroup
	reader.Go(func() {
		for range 1000 {
			g.private += g.cells[1] + len(g.names[1]) + int(g.size)
		}
	})
	for range 1000 {
		g.visits++
		must(t, h.Restore(0))
		must(t, h.Save(1))
	}
	reader.Wait()
	equal(t, "read", g.private, 5000)
}

// A test file has to have a task, or corogen does not name its method values.
//
//coro:task
func idle(co *coro.Co) { co.Yield() }

var _ = idleTask
