package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/corogen/corogen/cmd/corogen/internal/commit"
	"github.com/corogen/corogen/cmd/corogen/internal/view"
	"github.com/corogen/corogen/cmd/corogen/internal/watch"
	"github.com/corogen/corogen/lower"
)

func (inv *invocation) watch(ctx context.Context) error {
	// By its name, the working directory can be found again after it was removed and made anew.
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	inv.config.Dir = dir
	w := &watcher{invocation: inv}
	return watch.Run(ctx, func() (watch.Outcome, error) { return w.regenerate(ctx) })
}

// A watcher remembers what it has printed, so that a save that changes nothing prints nothing.
type watcher struct {
	*invocation
	started  bool
	problems string // as last printed
	failed   bool   // the last run wrote nothing because of them
}

// regenerate fails only if there has never been a directory to watch.
func (w *watcher) regenerate(ctx context.Context) (watch.Outcome, error) {
	result, err := lower.Packages(ctx, w.config, w.args...)
	if ctx.Err() != nil {
		return watch.Outcome{}, nil
	}
	result = cmp.Or(result, new(lower.Result))
	problems := view.Diagnostics(result.Diagnostics)
	if !w.started && len(result.Dirs) == 0 {
		fmt.Fprint(w.stderr, problems)
		return watch.Outcome{}, cmp.Or(bareDirectory(w.args), err, errReported)
	}
	if !w.started {
		commit.RemoveLeftovers(result.Dirs)
	}
	err = cmp.Or(err, commit.Apply(result.Changes))
	if err != nil {
		problems += fmt.Sprintln("corogen:", err)
	}

	outcome := watch.Outcome{Dirs: result.Dirs, Wrote: make(map[string][]byte)}
	isNews := !w.started || problems != w.problems
	w.started, w.problems, w.failed = true, problems, err != nil || result.Failed()
	if isNews {
		fmt.Fprint(w.stderr, problems)
	}
	switch {
	case err == nil && len(result.Changes) > 0:
		for _, change := range result.Changes {
			outcome.Wrote[change.Path] = change.New
			if change.New == nil {
				w.log("removed " + view.Path(change.Path))
			} else {
				w.log("wrote " + view.Path(change.Path))
			}
		}
	case !isNews:
	case w.failed:
		w.log("nothing written")
	default:
		w.log("up to date")
	}
	return outcome, nil
}

func (w *watcher) log(event string) { fmt.Fprintln(w.stderr, time.Now().Format(time.TimeOnly), event) }
