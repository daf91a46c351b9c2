package savefile_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/corogen/corogen/runtime/corostate"
)

// Each version of a type is local to a block, so that all have one name.

func TestFieldsAreAddedRemovedAndRenamed(t *testing.T) {
	var data []byte
	{
		type Stats struct{ Luck, Gone int }
		type Hero struct {
			Name, Title string
			HP          int
			Bag         map[string][]*Stats
			Cache       int
			Stats       Stats
		}
		type Game struct {
			Boss *Hero
			HP   *int // of the boss
			Hero Hero
			Name *string
		}
		g := &Game{Boss: &Hero{HP: 90}, Hero: Hero{"Ann", "Sir", 7, map[string][]*Stats{"x": {{}}}, 3, Stats{}}}
		g.HP, g.Name = &g.Boss.HP, &g.Hero.Name
		data = marshal(t, g)
	}
	type Stats struct{ Luck int }
	type Hero struct {
		Stats  Stats
		Mana   int
		Health float32 `coro:"was=HP"`
		HP     bool
		Title  string
		Called string `coro:"was=Nick,was=Name"`
		Cache  int    `coro:"-"`
	}
	type Game struct {
		Name *string
		HP   *float32
		Hero Hero
	}
	g, report, err := corostate.Unmarshal[Game](data)
	if err != nil {
		t.Fatal(err)
	}
	if want := (Hero{Health: 7, Title: "Sir", Called: "Ann"}); g.Hero != want || g.Name != &g.Hero.Called || *g.HP != 90 {
		t.Errorf("got %+v", g)
	}
	if want := []string{"Game.Boss", "Hero.Bag", "Hero.Cache", "Stats.Gone"}; !slices.Equal(report.Dropped, want) {
		t.Errorf("dropped %q, want %q", report.Dropped, want)
	}
}

func TestAStructLosesItsLastField(t *testing.T) {
	var data []byte
	{
		type Purse struct{ Gold int }
		type Game struct{ Purse *Purse }
		data = marshal(t, &Game{&Purse{7}})
	}
	type Purse struct{}
	type Game struct{ Purse *Purse }
	g, report, err := corostate.Unmarshal[Game](data)
	if err != nil || g.Purse == nil || !slices.Equal(report.Dropped, []string{"Purse.Gold"}) {
		t.Errorf("got %+v, %+v, %v", g, report, err)
	}
}

type box[T any] struct{ V T }

// convert loads a field that had the value from into a field of type To.
func convert[To, From any](t *testing.T, from From) (To, error) {
	loaded, _, err := corostate.Unmarshal[box[To]](marshal(t, &box[From]{from}))
	if err != nil {
		if loaded != nil {
			t.Error("an error came with a game")
		}
		return *new(To), err
	}
	return loaded.V, nil
}

func converts[To, From any](t *testing.T, from From, want To) {
	t.Helper()
	if got, err := convert[To](t, from); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%T %v as a %T is %v, %v", from, from, want, got, err)
	}
}

func refuses[To, From any](t *testing.T, from From, want string) {
	t.Helper()
	_, err := convert[To](t, from)
	wantError(t, err, "box.V", want)
}

func TestANumberLoadsIntoAnyTypeThatHoldsIt(t *testing.T) {
	type mood uint8
	converts(t, 255, mood(255))
	converts(t, -128.0, int8(-128))
	converts(t, int64(1<<53), float64(1<<53))
	converts(t, int64(math.MinInt64), float32(math.MinInt64))
	converts(t, float64(1<<63), uint64(1<<63))
	converts(t, float32(0.1), float64(float32(0.1)))
	converts(t, math.Inf(-1), float32(math.Inf(-1)))
	converts(t, 3, complex64(3))
	converts(t, complex(3, 0), uint16(3))
	converts(t, []byte{1, 2}, []float64{1, 2})
	converts(t, map[int8][1]int{-1: {2}}, map[float32][1]uint8{-1: {2}})

	const inexact = "cannot hold exactly"
	refuses[uint8](t, 256, inexact)
	refuses[uint64](t, -1, inexact)
	refuses[int64](t, uint64(1<<63), inexact)
	refuses[int64](t, float64(1<<63), inexact)
	refuses[uint64](t, float64(1<<64), inexact)
	refuses[int](t, 0.5, inexact)
	refuses[int](t, math.NaN(), inexact)
	refuses[int](t, math.Inf(1), inexact)
	refuses[float32](t, 0.1, inexact)
	refuses[float32](t, 1e300, inexact)
	refuses[float32](t, 1<<24+1, inexact)
	refuses[float64](t, int64(math.MaxInt64), inexact)
	refuses[float64](t, uint64(math.MaxUint64), inexact)
	refuses[float64](t, 1i, inexact)
}

func TestAnyOtherChangeOfTypeIsAnError(t *testing.T) {
	type name string
	type point struct{ X, Y float64 }
	var four any
	{
		type grid [4]int
		four = &box[*grid]{new(grid)}
	}
	type grid [3]int
	const changed = "and is now a"
	refuses[string](t, 0, changed)
	refuses[int](t, true, changed)
	refuses[name](t, "x", changed)
	refuses[[]byte](t, "x", changed)
	refuses[[]string](t, []int(nil), changed)
	refuses[[3]int](t, [2]int{}, changed)
	refuses[[]int](t, [2]int{}, changed)
	refuses[*point](t, (*vec)(nil), changed)
	refuses[point](t, vec{}, changed)
	refuses[vec](t, &vec{}, changed)
	refuses[any](t, 1, changed)
	refuses[map[string]int](t, map[int]int{}, changed)
	_, _, err := corostate.Unmarshal[box[*grid]](marshal(t, four))
	wantError(t, err, changed)
	_, _, err = corostate.Unmarshal[point](marshal(t, &vec{}))
	wantError(t, err, "the file holds a *Vec, not a *savefile_test.point")
}

func TestWhatADroppedFieldWouldBreak(t *testing.T) {
	var pointed, keyed []byte
	{
		type Point struct{ X, Y int }
		type Game struct {
			At     Point
			Y      *int
			Visits map[Point]int
		}
		g := new(Game)
		g.Y = &g.At.Y
		pointed, keyed = marshal(t, g), marshal(t, &Game{Visits: map[Point]int{{1, 1}: 1, {1, 2}: 2}})
	}
	type Point struct{ X int }
	type Game struct {
		At     Point
		Y      *int
		Visits map[Point]int
	}
	_, _, err := corostate.Unmarshal[Game](pointed)
	wantError(t, err, "Game.Y: it points to the field Y, which a savefile_test.Point no longer has")
	_, _, err = corostate.Unmarshal[Game](keyed)
	wantError(t, err, "Game.Visits: two of its keys are now equal")
}
