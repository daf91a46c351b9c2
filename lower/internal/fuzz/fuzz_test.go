package fuzz

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/corogen/corogen/lower/internal/optional"
	"github.com/corogen/corogen/lower/internal/scratch"
)

var (
	programs  = flag.Int("programs", 80, "how many random programs to run")
	firstSeed = flag.Int("seed", 1, "the seed of the first program; the others count up from it")
	withState = flag.Bool("state", true, "opt in the programs that can be saved, and roll them back")
	reduceFor = flag.Duration("reduce", time.Minute, "how long to spend on making a failing program smaller")
)

const batchSize = 200

func TestLoweredAgreesWithFibers(t *testing.T) {
	module := scratch.New(t)
	var optimised optimisationCounts
	t.Cleanup(func() { optimised.check(t) })
	var plain, withTwins []int
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		if usesTwins(seed) {
			withTwins = append(withTwins, seed)
		} else {
			plain = append(plain, seed)
		}
	}
	for name, seeds := range map[string][]int{"plain": plain, "twins": withTwins} {
		for batch := range slices.Chunk(seeds, batchSize) {
			t.Run(fmt.Sprint(name, "-", batch[0], "-", batch[len(batch)-1]), func(t *testing.T) {
				t.Parallel()
				checkSeeds(t, module, batch, &optimised)
			})
		}
	}
}

// checkSeeds compiles each program once: in a package that has opted in if it can be, and else in a plain one.
func checkSeeds(t *testing.T, module *scratch.Module, seeds []int, optimised *optimisationCounts) {
	var batch []Program
	for _, seed := range seeds {
		batch = append(batch, Generate(seed))
	}
	twins := usesTwins(seeds[0])
	if !twins && *withState {
		runner := NewStateRunner(t, module.Fresh(t))
		batch = checkBatch(t, runner, batch)
		t.Logf("%d wrong futures were undone; Save was refused %d times", runner.Rollbacks, runner.Unsaved)
		if saveable := len(seeds) - len(batch); !t.Failed() && len(seeds) >= 40 && (saveable < len(seeds)/4 || runner.Rollbacks < 2*saveable) {
			t.Error("too little was rolled back")
		}
	}
	if len(batch) > 0 {
		runner := NewRunner(t, module.Fresh(t), twins)
		checkBatch(t, runner, batch)
		optimised.add(t, runner, len(batch))
	}
}

// optimisationCounts are the uses of each optimisation, in the packages that have not opted in.
type optimisationCounts struct {
	mu       sync.Mutex
	programs int
	uses     map[optional.Optimisation]int
}

// add counts those in the output for a batch of programs.
func (c *optimisationCounts) add(t *testing.T, runner *Runner, programs int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.programs += programs; c.uses == nil {
		c.uses = map[optional.Optimisation]int{}
	}
	var output string
	for name, text := range scratch.ReadTree(t, runner.module.Dir) {
		if programFile.MatchString(name) && strings.HasSuffix(name, "_coro.go") {
			output += text
		}
	}
	for o, mark := range map[optional.Optimisation]string{
		optional.Inlining: "is inlined here", optional.Spans: ".SpanOf[", optional.Cursors: ".ElementsOf[", optional.Fields: "= struct",
		optional.Sweeps: "abi.Sweep(", optional.Spawns: ".SpawnFrame(",
	} {
		c.uses[o] += strings.Count(output, mark)
	}
}

// check fails a run that was long enough to give each optimisation a chance to be wrong, and did not.
func (c *optimisationCounts) check(t *testing.T) {
	for _, o := range slices.Sorted(maps.Keys(c.uses)) {
		t.Logf("%s: %d", o, c.uses[o])
		if c.uses[o] == 0 && c.programs >= batchSize && !t.Failed() {
			t.Errorf("no program has %s", o)
		}
	}
}

// checkBatch returns the programs that runner has left out.
func checkBatch(t *testing.T, runner *Runner, batch []Program) []Program {
	failures := runner.Check(batch)
	left := runner.Unsaveable
	if ran := len(batch) - len(left); len(failures) == 0 {
		t.Logf("%d programs agree on %d events; %d of them use a fiber", ran, runner.Events, runner.OnFibers)
		// Agreement means little if the programs do nothing, or are not lowered. One alone may be so by chance.
		if ran >= 20 && (runner.Events < 20*ran || runner.OnFibers > ran/2) {
			t.Error("too little was compared")
		}
		return left
	}
	smallest := failures[0]
	for _, failure := range failures {
		t.Errorf("seed %d: %s: %.2000s", failure.Seed, failure.Stage, failure.Detail)
		if len(failure.Source) < len(smallest.Source) {
			smallest = failure
		}
	}
	smallest = runner.Reduce(smallest, *reduceFor)
	t.Logf("repeat with -seed %d -programs 1; reduced, %s:\n%s\n%s", smallest.Seed, smallest.Stage, smallest.Detail, smallest.Source)
	return left
}

// The programs stand in for a wrong compiler, by asking how they are being run.
func TestDifferencesAreFoundInEitherBuild(t *testing.T) {
	var batch []Program
	for seed, event := range []string{"see(1, 1)", "see(1, onFibers && Condition0or1)", "see(1, onFibers && Condition1or0)"} {
		source := fileHeader + "//coro:task\nfunc P_main(co *coro.Co) { " + event + " }\n" + registration(1, 2)
		batch = append(batch, Program{Seed: seed, Source: source})
	}
	var got []string
	for _, failure := range NewRunner(t, scratch.New(t), true).Check(batch) {
		got = append(got, fmt.Sprint(failure.Seed, ": ", failure.Stage))
	}
	if want := []string{"1: " + string(Comparing), "2: " + string(Comparing)}; !slices.Equal(got, want) {
		t.Errorf("got failures %q, want %q", got, want)
	}
}

func TestSeedFixesProgram(t *testing.T) {
	if first, again, other := Generate(7), Generate(7), Generate(8); first != again || first.Source == other.Source {
		t.Errorf("seeds 7, 7 and 8 gave:\n%s\n%s\n%s", first.Source, again.Source, other.Source)
	}
}

// A run proves little if a change to the weights starves a construct.
func TestABatchHasEveryConstruct(t *testing.T) {
	var all strings.Builder
	for seed := 1; seed <= batchSize; seed++ {
		all.WriteString(Generate(seed).Source)
	}
	constructs := []string{
		"goto ", "fallthrough", "continue L", "break L", ".(type)", "select {", "= range &", "range clip(", "range filled(",
		"range pairs(", "range snapshot(", "Gen(", ".Yield(", "defer func", "recover()", "panic(", "coro.Race(", "coro.All(",
		"coro.FuncOf(", ".Into(", ".Until(", ".UntilTimeout(", ".Spawn(", "var step", "[T ~int]", "type local", "const ", "keep(", "plain",
		"range slices.Backward(", "range maps.All(", "range P_seq", ".P_seq", "range opaque(", "return func(yield", ")(yield)", "(yield, ", "!yield(", "&& yield(",
	}
	for _, o := range optional.All {
		constructs = append(constructs, optional.Choice{o}.Comment())
	}
	for _, twin := range twins {
		constructs = append(constructs, " "+twin.name, "lib."+twin.name)
	}
	if onGo127 {
		constructs = append(constructs, ".With(", ".With[int](", ".Hold(", ".GrowTask(", ".BothGen(", "defer pair.With", "army{", "{twice", "<- twice")
	}
	for _, construct := range constructs {
		if !strings.Contains(all.String(), construct) {
			t.Errorf("no program has %q", construct)
		}
	}
}
