package script

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/escape.want")

// checksum covers all that moves in a world. It rounds, as processors differ in
// the last bit of a multiply and add.
func checksum(w *World) uint32 {
	t := w.Thief
	values := []float64{w.Clock.Seconds(), w.Alarm, w.Vault.Open, w.Vault.Cut, t.Pos.X, t.Pos.Y, t.Facing, t.Focus, float64(t.Coins), float64(len(w.Effects))}
	for _, g := range w.Guards {
		values = append(values, g.Pos.X, g.Pos.Y, g.Facing, g.Suspicion, float64(g.Mood))
	}
	for _, b := range w.Bullets {
		values = append(values, b.Pos.X, b.Pos.Y)
	}
	for _, l := range w.Lasers {
		values = append(values, l.Power)
	}
	var text []byte
	for _, v := range values {
		text = fmt.Appendln(text, int64(math.Round(v*1009))) // a prime, so that round numbers are not on an edge
	}
	return crc32.ChecksumIEEE(text)
}

// escape returns the input of a game that is won.
func escape(t testing.TB) Recording {
	f, err := os.Open("testdata/escape.input")
	must(t, err)
	defer f.Close()
	recording, err := ReadRecording(f)
	must(t, err)
	return recording
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// replay plays the escape, with a call of before ahead of each tick, and returns a log of it.
func replay(t *testing.T, g *Game, before func(tick int)) string {
	recording := escape(t)
	var log strings.Builder
	var sum uint32
	for tick, in := range recording {
		before(tick)
		g.Update(in)
		w := g.World
		sum = sum*31 + checksum(w)
		if tick%120 == 0 || tick == len(recording)-1 {
			fmt.Fprintf(&log, "tick %4d  sum %08x  coroutines %3d  bullets %3d  lives %d  gold %2d  %q\n",
				tick, sum, g.scheduler.Len(), len(w.Bullets), w.Thief.Lives, w.Thief.Gold, g.Stage.Objective)
		}
	}
	if r := g.Stage.Report; r == nil || !r.Escaped {
		t.Fatalf("the thief did not escape: %+v\n%s", r, &log)
	}
	return log.String()
}

func checkLog(t *testing.T, got string) {
	want, err := os.ReadFile("testdata/escape.want")
	must(t, err)
	if got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// TestReplay has one want for the lowered build and for -tags corofibers. After
// a change to the rules, win a game with -record testdata/escape.input, and run
// this test with -update.
func TestReplay(t *testing.T) {
	log := replay(t, newTestGame(t, Options{InlinePaths: true}), func(int) {})
	if *update {
		must(t, os.WriteFile("testdata/escape.want", []byte(log), 0o666))
	}
	checkLog(t, log)
}

func TestRecordingAsText(t *testing.T) {
	const text = "2 0 0 up sprint\n1 0.1 -3.25 throw\n1 0 0\n"
	want := Recording{{Held: Up | Sprint}, {Held: Up | Sprint}, {Throw, Vec{0.1, -3.25}}, {}}
	got, err := ReadRecording(strings.NewReader(text + "\r\n"))
	if err != nil || !slices.Equal(got, want) || want.String() != text {
		t.Errorf("read %q, %v; wrote %q; want %q", got, err, want, text)
	}
	for _, bad := range []string{"up", "1 0", "-1 0 0", "1 NaN 0", "1 0 0 jump", "4000000000 0 0"} {
		if _, err := ReadRecording(strings.NewReader("1 0 0\n" + bad)); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%q gave %v, want an error in line 2", bad, err)
		}
	}
}
