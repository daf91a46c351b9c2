package main

import (
	"slices"
	"time"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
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
	bigPatrol = measure.Trial{Kind: scene.Patrol, N: 100_000, Warm: guardWarming, Ops: 100_000}
	bullets   = measure.Trial{Kind: scene.Bullets, N: 50_000, Warm: 100, Age: tenMinutes, Ops: 50_000}
)

// ticking is the trial of n coroutines that each do one op in a tick.
func ticking(kind scene.Kind, n, warm int) []measure.Trial {
	return []measure.Trial{{Kind: kind, N: n, Warm: warm, Ops: n}}
}

var workloads = []workload{
	{"bytes", nil, bytesRows},
	{"patrol-400", ticking(scene.Patrol, 400, guardWarming), row("Patrol, 400 guards", "ns/guard", besideSwitch)},
	{"patrol-100k", []measure.Trial{bigPatrol}, row("Patrol, 100,000 guards", "ns/guard", besideSwitch)},
	{"watch-400", ticking(scene.Watch, 400, guardWarming), row("Race and Until, 400 guards", "ns/guard", besideSwitch)},
	{"watch-100k", ticking(scene.Watch, 100_000, guardWarming), row("Race and Until, 100,000 guards", "ns/guard", besideSwitch)},
	{"bullets", []measure.Trial{bullets}, row("Bullets, 50,000 live", "ns/bullet", besideSwitch, allocations, spikes)},
	{"generator", []measure.Trial{{Kind: scene.Generator, Warm: 1000, Ops: 1}}, row("Pull from a generator", "ns/value", besidePull)},
	{"resume-10k", ticking(scene.Resume, 10_000, 3), row("Resume among 10,000", "ns/resume", besidePull, besideCPP, allocations)},
	{"call-at-once", []measure.Trial{{Kind: scene.CallAtOnce, N: 100, Warm: 3, Ops: 100 * scene.CallsPerTick}}, row("Call that ends at once", "ns/call", besideCPP)},
	{"call-suspending", ticking(scene.CallSuspending, 1000, 3), row("Call that suspends once", "ns/call", besideCPP)},
	{"range", slices.Concat(ticking(scene.RangeSlice, 1000, 20), ticking(scene.RangeValues, 1000, 20), ticking(scene.RangeIterator, 1000, 20)),
		series("ns/step", "÷ over a slice", "Range over a slice", "Range over slices.Values", "Range over an own iterator")},
	{"start", ticking(scene.Start, 1000, 10), row("Start to end", "ns/coroutine", besidePull, allocations)},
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

func spikes(r *report.Row, _ measure.Timing) {
	r.Add("longest tick ÷ median", measure.Spike(bullets, tenMinutes/10))
}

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

func bytesRows(b measure.Bench, _ []measure.Timing) ([]report.Row, error) {
	figures, err := b.Bytes(bigPatrol)
	r := report.Row{Name: "Memory of a patrol", Unit: "bytes/guard", Figures: figures}
	return []report.Row{r}, err
}
