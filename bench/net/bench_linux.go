package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// libraries is the order of every pair of figures.
var libraries = [2]string{"coronet", "net"}

// trialLimit ends a trial whose server has stopped answering.
const trialLimit = 2 * time.Minute

type bench struct {
	rows                  *regexp.Regexp
	rounds                int
	sample                time.Duration
	serverCore, otherCore int
}

// newBench locks the calling goroutine, which will be the client, to its thread.
func newBench(rows *regexp.Regexp, rounds int, sample time.Duration) (b bench, err error) {
	runtime.LockOSThread()
	b.rows, b.rounds, b.sample = rows, rounds, sample
	b.otherCore, b.serverCore, err = usableCores()
	return b, err
}

// start starts a server on its core, and then moves the client to clientCore.
func (b bench) start(library string, c contest, clientCore int) (*server, error) {
	if err := pin(b.serverCore); err != nil {
		return nil, err
	}
	defer pin(clientCore)
	return startServer(library + " " + c.name)
}

func runTrial[T any](limit time.Duration, t coro.TaskOf[coro.Result[T]]) (T, error) {
	result, ok := coro.Run(coro.TimeoutTask(limit, t)).Values()
	if !ok {
		result.Err = errors.New("a server has stopped answering")
	}
	return result.Value, result.Err
}

// weigh returns the bytes by which a server grows for each idle connection.
//
//coro:task
func (b bench) weigh(co *coro.Co, library string, c contest, n int) (float64, error) {
	s, err := b.start(library, c, b.otherCore)
	if err != nil {
		return 0, err
	}
	defer s.stop()
	l := new(load)
	if err := l.connect(co, s.address, 1); err != nil { // pays for what is needed once
		return 0, err
	}
	before, beforeErr := s.resident()
	connectErr := l.connect(co, s.address, n)
	after, err := s.resident()
	return float64(after-before) / float64(n), errors.Join(beforeErr, connectErr, err)
}

// race returns a pair of speeds for each round. The servers take turns.
//
//coro:task
func (b bench) race(co *coro.Co, c contest, conns, clientCore int) ([][2]speed, error) {
	var servers [2]*server
	var loads [2]load
	for i, library := range libraries {
		s, err := b.start(library, c, clientCore)
		if err != nil {
			return nil, err
		}
		defer s.stop()
		servers[i] = s
		if err := loads[i].connect(co, s.address, conns); err != nil {
			return nil, err
		}
	}
	pairs := make([][2]speed, 1+b.rounds) // the first warms up
	for round := range pairs {
		for turn := range 2 {
			i := (round + turn) % 2
			measured, err := loads[i].measure(co, servers[i], b.sample)
			if err != nil {
				return nil, err
			}
			pairs[round][i] = measured
		}
	}
	return pairs[1:], nil
}

func (b bench) reportMemory(w io.Writer, n int) error {
	fmt.Fprintf(w, "Bytes of process memory for each of %d idle connections\n", n)
	table := newTable(w, "server\tcoronet\tnet\tratio")
	defer table.Flush()
	for _, c := range contests {
		if !b.rows.MatchString(c.name + "/memory") {
			continue
		}
		var bytes [2]float64
		for i, library := range libraries {
			var err error
			if bytes[i], err = runTrial(trialLimit, b.weighTask(library, c, n)); err != nil {
				return err
			}
		}
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.2f\t\n", c.name, bytes[0], bytes[1], bytes[0]/bytes[1])
	}
	return nil
}

func (b bench) reportSpeed(w io.Writer, sizes ...int) error {
	fmt.Fprintf(w, "\nRound trips of %d bytes a second, the median of %d rounds\n", messageSize, b.rounds)
	table := newTable(w, "server\tclient's core\tconnections\tcoronet\tnet\tratio\tratio by server time")
	defer table.Flush()
	limit := trialLimit + 2*time.Duration(1+b.rounds)*b.sample
	for _, c := range contests {
		for _, core := range slices.Compact([]int{b.serverCore, b.otherCore}) {
			where := "other"
			if core == b.serverCore {
				where = "same"
			}
			for _, conns := range sizes {
				if !b.rows.MatchString(fmt.Sprintf("%s/%s/%d", c.name, where, conns)) {
					continue
				}
				pairs, err := runTrial(limit, b.raceTask(c, conns, core))
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%s\t%d\t%.0f\t%.0f\t%.2f\t%.2f\t\n", c.name, where, conns,
					median(pairs, func(p [2]speed) float64 { return p[0].perSecond }),
					median(pairs, func(p [2]speed) float64 { return p[1].perSecond }),
					median(pairs, func(p [2]speed) float64 { return p[0].perSecond / p[1].perSecond }),
					median(pairs, func(p [2]speed) float64 { return p[0].perBusySecond / p[1].perBusySecond }))
			}
		}
	}
	return nil
}

func newTable(w io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, heading+"\t")
	return table
}

func median(pairs [][2]speed, figure func([2]speed) float64) float64 {
	figures := make([]float64, len(pairs))
	for i, pair := range pairs {
		figures[i] = figure(pair)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}
