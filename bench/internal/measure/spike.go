package measure

import (
	"slices"
	"sync"
	"time"

	"github.com/corogen/corogen/bench/internal/scene"
	"github.com/corogen/corogen/bench/internal/stopwatch"
)

// ageAndFindSpike has s, which is corogen's scene, take the rest of t's ageing. It returns
// the longest of the next t.Spikes steps over their median.
//
// A workload does the same in every run, so each step counts with its best time in s
// and two twins. That keeps the scheduler's own spikes and drops the system's.
func ageAndFindSpike(t Trial, s scene.Scene, rest int) float64 {
	runs := []scene.Scene{s, t.Kind.New(scene.Corogen, t.N), t.Kind.New(scene.Corogen, t.N)}
	var ageing sync.WaitGroup
	for _, twin := range runs[1:] {
		defer twin.Close()
		ageing.Go(func() { twin.Run(t.Warm + t.Age) })
	}
	s.Run(rest)
	ageing.Wait()

	best := slices.Repeat([]time.Duration{time.Hour}, t.Spikes)
	for _, run := range runs {
		for i := range best {
			best[i] = min(best[i], stopwatch.Time(func() { run.Run(1) }))
		}
	}
	slices.Sort(best)
	return float64(best[t.Spikes-1]) / float64(best[t.Spikes/2])
}
