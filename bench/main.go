// Bench measures corogen beside a hand-written switch, iter.Pull, goroutines and
// C++20 coroutines, and prints the figures and the ratios between them.
// It fails only if it cannot measure, or if two peers compute different results.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/corogen/corogen/bench/internal/cpp"
	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
	"github.com/corogen/corogen/bench/internal/scene"
)

var (
	only    = flag.String("run", "", "measure only the workloads that match this `regexp`")
	peers   = flag.String("peers", "", "measure beside corogen only the peers that match this `regexp`")
	rounds  = flag.Int("rounds", 30, "how many samples to take the best of")
	sample  = flag.Duration("sample", 20*time.Millisecond, "about how long a sample takes")
	asJSON  = flag.Bool("json", false, "print JSON instead of tables")
	chart   = flag.String("chart", "", "draw the figures in this SVG `file`")
	built   = flag.String("cpp", "", "use this `program` as the C++ peer, or none if it is "+noCPP)
	profile = flag.String("cpuprofile", "", "write the CPU profile of one workload to this `file`")
)

const noCPP = "-"

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	if *rounds < 1 || *sample <= 0 {
		return errors.New("-rounds and -sample must be positive")
	}
	chosen, err := choose()
	if err != nil {
		return err
	}
	if *profile != "" && len(chosen) > 1 {
		return errors.New("-cpuprofile needs a -run that matches one workload")
	}
	dir, err := os.MkdirTemp("", "corogen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b, err := newBench(dir)
	if err != nil {
		return err
	}
	if *profile != "" {
		f, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer f.Close()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	measureOne := apart
	if len(chosen) == 1 {
		measureOne = here
	}
	var rows []report.Row
	for _, w := range chosen {
		more, err := measureOne(b, w)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		rows = append(rows, more...)
	}
	return write(rows)
}

func here(b measure.Bench, w workload) ([]report.Row, error) {
	fmt.Fprintf(os.Stderr, "measuring %s on %s/%s\n", w.name, runtime.GOOS, runtime.GOARCH)
	timings, err := b.Time(w.trials...)
	if err != nil {
		return nil, err
	}
	return w.rows(b, timings)
}

func choose() ([]workload, error) {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	var chosen []workload
	var names []string
	for _, w := range workloads {
		if names = append(names, w.name); pattern.MatchString(w.name) {
			chosen = append(chosen, w)
		}
	}
	if chosen == nil {
		return nil, fmt.Errorf("-run matches none of %v", names)
	}
	return chosen, nil
}

// newBench builds the C++ peer in dir, if it is wanted and can be had.
func newBench(dir string) (b measure.Bench, err error) {
	pattern, err := regexp.Compile(*peers)
	if err != nil {
		return b, err
	}
	b = measure.Bench{CPP: cpp.Program(*built), Rounds: *rounds, Sample: *sample}
	if b.CPP == "" && pattern.MatchString(string(scene.CPP)) {
		if b.CPP, err = cpp.Build(dir); errors.Is(err, exec.ErrNotFound) {
			fmt.Fprintln(os.Stderr, "skipping C++: g++ is not installed")
			b.CPP, err = noCPP, nil
		}
	}
	for _, p := range scene.Peers {
		if p == scene.Corogen || pattern.MatchString(string(p)) && (p != scene.CPP || b.CPP != noCPP) {
			b.Peers = append(b.Peers, p)
		}
	}
	return b, err
}

func write(rows []report.Row) error {
	if *asJSON {
		if err := json.NewEncoder(os.Stdout).Encode(rows); err != nil {
			return err
		}
	} else {
		report.Write(os.Stdout, rows)
	}
	if *chart != "" {
		return os.WriteFile(*chart, report.Chart(rows), 0o666)
	}
	return nil
}
