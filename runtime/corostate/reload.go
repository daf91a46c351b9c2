package corostate

// This is the game's half of hot reload. The other half, and the meaning of the files
// through which the two talk, is in the command's package reload.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// launchDir is empty unless corogen run started this process.
var launchDir = func() string {
	const variable = "COROGEN_RUN"
	defer os.Unsetenv(variable) // so that a program that the game starts does not answer for it
	return os.Getenv(variable)
}()

// busyLimit is how long Offer waits for a moment at which the game can be saved.
const busyLimit = 5 * time.Second

var (
	hasOffered  bool
	wantedSince time.Time
)

// Reloaded returns the game that the previous build handed over with [Offer], loaded as with
// [Lenient]. It reports false if there is none, as always outside corogen run. If that game no
// longer loads, it says why on standard error and reports false.
func Reloaded[T any](opts ...Option) (*T, bool) {
	if launchDir == "" {
		return nil, false
	}
	data, err := os.ReadFile(filepath.Join(launchDir, "previous"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false
	}
	var game *T
	var report Report
	if err == nil {
		game, report, err = Unmarshal[T](data, append(slices.Clip(opts), Lenient())...)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "corogen: the game starts afresh, because its state no longer loads: %v\n", err)
		return nil, false
	}
	if len(report.Restarted) > 0 {
		fmt.Fprintln(os.Stderr, "corogen: restarted", strings.Join(report.Restarted, ", "))
	}
	if len(report.Dropped) > 0 {
		fmt.Fprintln(os.Stderr, "corogen: dropped", strings.Join(report.Dropped, ", "))
	}
	return game, true
}

// Offer hands the state over and exits the process, if corogen run has a new build ready.
// Call it once a frame, between Ticks and from one goroutine. Outside corogen run it costs one load.
//
// The exit runs no deferred calls. While [Marshal] fails with [ErrBusy], the game goes on for up to
// five seconds. If the state cannot be saved, Offer says why and exits, and the new build starts afresh.
func Offer(root any, opts ...Option) {
	if launchDir != "" {
		offer(root, opts)
	}
}

func offer(root any, opts []Option) {
	if !hasOffered {
		hasOffered = os.WriteFile(filepath.Join(launchDir, "offering"), nil, 0o600) == nil
	}
	if wantedSince.IsZero() {
		if _, err := os.Stat(filepath.Join(launchDir, "wanted")); err != nil {
			return
		}
		wantedSince = time.Now()
	}
	data, err := Marshal(root, opts...)
	if errors.Is(err, ErrBusy) && time.Since(wantedSince) < busyLimit {
		return
	}
	partial := filepath.Join(launchDir, "partial")
	if err == nil {
		err = os.WriteFile(partial, data, 0o600)
	}
	if err == nil {
		err = os.Rename(partial, filepath.Join(launchDir, "state"))
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "corogen: the game starts afresh, because its state cannot be saved: %v\n", err)
	}
	os.Exit(0)
}
