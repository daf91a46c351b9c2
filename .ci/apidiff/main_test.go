package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	engine = `package engine

type Co struct{ depth int }

func (c *Co) Sleep(ticks int) {}
func (c *Co) Spawn()          {}

type Frame interface{ Resume(c *Co) }

type Gen[T any] struct{ last T }

func (g *Gen[T]) Next() T { return g.last }

type Report struct{ Size int }
`
	abi = `package abi

import "example/internal/engine"

type (
	Co         = engine.Co
	Frame      = engine.Frame
	Gen[T any] = engine.Gen[T]
	Report     = engine.Report
)

const Done = 0

func Discard(c *engine.Co) {}
`
)

// checkout writes a module after making the replacements, given in pairs, in its names and text.
func checkout(t *testing.T, replacements ...string) string {
	dir, edit := t.TempDir(), strings.NewReplacer(replacements...)
	for name, text := range map[string]string{"go.mod": "module example\ngo 1.26.0\n", "internal/engine/a.go": engine, "abi/a.go": abi} {
		file := filepath.Join(dir, edit.Replace(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(edit.Replace(text)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestCompare(t *testing.T) {
	exports := t.TempDir()
	if err := keep(checkout(t, "func (c *Co) Spawn()          {}", ""), exports, []string{"abi"}); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ name, old, new, broken string }{
		{"an unfrozen method changes", "Spawn()", "Spawn(n int)", ""},
		{"a hidden field changes", "depth int", "calls []int", ""},
		{"the internal package moves", "engine", "machine", ""},
		{"an alias becomes a definition", "Report     = engine.Report", "Report struct{ Size, Align int }", ""},
		{"a function goes", "Discard", "Drop", "Discard: removed"},
		{"a constant changes", "Done = 0", "Done = 1", "Done: value changed"},
		{"a frozen method goes", "Sleep", "Nap", "Sleep: removed"},
		{"a frozen method changes", "ticks int", "ticks int64", "Sleep: changed"},
		{"a generic type's method goes", "Next", "Step", "Next: removed"},
		{"a field changes", "Size int", "Size uint", "Report.Size: changed"},
		{"an interface grows", "Resume(c *Co)", "Resume(c *Co); Close()", "Frame.Close: added"},
	} {
		t.Run(test.name, func(t *testing.T) {
			breaks, err := compare(checkout(t, test.old, test.new), exports)
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(breaks, "\n"); (got == "") != (test.broken == "") || !strings.Contains(got, test.broken) {
				t.Errorf("got %q, want %q", got, test.broken)
			}
		})
	}
}
