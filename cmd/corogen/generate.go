package main

import (
	"context"
	"fmt"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/corogen/corogen/cmd/corogen/internal/commit"
	"github.com/corogen/corogen/cmd/corogen/internal/view"
	"github.com/corogen/corogen/lower"
)

// An invocation is one run of a command.
type invocation struct {
	stdout, stderr io.Writer

	args    []string
	config  lower.Config
	json    bool
	format  string
	against string

	buildFlags []string // for go build, in corogen run
}

// lower lowers the packages and prints the diagnostics. If there is an error among
// those, it returns the Result and errReported.
func (inv *invocation) lower(ctx context.Context, patterns []string) (*lower.Result, error) {
	result, err := lower.Packages(ctx, inv.config, patterns...)
	if err != nil || len(result.Dirs) == 0 {
		if mistake := bareDirectory(patterns); mistake != nil {
			return nil, mistake
		}
	}
	if err != nil {
		return nil, err
	}
	diagnostics := result.Diagnostics
	if inv.config.Frames {
		// The frame report shows each fiber with its task, so the notes would repeat it.
		diagnostics = slices.DeleteFunc(slices.Clone(diagnostics), func(d lower.Diagnostic) bool { return d.Severity == lower.Note })
	}
	fmt.Fprint(inv.stderr, view.Diagnostics(diagnostics))
	if result.Failed() {
		return result, errReported
	}
	return result, ctx.Err()
}

// bareDirectory explains a pattern that matched nothing because the go command took it for an import path.
func bareDirectory(patterns []string) error {
	for _, pattern := range patterns {
		dir := strings.TrimSuffix(filepath.ToSlash(pattern), "/...")
		if info, err := os.Stat(dir); err == nil && info.IsDir() && !filepath.IsAbs(dir) && !build.IsLocalImport(dir) {
			return usageError(fmt.Sprintf("%s is taken for an import path; for the directory, write ./%[1]s", pattern))
		}
	}
	return nil
}

func (inv *invocation) generate(ctx context.Context) error {
	result, err := inv.lower(ctx, inv.args)
	if err == nil {
		return inv.write(result)
	}
	// A bare word could be a module's path. Since it matched nothing, it is likely a misspelt command.
	if len(inv.args) > 0 && !strings.ContainsAny(inv.args[0], `./\`) && result != nil && len(result.Dirs) == 0 {
		return usageError(fmt.Sprintf("%q is not a package, nor a command in first place", inv.args[0]))
	}
	return err
}

func (inv *invocation) write(result *lower.Result) error {
	commit.RemoveLeftovers(result.Dirs)
	changes, missed := commit.ForGoGenerate(result.Changes)
	if err := commit.Apply(changes); err != nil {
		return err
	}
	for _, path := range missed {
		fmt.Fprintf(inv.stderr, "corogen: removed %s; if go generate now misses it, run go generate again\n", view.Path(path))
	}
	return nil
}

func (inv *invocation) check(ctx context.Context) error {
	result, err := inv.lower(ctx, inv.args)
	if err != nil || len(result.Changes) == 0 {
		return err
	}
	for _, change := range result.Changes {
		path := filepath.ToSlash(view.Relative(change.Path))
		before, after, state := "a/"+path, "b/"+path, "stale"
		switch {
		case change.Old == nil:
			before, state = "/dev/null", "missing"
		case change.New == nil:
			after, state = "/dev/null", "orphaned"
		}
		fmt.Fprint(inv.stdout, udiff.Unified(before, after, string(change.Old), string(change.New)))
		fmt.Fprintf(inv.stderr, "corogen: %s is %s\n", path, state)
	}
	fmt.Fprint(inv.stderr, "\tfix: run go generate, or corogen on the same packages\n")
	return errReported
}
