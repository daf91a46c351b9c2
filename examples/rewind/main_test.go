//go:build !corofibers

package main

import (
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/corotest"
)

func TestTheFuseGoesOnFromTheCheckpoint(t *testing.T) {
	var screen strings.Builder
	if err := play(&screen); err != nil || screen.String() != "3\n2\n1\nboom\n1\n" {
		t.Errorf("got %q and %v", &screen, err)
	}
}

func TestSync(t *testing.T) {
	corotest.SyncTest(t, 300, NewGame, func(g *Game, tick int) {
		g.Scheduler.Tick(time.Second / 60)
	})
}
