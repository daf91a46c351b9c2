package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
)

// inChild has cmd, which is this program, measure one workload.
func inChild(cmd *exec.Cmd, b measure.Bench, name string) (rows []report.Row, err error) {
	cmd.Args = append(cmd.Args, "-json", "-run", "^"+name+"$", "-peers", *peers,
		"-rounds", fmt.Sprint(b.Rounds), "-sample", b.Sample.String(), "-cpp", string(b.CPP))
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &rows)
	}
	return rows, err
}

// apart measures w in a new process. Go never frees the record of a goroutine,
// so in one process each workload would slow the blocking peers of the next.
func apart(b measure.Bench, w workload) ([]report.Row, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return inChild(exec.Command(self), b, w.name)
}

// wasmRows measures one workload under node.
func wasmRows(b measure.Bench, _ []measure.Timing) ([]report.Row, error) {
	if _, err := exec.LookPath("node"); err != nil {
		fmt.Fprintln(os.Stderr, "skipping wasm: node is not installed")
		return nil, nil
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	runner := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js")
	cmd := exec.Command("go", "run", "-exec", "node '"+runner+"'", "github.com/corogen/corogen/bench")
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	b.CPP, b.Sample = noCPP, max(b.Sample, 50*time.Millisecond) // the clock there is coarse
	rows, err := inChild(cmd, b, "resume-10k")
	if err != nil {
		return nil, err
	}
	return row("wasm: resume among 10,000", rows[0].Unit, besidePull)(b, []measure.Timing{{Nanos: rows[0].Figures}})
}
