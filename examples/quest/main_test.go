//go:build !corofibers

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestEachRunGoesOnFromTheLast(t *testing.T) {
	path := filepath.Join(t.TempDir(), "quest.save")
	for _, want := range []string{"You reach the gate\n", "You reach the forest\n", "You have 10 gold\n", ""} {
		var screen strings.Builder
		if err := play(path, &screen); err != nil || screen.String() != want {
			t.Fatalf("got %q and %v, want %q", &screen, err, want)
		}
	}
}
