package main

import (
	"slices"
	"time"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
	"github.com/corogen/corogen/bench/internal/rewind"
	"github.com/corogen/corogen/bench/internal/scene"
)

// A workload is trials that are timed together, and the rows that they give.
type workload struct {
	name   string
	trials []measure.Trial
	rows   rowsFunc
}

const (
	guardWarming = int(10 * time.Second / scene.Frame) // by when guards are out of step
	tenMinutes   = int(10 * time.Minute / scene.Frame)
)

var (
	bigPatrol = crowd(scene.Patrol, 100_000)
	bullets   = measure.Trial{Kind: scene.Bullets, N: 50_000, Warm: 100, Age: tenMinutes, Spikes: tenMinutes / 10, Ops: 50_000}
)

// crowd is the trial of n guards.
func crowd(kind scene.Kind, n int, without ...scene.Peer) measure.Trial {
	return measure.Trial{Kind: kind, N: n, Warm: guardWarming, Ops: n, Without: without}
}

// ticking is the trial of n coroutines that each do one op in a tick.
func ticking(kind scene.Kind, n, warm int) []measure.Trial {
	return []measure.Trial{{Kind: kind, N: n, Warm: warm, Ops: n}}
}

var workloads = []workload{
	{"bytes", nil, bytesRows},
	{"patrol-400", ticking(scene.Patrol, 400, guardWarming), row("Patrol, 400 guards", "ns/guard", besideSwitch)},
	{"patrol-100k", []measure.Trial{bigPatrol}, row("Patrol, 100,000 guards", "ns/guard", besideSwitch)},
	{"heavy-100k", []measure.Trial{crowd(scene.HeavyPatrol, 100_000, scene.Goroutines)}, row("Patrol, 100,000 of 48 bytes", "ns/guard", besideSwitch)},
	{"grouped-400", ticking(scene.GroupedPatrol, 400, guardWarming), row("A group each, 400 guards", "ns/guard", besideSwitch)},
	{"grouped-100k", []measure.Trial{crowd(scene.GroupedPatrol, 100_000, scene.Pull, scene.Goroutines)}, row("A group each, 100,000 guards", "ns/guard", besideSwitch)},
	{"watch-400", []measure.Trial{crowd(scene.Watch, 400), crowd(scene.Unless, 400)}, watchRows("400 guards")},
	{"watch-100k", []measure.Trial{crowd(scene.Watch, 100_000), crowd(scene.Unless, 100_000, scene.Goroutines)}, watchRows("100,000 guards")},
	{"bullets-5k", []measure.Trial{{Kind: scene.Bullets, N: 5000, Warm: 100, Age: tenMinutes, Ops: 5000}}, row("Bullets, 5,000 live", "ns/bullet", besideSwitch)},
	{"bullets-50k", []measure.Trial{bullets}, row("Bullets, 50,000 live", "ns/bullet", besideSwitch, allocations, spikes)},
	{"generator", []measure.Trial{{Kind: scene.Generator, Warm: 1000, Ops: 1}}, row("Pull from a generator", "ns/value", besidePull)},
	{"resume-10k", ticking(scene.Resume, 10_000, 3), row("Resume among 10,000", "ns/resume", besidePull, besideCPP, allocations)},
	{"call-at-once", []measure.Trial{{Kind: scene.CallAtOnce, N: 100, Warm: 3, Ops: 100 * scene.CallsPerTick}}, row("Call that ends at once", "ns/call", besideCPP)},
	{"call-suspending", ticking(scene.CallSuspending, 1000, 3), row("Call that suspends once", "ns/call", besideCPP)},
	{"call-interface", ticking(scene.CallInterface, 1000, 3), row("The same through an interface", "ns/call", besideCPP)},
	{"call-value", ticking(scene.CallValue, 1000, 3), row("The same through a function value", "ns/call", besideCPP)},
	{"range", slices.Concat(ticking(scene.RangeSlice, 1000, 20), ticking(scene.RangeValues, 1000, 20), ticking(scene.RangeIterator, 1000, 20)),
		series("ns/step", "÷ over a slice", "Range over a slice", "Range over slices.Values", "Range over an own iterator")},
	{"start", ticking(scene.Start, 1000, 10), row("Start to end", "ns/coroutine", besidePull, allocations)},
	{"spawn", ticking(scene.Spawn, 1000, 10), row("Spawn to end, in a task", "ns/coroutine", besidePull, allocations)},
	{"replace", ticking(scene.Replace, 1000, 10), row("Replace, and one step", "ns/call")},
	{"set-speed", ticking(scene.SetSpeed, 1000, 10), row("SetSpeed of a sleeper", "ns/call")},
	{"sleep", []measure.Trial{
		{Kind: scene.Sleep, N: 10_000, Warm: 50, Ops: 10_000 / scene.DozeTicks},
		{Kind: scene.GroupedSleep, N: 10_000, Warm: 50, Ops: 10_000 / scene.DozeTicks},
	}, pair("Sleep and wake", "The same, a group each", "ns/sleep", "÷ without groups")},
	{"depth", []measure.Trial{
		{Kind: scene.Depth, N: 0, Warm: 3, Ops: scene.DepthCount},
		{Kind: scene.Depth, N: 1000, Warm: 3, Ops: scene.DepthCount},
	}, pair("Resume at depth 0", "Resume at depth 1,000", "ns/resume", "÷ depth 0")},
	{"asleep", []measure.Trial{
		{Kind: scene.Asleep, N: 1000, Warm: 3, Ops: 1},
		{Kind: scene.Asleep, N: 1_000_000, Warm: 3, Ops: 1},
	}, pair("Tick, 1,000 asleep", "Tick, 1,000,000 asleep", "ns/tick", "÷ 1,000 asleep")},
	{"eased-world", []measure.Trial{
		{Kind: scene.World, N: 10_000, Warm: guardWarming, Ops: 10_000},
		{Kind: scene.EasedWorld, N: 10_000, Warm: guardWarming, Ops: 10_000},
	}, pair("World of 10,000 groups", "The same, speed eased", "ns/guard", "÷ at speed 1")},
	{"paused-world", []measure.Trial{
		{Kind: scene.PausedWorld, N: 10, Warm: 3, Ops: 1},
		{Kind: scene.PausedWorld, N: 10_000, Warm: 3, Ops: 1},
	}, pair("Pause, Resume: 10 groups", "Pause, Resume: 10,000 groups", "ns/pair", "÷ 10 groups")},
	{"rollback", rollback(rewind.Patrol), row("Restore, 8 Ticks, 8 Saves", "ns/guard", besideSwitch, stepAllocations)},
	{"rollback-churn", rollback(rewind.Churn), row("The same, a start each tick", "ns/guard", besideSwitch, stepAllocations)},
	{"rollback-heist", nil, heistRows},
	{"file-heist", nil, heistFileRows},
	{"file-growth", nil, fileGrowthRows},
	{"resume-1m", ticking(scene.Resume, 1_000_000, 3), row("Resume among 1,000,000", "ns/resume", besidePull, besideCPP)},
	{"wasm", nil, wasmRows},
}

// A detail adds a figure to a row's second table.
type detail func(r *report.Row, t measure.Timing)

func besideSwitch(r *report.Row, _ measure.Timing) {
	r.Add("corogen ÷ switch", r.Ratio(scene.Corogen, scene.Switch))
}

func besideCPP(r *report.Row, _ measure.Timing) {
	r.Add("corogen ÷ g++", r.Ratio(scene.Corogen, scene.CPP))
}

func besidePull(r *report.Row, _ measure.Timing) {
	r.Add("iter.Pull ÷ corogen", r.Ratio(scene.Pull, scene.Corogen))
}

func allocations(r *report.Row, t measure.Timing) { r.Add("allocations a tick", t.Allocs) }

func spikes(r *report.Row, t measure.Timing) { r.Add("longest tick ÷ median", t.Spike) }

type rowsFunc = func(measure.Bench, []measure.Timing) ([]report.Row, error)

func row(name, unit string, details ...detail) rowsFunc {
	return func(_ measure.Bench, t []measure.Timing) ([]report.Row, error) {
		r := report.Row{Name: name, Unit: unit, Figures: t[0].Nanos}
		for _, add := range details {
			add(&r, t[0])
		}
		return []report.Row{r}, nil
	}
}

// pair gives corogen's time in the second trial as a multiple of that in the first.
func pair(first, second, unit, what string) rowsFunc { return series(unit, what, first, second) }

// series is pair for any number of trials, each of which is compared with the first.
func series(unit, what string, names ...string) rowsFunc {
	return func(_ measure.Bench, t []measure.Timing) (rows []report.Row, _ error) {
		for i, name := range names {
			rows = append(rows, report.Row{Name: name, Unit: unit, Figures: t[i].Nanos})
			if i > 0 {
				rows[i].Add(what, t[i].Nanos[scene.Corogen]/t[0].Nanos[scene.Corogen])
			}
		}
		return rows, nil
	}
}

// watchRows sets Unless beside Race and Until, which the release has in its place.
func watchRows(size string) rowsFunc {
	return func(_ measure.Bench, t []measure.Timing) ([]report.Row, error) {
		race := report.Row{Name: "Race and Until, " + size, Unit: "ns/guard", Figures: t[0].Nanos}
		unless := report.Row{Name: "Unless, " + size, Unit: "ns/guard", Figures: t[1].Nanos}
		besideSwitch(&race, t[0])
		besideSwitch(&unless, t[1])
		if released, ok := race.Figures[scene.Release]; ok {
			unless.Add("÷ the release's Race", unless.Figures[scene.Corogen]/released)
		}
		return []report.Row{race, unless}, nil
	}
}

func bytesRows(b measure.Bench, _ []measure.Timing) (rows []report.Row, _ error) {
	for _, of := range []struct {
		name string
		kind scene.Kind
	}{
		{"Memory of a patrol", scene.Patrol},
		{"The same, in a group", scene.GroupedPatrol},
		{"The same, in a Race", scene.Watch},
		{"The same, under Unless", scene.Unless},
	} {
		trial := crowd(of.kind, bigPatrol.N)
		if rows != nil {
			trial.Without = []scene.Peer{scene.Pull, scene.Goroutines}
		}
		figures, err := b.Bytes(trial)
		if err != nil {
			return nil, err
		}
		rows = append(rows, report.Row{Name: of.name, Unit: "bytes/guard", Figures: figures})
	}
	if patrol := rows[0].Figures; patrol[scene.Release] > 0 {
		rows[0].Add("÷ release, guard aside", (patrol[scene.Corogen]-scene.GuardBytes)/(patrol[scene.Release]-scene.GuardBytes))
	}
	return rows, nil
}
