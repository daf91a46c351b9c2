package savetest

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// Level is an asset.
var Level = &struct{ Spawns [4]Vec }{[4]Vec{{1, 1}, {2, 2}, {3, 3}, {4, 4}}}

// A Vec is a place.
type Vec struct{ X, Y float64 }

// A Shape is an interface.
type Shape interface{ Area() float64 }

func (v Vec) Area() float64 { return v.X * v.Y }

// A Node is in a ring.
type Node struct {
	Vec
	Next *Node
}

// Values has one of each kind.
type Values struct {
	Bool     bool
	Ints     [3]int64
	Unsigned uint64
	Small    int8
	Floats   []float64
	Single   float32
	Complex  complex128
	Text     string
	Bytes    []byte

	Aim         *float64 // into Ring
	Ring        *Node
	Tail, Whole []int // of one array
	Window      *[2]int
	Empty, Nil  []int
	Nothing     *struct{}

	Names  map[string][]int
	Alias  map[string][]int
	Ranks  map[*Node]int
	Mixed  map[any]Vec
	Shapes []Shape
	Any    []any
	Errors []error
	Funcs  []func() float64

	Luck   *rand.Rand
	Cipher *rand.ChaCha8
	Times  []time.Time
	Lock   sync.Mutex
	Read   sync.RWMutex
	Count  atomic.Int32
	Spawn  *Vec `coro:"shared"`
}

func one() float64 { return 1 }

// NewValues returns the same values each time.
func NewValues() *Values {
	v := &Values{
		Bool: true, Ints: [3]int64{math.MinInt64, 0, math.MaxInt64}, Unsigned: math.MaxUint64, Small: -128,
		Floats: []float64{0, math.Copysign(0, -1), math.Inf(1), math.Pi, math.SmallestNonzeroFloat64}, Single: 0.1, Complex: 2i,
		Text: "naïve\x00\xff", Bytes: []byte{0, 200}, Ring: &Node{Vec: Vec{1, 2}},
		Whole: []int{1, 2, 3, 4}, Empty: []int{}, Nothing: new(struct{}),
		Names: map[string][]int{"b": {2}, "a": nil, "": {}},
		Luck:  rand.New(rand.NewPCG(1, 2)), Cipher: rand.NewChaCha8([32]byte{7}), Spawn: &Level.Spawns[2],
		Times: []time.Time{{}, time.Unix(1e9, 5).UTC(), time.Unix(-1e10, 0).In(time.FixedZone("ship", 5400)), time.Unix(2e9, 0)},
	}
	v.Ring.Next = &Node{Vec{3, 4}, v.Ring}
	v.Aim, v.Tail, v.Window, v.Alias = &v.Ring.Next.Y, v.Whole[2:], (*[2]int)(v.Whole[1:]), v.Names
	v.Ranks = map[*Node]int{v.Ring: 1, v.Ring.Next: 2, nil: 0}
	v.Mixed = map[any]Vec{1: {1, 0}, "one": {0, 1}, Vec{1, 1}: {}, v.Ring: {2, 2}}
	v.Shapes = []Shape{Vec{2, 3}, v.Ring, nil, (*Vec)(nil)}
	v.Any = []any{7, uint8(7), "seven", []any{[2]Vec{{7, 7}}}, map[string]int{"seven": 7}, time.Second, struct{}{}}
	v.Errors = []error{ErrLocked, io.EOF, errors.New("own"), fmt.Errorf("door: %w", ErrLocked), errors.Join(io.EOF, ErrLocked)}
	v.Funcs = []func() float64{one, Vec{5, 6}.Area, v.Shapes[1].Area, nil}
	v.Cipher.Uint64()
	v.Lock.Lock()
	v.Read.RLock()
	v.Count.Store(-3)
	return v
}
