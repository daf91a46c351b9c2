package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
	"github.com/corogen/corogen/bench/internal/scene"
)

// rollback is the trial of 10,000 guards with checkpoints.
func rollback(kind scene.Kind) []measure.Trial { return ticking(kind, 10_000, guardWarming/2) }

func stepAllocations(r *report.Row, t measure.Timing) { r.Add("allocations", t.Allocs) }

func heistRows(b measure.Bench, _ []measure.Timing) ([]report.Row, error) {
	b.Rounds = max(b.Rounds/10, 1) // each plays the game ten times
	best, err := benchmarkHeist(b, "BenchmarkSave", "ns/save", "ns/tick")
	if err != nil {
		return nil, err
	}
	r := report.Row{Name: "The heist's Save", Unit: "ns/save", Figures: measure.Figures{scene.Corogen: best[0]}}
	r.Add("Save ÷ Tick", best[0]/best[1])
	return []report.Row{r}, nil
}

// benchmarkHeist runs one of the heist's own benchmarks, since the heist is a module of its own.
// It returns the least figure in each of the units.
func benchmarkHeist(b measure.Bench, name string, units ...string) (best []float64, _ error) {
	cmd := exec.Command("go", "-C", "../examples/heist", "test", "./script", "-run=^$", "-bench=^"+name+"$", "-benchtime=1x", fmt.Sprint("-count=", b.Rounds))
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	for _, unit := range units {
		var figures []float64
		for _, match := range regexp.MustCompile(`([\d.]+) `+unit).FindAllSubmatch(out, -1) {
			figure, _ := strconv.ParseFloat(string(match[1]), 64) // the pattern lets through only numbers
			figures = append(figures, figure)
		}
		if err != nil || figures == nil {
			return nil, fmt.Errorf("the heist's benchmark gave no %s (%v):\n%s", unit, err, out)
		}
		best = append(best, slices.Min(figures))
	}
	return best, nil
}
