package main

import (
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
	rows := []report.Row{millisecondRow("The heist's Marshal", best[0]), millisecondRow("The heist's Unmarshal", best[1])}
	rows[0].Add("bytes in the file", best[2])
	return rows, nil
}

// A cost is the time and memory that one call of some work takes.
type cost struct{ nanos, bytes float64 }

// costOf measures the memory with none of it pooled, and then the time of several calls in a row.
// Sizes do not take turns, since a small state would have to clear the pooled tables of a large one.
func costOf(b measure.Bench, work func(), calls int) cost {
	work() // which learns the types
	runtime.GC()
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	c := cost{math.Inf(1), float64(after.TotalAlloc - before.TotalAlloc)}
	for range b.Rounds/3 + 1 {
		took := stopwatch.Time(func() {
			for range calls {
				work()
			}
		})
		c.nanos = min(c.nanos, float64(took)/float64(calls))
	}
	return c
}

func millisecondRow(name string, nanos float64) report.Row {
	return report.Row{Name: name, Unit: "ms/call", Figures: measure.Figures{scene.Corogen: nanos / 1e6}}
}

// fileGrowthRows compares the files of a patrol and of one with ten times the guards. A sample of the
// first has ten calls, so that both meet as much of the collector, and of whatever else the machine does.
func fileGrowthRows(b measure.Bench, _ []measure.Timing) (rows []report.Row, _ error) {
	add := func(name string, onSmall, onLarge func()) {
		small, large := costOf(b, onSmall, 10), costOf(b, onLarge, 1)
		r := millisecondRow(name+", 10,000 guards", large.nanos)
		r.Add("time ÷ 1,000 guards", large.nanos/small.nanos)
		r.Add("memory ÷ 1,000 guards", large.bytes/small.bytes)
		rows = append(rows, millisecondRow(name+", 1,000 guards", small.nanos), r)
	}
	saveSmall, loadSmall := rewind.Files(1000, guardWarming)
	saveLarge, loadLarge := rewind.Files(10_000, guardWarming)
	add("Marshal", saveSmall, saveLarge)
	add("Unmarshal", loadSmall, loadLarge)
	return rows, nil
}
