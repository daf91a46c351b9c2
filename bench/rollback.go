package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
	"github.com/corogen/corogen/bench/internal/scene"
)

// rollback is the trial of 10,000 guards with checkpoints.
func rollback(kind scene.Kind) []measure.Trial { return ticking(kind, 10_000, guardWarming/2) }

func stepAllocations(r *report.Row, t measure.Timing) { r.Add("allocations", t.Allocs) }

var heistFigure = regexp.MustCompile(`([\d.]+) ns/(save|tick)`)

// heistRows runs the heist's own benchmark, since the heist is a module of its own.
func heistRows(b measure.Bench, _ []measure.Timing) ([]report.Row, error) {
	cmd := exec.Command("go", "-C", "../examples/heist", "test", "./script", "-run=^$", "-bench=^BenchmarkSave$", "-benchtime=1x", fmt.Sprint("-count=", b.Rounds))
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	best := map[string]float64{}
	for _, match := range heistFigure.FindAllStringSubmatch(string(out), -1) {
		nanos, _ := strconv.ParseFloat(match[1], 64) // the pattern lets through only numbers
		if what := match[2]; best[what] == 0 || nanos < best[what] {
			best[what] = nanos
		}
	}
	if err != nil || len(best) != 2 {
		return nil, fmt.Errorf("the heist's benchmark gave no figures (%v):\n%s", err, out)
	}
	r := report.Row{Name: "The heist's Save", Unit: "ns/save", Figures: measure.Figures{scene.Corogen: best["save"]}}
	r.Add("Save ÷ Tick", best["save"]/best["tick"])
	return []report.Row{r}, nil
}
