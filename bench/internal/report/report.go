// Package report holds measured figures, and writes them as tables and a chart.
package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/scene"
)

// A Row is one workload's figures.
type Row struct {
	Name    string
	Unit    string
	Figures measure.Figures
	Details []Detail
}

// A Detail is a further figure for a workload, such as the ratio between two peers.
type Detail struct {
	What  string
	Value float64
}

// Add adds a detail. A value that needed a peer which did not run, NaN, adds none.
func (r *Row) Add(what string, value float64) {
	if !math.IsNaN(value) {
		r.Details = append(r.Details, Detail{what, value})
	}
}

// Ratio returns a's figure over b's, or NaN if one is missing.
func (r *Row) Ratio(a, b scene.Peer) float64 {
	if r.Figures[a] == 0 || r.Figures[b] == 0 {
		return math.NaN()
	}
	return r.Figures[a] / r.Figures[b]
}

// Write prints the figures and then the details, as Markdown tables.
func Write(w io.Writer, rows []Row) {
	figures := [][]string{{"Workload", "Unit"}}
	for _, peer := range scene.Peers {
		figures[0] = append(figures[0], string(peer))
	}
	figures[0] = append(figures[0], "÷ release")
	details := [][]string{{"Workload", "Measure", "Measured"}}
	for _, r := range rows {
		line := []string{r.Name, r.Unit}
		for _, peer := range scene.Peers {
			cell := "-"
			if v, ok := r.Figures[peer]; ok {
				cell = number(v)
			}
			line = append(line, cell)
		}
		share := "-"
		if v := r.Ratio(scene.Corogen, scene.Release); !math.IsNaN(v) {
			share = number(v)
		}
		figures = append(figures, append(line, share))
		name := r.Name
		for _, d := range r.Details {
			details = append(details, []string{name, d.What, number(d.Value)})
			name = ""
		}
	}
	writeTable(w, figures)
	fmt.Fprintln(w)
	writeTable(w, details)
}

// writeTable aligns two columns to the left and the others to the right.
func writeTable(w io.Writer, lines [][]string) {
	const textColumns = 2
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for n, line := range lines {
		rule := ""
		for i, cell := range line {
			if i < textColumns {
				fmt.Fprintf(w, "| %-*s ", widths[i], cell)
				rule += "|" + strings.Repeat("-", widths[i]+2)
			} else {
				fmt.Fprintf(w, "| %*s ", widths[i], cell)
				rule += "|" + strings.Repeat("-", widths[i]+1) + ":"
			}
		}
		fmt.Fprintln(w, "|")
		if n == 0 {
			fmt.Fprintln(w, rule+"|")
		}
	}
}

// number writes v with three significant digits or, from 100 up, in full.
func number(v float64) string {
	if v == 0 {
		return "0"
	}
	s := strconv.FormatFloat(v, 'f', max(2-int(math.Floor(math.Log10(v))), 0), 64)
	for i := len(s) - 3; v >= 100 && i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
