package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/report"
)

// apart measures w in a new process. Go never frees the record of a goroutine,
// so in one process each workload would slow the blocking peers of the next.
func apart(b measure.Bench, w workload) (rows []report.Row, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, peer := range b.Peers {
		names = append(names, regexp.QuoteMeta(string(peer)))
	}
	cmd := exec.Command(self, "-json", "-run", "^"+w.name+"$", "-peers", strings.Join(names, "|"),
		"-rounds", fmt.Sprint(b.Rounds), "-sample", b.Sample.String(), "-keep", *keep)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &rows)
	}
	return rows, err
}
