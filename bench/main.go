// Bench measures corogen beside its release, a hand-written switch, iter.Pull, goroutines and
// C++20 coroutines, and prints the figures and the ratios between them.
// It fails only if it cannot measure, or if two peers compute different results.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
)

var (
	only    = flag.String("run", "", "measure only the workloads that match this `regexp`")
	peers   = flag.String("peers", "", "measure beside corogen only the peers that match this `regexp`")
	rounds  = flag.Int("rounds", 80, "how many samples to take the best of")
	sample  = flag.Duration("sample", 2*time.Millisecond, "about how long a sample takes")
	asJSON  = flag.Bool("json", false, "print JSON instead of tables")
	chart   = flag.String("chart", "", "draw the figures in this SVG `file`")
	keep    = flag.String("keep", "", "keep the peers' programs in this `directory`, and use those that are there")
	list    = flag.Bool("list", false, "print the names of the chosen workloads")
	profile = flag.String("cpuprofile", "", "write the CPU profile of one workload to this `file`")
)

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
	if *list {
		for _, w := range chosen {
			fmt.Println(w.name)
		}
		return nil
	}
	if *profile != "" && len(chosen) > 1 {
		return errors.New("-cpuprofile needs a -run that matches one workload")
	}
	if *keep == "" {
		if *keep, err = os.MkdirTemp("", "corogen-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(*keep)
	}
	if err := os.MkdirAll(*keep, 0o777); err != nil {
		return err
	}
	b, err := newBench(workshop(*keep), *peers)
	if err != nil {
		return err
	}
	b.Rounds, b.Sample = *rounds, *sample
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
