package main

import (
	"fmt"
	"math"
	"runtime"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
	"github.com/corogen/corogen/bench/internal/rewind"
	"github.com/corogen/corogen/bench/internal/scene"
	"github.com/corogen/corogen/bench/internal/stopwatch"
)

func heistFileRows(b measure.Bench, _ []measure.Timing) ([]report.Row, error) {
	best, err := benchmarkHeist(b, "BenchmarkFile", "ns/marshal", "ns/unmarshal", "bytes/file")
	if err != nil {
		return nil, err
	}
	rows := []report.Row{
		{Name: "The heist's Marshal", Unit: "ms/save", Figures: measure.Figures{scene.Corogen: best[0] / 1e6}},
		{Name: "The heist's Unmarshal", Unit: "ms/load", Figures: measure.Figures{scene.Corogen: best[1] / 1e6}},
	}
	rows[0].Add("bytes in the file", best[2])
	return rows, nil
}

// A cost is the least time and memory that some work has taken.
type cost struct {
	work         func()
	nanos, bytes float64
}

// sample does the work with no pooled memory, as a game does that saves seldom.
func (c *cost) sample() {
	runtime.GC()
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	c.nanos = min(c.nanos, float64(stopwatch.Time(c.work)))
	runtime.ReadMemStats(&after)
	c.bytes = min(c.bytes, float64(after.TotalAlloc-before.TotalAlloc))
}

// fileGrowthRows compares the files of a patrol and of one with ten times the guards.
func fileGrowthRows(b measure.Bench, _ []measure.Timing) (rows []report.Row, _ error) {
	sizes := []struct {
		name   string
		guards int
	}{{"1,000", 1000}, {"10,000", 10_000}}
	var costs [2][]*cost // of Marshal and Unmarshal, by size
	for _, size := range sizes {
		save, load := rewind.Files(size.guards, guardWarming)
		for i, work := range []func(){save, load} {
			costs[i] = append(costs[i], &cost{work, math.Inf(1), math.Inf(1)})
		}
	}
	for range b.Rounds/4 + 1 {
		for _, bySize := range costs {
			for _, c := range bySize {
				c.sample()
			}
		}
	}
	for i, verb := range []string{"Marshal", "Unmarshal"} {
		for j, c := range costs[i] {
			r := report.Row{Name: fmt.Sprintf("%s, %s guards", verb, sizes[j].name), Unit: "ms/call", Figures: measure.Figures{scene.Corogen: c.nanos / 1e6}}
			if j > 0 {
				r.Add("time ÷ a tenth's", c.nanos/costs[i][j-1].nanos)
				r.Add("memory ÷ a tenth's", c.bytes/costs[i][j-1].bytes)
			}
			rows = append(rows, r)
		}
	}
	return rows, nil
}
