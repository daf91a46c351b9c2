// The driver of the random games. With the argument save it writes their saves to a file. With load
// it tries each of those, and prints what came of them as JSON.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/corogen/corogen/runtime/corostate"
)

const savesFile = "saves.json"

type closure struct {
	Name     string
	Captured int
}

// A save is a file, and what the version that wrote it says of the game.
type save struct {
	Data     []byte
	Tick     int
	Log      []string
	Closures []closure
}

// An outcome is as the test declares it.
type outcome struct {
	Tick                int
	Log                 []string
	Error, LenientError string
	Restarted, SamePast bool
	Difference          string
	Saved, Loaded       []closure
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (g *Game) closures() (all []closure) {
	for _, f := range g.Closures {
		name, captured := f(false)
		all = append(all, closure{name, captured})
	}
	return all
}

// saveEachTick saves a game before its first tick, and after each until its tasks have ended.
func saveEachTick(name string) (saves []save) {
	for g := newGame(name); ; g.step() {
		saves = append(saves, save{must(corostate.Marshal(g)), g.Tick, slices.Clone(g.Log), g.closures()})
		if g.Scheduler.Len() == 0 || g.Tick == maxTicks/2 {
			return saves
		}
	}
}

func loadEach(name string, saves []save) (outcomes []outcome) {
	want, fresh := newGame(name).finish(), newGame(name)
	for _, s := range saves {
		o := outcome{Tick: s.Tick, Log: s.Log, Saved: s.Closures, SamePast: slices.Equal(s.Log, fresh.Log)}
		if g, report, err := corostate.Unmarshal[Game](s.Data); err != nil {
			o.Error = err.Error()
		} else {
			o.Restarted, o.Loaded = len(report.Restarted) > 0, g.closures()
			o.Difference = difference(g.finish(), want)
		}
		if g, _, err := corostate.Unmarshal[Game](s.Data, corostate.Lenient()); err != nil {
			o.LenientError = err.Error()
		} else {
			g.finish()
		}
		outcomes = append(outcomes, o)
		fresh.step()
	}
	return outcomes
}

func difference(got, want []string) string {
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if at == len(got) && at == len(want) {
		return ""
	}
	return fmt.Sprintf("after %q it logs %q, and not %q", got[max(at-4, 0):at], got[at:min(at+4, len(got))], want[at:min(at+4, len(want))])
}

func main() {
	current := ""
	defer func() { fmt.Fprintln(os.Stderr, "the last game was", current) }()
	saves, outcomes := map[string][]save{}, map[string][]outcome{}
	if os.Args[1] == "save" {
		for current = range games {
			saves[current] = saveEachTick(current)
		}
		must(0, os.WriteFile(savesFile, must(json.Marshal(saves)), 0o666))
		return
	}
	must(0, json.Unmarshal(must(os.ReadFile(savesFile)), &saves))
	for current = range games {
		outcomes[current] = loadEach(current, saves[current])
	}
	must(0, json.NewEncoder(os.Stdout).Encode(outcomes))
}
