package coroprof

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/corogen/corogen/runtime/internal/trace"
)

// A tally counts chains, and sums an amount for each. The zero value is empty.
type tally struct {
	rows  []*row // in the order in which they came
	byKey map[string]*row
	key   []byte // a buffer
}

type row struct {
	calls         []trace.Call // outermost first
	count, amount int64
}

func (t *tally) add(calls []trace.Call, amount int64) {
	t.key = t.key[:0]
	for _, call := range calls {
		t.key = append(append(t.key, call.Task...), 0)
		t.key = append(append(t.key, call.File...), 0)
		t.key = binary.AppendVarint(t.key, int64(call.Line))
	}
	r := t.byKey[string(t.key)]
	if r == nil {
		if t.byKey == nil {
			t.byKey = map[string]*row{}
		}
		r = &row{calls: slices.Clone(calls)}
		t.rows, t.byKey[string(t.key)] = append(t.rows, r), r
	}
	r.count++
	r.amount += amount
}

// unnamed stands for the chain of a coroutine that has none yet, such as a fiber before its first step.
var unnamed = []trace.Call{{Task: "(not started)"}}

func (t *tally) profile(at time.Time, counted, summed, unit string) *profile.Profile {
	// The mapping tells pprof that there is no binary in which to look names up.
	scripts := &profile.Mapping{ID: 1, File: "scripts", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	p := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: counted, Unit: "count"}, {Type: summed, Unit: unit}},
		DefaultSampleType: summed,
		PeriodType:        &profile.ValueType{Type: summed, Unit: unit},
		Period:            1,
		TimeNanos:         at.UnixNano(),
		Mapping:           []*profile.Mapping{scripts},
	}
	functions, locations := map[trace.Call]*profile.Function{}, map[trace.Call]*profile.Location{}
	locate := func(call trace.Call) *profile.Location {
		task, line := trace.Call{Task: call.Task, File: call.File}, trace.Call{Task: call.Task, File: call.File, Line: call.Line}
		if functions[task] == nil {
			functions[task] = &profile.Function{ID: uint64(len(functions) + 1), Name: call.Task, Filename: call.File}
			p.Function = append(p.Function, functions[task])
		}
		if locations[line] == nil {
			locations[line] = &profile.Location{ID: uint64(len(locations) + 1), Mapping: scripts, Line: []profile.Line{{Function: functions[task], Line: int64(call.Line)}}}
			p.Location = append(p.Location, locations[line])
		}
		return locations[line]
	}
	for _, r := range t.rows {
		sample, calls := &profile.Sample{Value: []int64{r.count, r.amount}}, r.calls
		if len(calls) == 0 {
			calls = unnamed
		}
		for _, call := range slices.Backward(calls) {
			sample.Location = append(sample.Location, locate(call))
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}
