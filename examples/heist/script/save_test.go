//go:build !corofibers

package script

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/corostate"
)

var saveEvery = flag.Int("save-every", 7, "the replay goes through bytes once in this many `ticks`")

const maxSaveBytes = 32_000

func marshal(t testing.TB, g *Game) []byte {
	t.Helper()
	data, err := corostate.Marshal(g)
	must(t, err)
	return data
}

func unmarshal(t testing.TB, data []byte) *Game {
	t.Helper()
	g, _, err := corostate.Unmarshal[Game](data)
	must(t, err)
	return g
}

// playedTo returns a new game that has had the given input.
func playedTo(input Recording) *Game {
	g := newMuseum()
	for _, in := range input {
		g.Update(in)
	}
	return g
}

func hasEscaped(g *Game) bool { return g.Stage.Report != nil && g.Stage.Report.Escaped }

func TestReplayEndsTheSameThroughBytes(t *testing.T) {
	plain, loaded, largest := newMuseum(), newMuseum(), 0
	for tick, in := range escape(t) {
		if tick%*saveEvery == 0 {
			data := marshal(t, loaded)
			loaded, largest = unmarshal(t, data), max(largest, len(data))
		}
		plain.Update(in)
		loaded.Update(in)
		if checksum(plain.World) != checksum(loaded.World) {
			t.Fatalf("the worlds differ after tick %d", tick)
		}
	}
	if difference, err := corostate.Diff(plain, loaded); difference != "" || err != nil || !hasEscaped(loaded) {
		t.Errorf("escaped: %v; the difference is %q, %v", hasEscaped(loaded), difference, err)
	}
	if t.Logf("the largest save has %d bytes", largest); largest > maxSaveBytes {
		t.Errorf("that is more than %d", maxSaveBytes)
	}
}

// These ticks of the escape are in the cutscene, and in the chase at its busiest.
const cutsceneTick, chaseTick = 100, 3360

// The saves in testdata were written on amd64, and .ci/run also plays them on 386 and as wasm. After
// a change to the game that they do not survive, run this test with -update.
func TestKeptSavesPlayToTheEscape(t *testing.T) {
	recording := escape(t)
	for _, save := range []struct {
		path string
		tick int
		fits func(*Game) bool
	}{
		{"testdata/cutscene.save", cutsceneTick, func(g *Game) bool { return g.Stage.Letterbox > 0 }},
		{"testdata/chase.save", chaseTick, func(g *Game) bool {
			return slices.ContainsFunc(g.World.Guards, func(g *Guard) bool { return g.Mood == Chasing })
		}},
	} {
		if *update {
			if runtime.GOARCH != "amd64" {
				t.Fatal("write the saves on amd64")
			}
			must(t, os.WriteFile(save.path, marshal(t, playedTo(recording[:save.tick])), 0o666))
		}
		data, err := os.ReadFile(save.path)
		must(t, err)
		g := unmarshal(t, data)
		if !save.fits(g) {
			t.Errorf("%s is not what its name says", save.path)
		}
		for _, in := range recording[save.tick:] {
			g.Update(in)
		}
		if !hasEscaped(g) || checksum(g.World) != checksum(playedTo(recording).World) {
			t.Errorf("%s does not end as the replay does: %+v", save.path, g.Stage.Report)
		}
	}
}

// BenchmarkFile saves and loads the chase. A player saves seldom, so each begins with no pooled memory.
func BenchmarkFile(b *testing.B) {
	g := playedTo(escape(b)[:chaseTick])
	data := marshal(b, g)
	cold := func(work func()) time.Duration {
		runtime.GC()
		runtime.GC()
		began := time.Now()
		work()
		return time.Since(began)
	}
	var saving, loading time.Duration
	for b.Loop() {
		saving += cold(func() { marshal(b, g) })
		loading += cold(func() { unmarshal(b, data) })
	}
	b.ReportMetric(float64(saving)/float64(b.N), "ns/marshal")
	b.ReportMetric(float64(loading)/float64(b.N), "ns/unmarshal")
	b.ReportMetric(float64(len(data)), "bytes/file")
}
