// Package remote drives a peer that is a program of its own.
//
// "PROGRAM KIND N" sets a workload up. For each number on its input it takes that many
// steps, and prints the three numbers of a [Reply].
package remote

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/corogen/corogen/bench/internal/scene"
	"github.com/corogen/corogen/bench/internal/stopwatch"
)

// A Program is a command and its first arguments.
type Program []string

// A Reply tells how some steps went.
type Reply struct {
	Took  time.Duration
	Sum   uint64
	Bytes int // that the workload holds. It is sure to be there only after no steps, and 0 if unknown.
}

// A Process is one workload that has been set up.
type Process struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// Start sets up the named workload with size n.
func (p Program) Start(kind string, n int) (*Process, error) {
	cmd := exec.Command(p[0], slices.Concat(p[1:], []string{kind, strconv.Itoa(n)})...)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &Process{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

// Run takes n steps.
func (p *Process) Run(n int) (r Reply, err error) {
	if _, err = fmt.Fprintln(p.in, n); err == nil {
		_, err = fmt.Fscanln(p.out, &r.Took, &r.Sum, &r.Bytes)
	}
	return r, err
}

// Close ends the process.
func (p *Process) Close() {
	p.in.Close()
	p.cmd.Wait() // a failure has shown in Run
}

// Serve is the other end of a Process, for a peer in Go.
func Serve(kind scene.Kind, peer scene.Peer, n int) {
	before := BytesInUse()
	s := kind.New(peer, n)
	for in := bufio.NewReader(os.Stdin); ; {
		var steps, bytes int
		if _, err := fmt.Fscanln(in, &steps); err != nil {
			return
		}
		took := stopwatch.Time(func() { s.Run(steps) })
		if steps == 0 {
			bytes = max(BytesInUse()-before, 0)
		}
		fmt.Println(int64(took), s.Sum(), bytes)
	}
}

// BytesInUse returns the size of this process's heap and stacks after a collection.
func BytesInUse() int {
	runtime.GC()
	runtime.GC() // for what a sync.Pool held
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc + m.StackInuse)
}
