package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/corogen/corogen/cmd/corogen/internal/reload"
	"github.com/corogen/corogen/cmd/corogen/internal/watch"
)

// addBuildFlags defines the flags of go build that make sense for a program that is to be run.
func (inv *invocation) addBuildFlags(flags *flag.FlagSet) {
	pass := func(name string) func(string) error {
		return func(value string) error {
			inv.buildFlags = append(inv.buildFlags, "-"+name+"="+value)
			return nil
		}
	}
	for name := range strings.FieldsSeq("a asan buildvcs cover linkshared modcacherw msan race trimpath v x") {
		flags.BoolFunc(name, "", pass(name))
	}
	for name := range strings.FieldsSeq("asmflags buildmode covermode coverpkg gcflags installsuffix ldflags mod modfile p pgo pkgdir toolexec") {
		flags.Func(name, "", pass(name))
	}
	flags.Func("C", "", os.Chdir)
}

// A runner keeps a game running on the newest source that builds.
type runner struct {
	watcher
	builder reload.Builder
	stage   reload.Stage
	sources reload.Sources
	failure string // of the go command, as last printed
}

func (inv *invocation) runGame(ctx context.Context) (err error) {
	pattern, arguments := ".", []string(nil)
	if len(inv.args) > 0 {
		pattern, arguments = inv.args[0], inv.args[1:]
	}
	if strings.HasSuffix(pattern, ".go") {
		return usageError(pattern + " is a file; name its package, so that the generated files are built too")
	}
	dir, err := os.MkdirTemp("", "corogen-run")
	if err != nil {
		return err
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()

	r := &runner{watcher: watcher{invocation: inv, started: true}}
	r.builder = reload.Builder{Dir: dir, Package: pattern, Flags: inv.buildFlags}
	if inv.config.Tags != nil {
		r.builder.Flags = append(r.builder.Flags, "-tags="+strings.Join(inv.config.Tags, ","))
	}
	r.builder.OmitDebugInfo(ctx)
	r.stage = reload.Stage{Dir: dir, Args: arguments, Env: os.Environ(), Log: r.log, Ended: func(err error) {
		if err == nil {
			quit()
		} else if ctx.Err() == nil {
			r.log(fmt.Sprintf("the game ended with %v; waiting for a save", err))
		}
	}}
	defer func() { err = errors.Join(err, r.stage.Close(), os.RemoveAll(dir)) }()
	if err := shareModuleFlags(inv.buildFlags); err != nil {
		return err
	}
	return watch.Run(ctx, func() (watch.Outcome, error) { return r.rebuild(ctx) })
}

// shareModuleFlags has generation see the same modules as the build does.
func shareModuleFlags(buildFlags []string) error {
	for _, f := range buildFlags {
		if strings.HasPrefix(f, "-mod=") || strings.HasPrefix(f, "-modfile=") {
			if err := os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+` "`+f+`"`); err != nil {
				return err
			}
		}
	}
	return nil
}

// rebuild generates, builds and shows the game. A mistake in the source is printed, and leaves the old game running.
func (r *runner) rebuild(ctx context.Context) (watch.Outcome, error) {
	sources, err := r.builder.Sources(ctx)
	if err != nil && r.sources.Dirs == nil && ctx.Err() == nil {
		return watch.Outcome{}, cmp.Or(bareDirectory([]string{r.builder.Package}), err)
	}
	var outcome watch.Outcome
	saved := sources.SaveTimes()
	if err == nil {
		r.sources, r.args = sources, sources.Own
		if len(sources.Own) > 0 {
			if outcome, err = r.regenerate(ctx); err != nil {
				return outcome, err
			}
		}
	}
	outcome.Dirs, outcome.Files = append(outcome.Dirs, r.sources.Dirs...), r.sources.Files
	if err == nil && r.failed {
		return outcome, nil
	}

	var program reload.Program
	if err == nil {
		program, err = r.builder.Build(ctx)
	}
	switch {
	case ctx.Err() != nil:
	case err == nil && savedSince(saved, sources, outcome):
		// The program may have the new source with the old output, so it must not get the player's game.
		return r.rebuild(ctx)
	case err == nil:
		r.failure = ""
		return outcome, r.stage.Show(ctx, program)
	case err.Error() != r.failure:
		r.failure = err.Error()
		fmt.Fprintln(r.stderr, r.failure)
		r.log("the build failed; waiting for a save")
	}
	return outcome, nil
}

// savedSince reports whether a file has been saved since before, other than by generation.
func savedSince(before map[string]time.Time, sources reload.Sources, generated watch.Outcome) bool {
	for path, now := range sources.SaveTimes() {
		if _, ours := generated.Wrote[path]; !ours && !now.Equal(before[path]) {
			return true
		}
	}
	return false
}
