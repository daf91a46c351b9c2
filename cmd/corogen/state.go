package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/corogen/corogen/cmd/corogen/internal/view"
	"github.com/corogen/corogen/lower"
)

var stateCommand = &command{
	name:      "state",
	arguments: "[-against FILE] [-tags T] [packages]",
	summary:   "describe save files, or check a patch against them",
	about: `State prints, as JSON to keep with a release, what the save files of the packages
that have //coro:state can hold. With -against it reads such a file, lists each wait
and field that would no longer load with the line to add, and exits 1 if there is one.`,
	examples: `corogen state ./... >saves/v1.json            at a release
corogen state -against saves/v1.json ./...    in CI, from then on`,
	flags: []string{"against", "tags"},
	run:   (*invocation).state,
}

func (inv *invocation) state(ctx context.Context) error {
	var release []byte
	if inv.against != "" {
		var err error
		if release, err = os.ReadFile(inv.against); err != nil {
			return err
		}
	}
	inv.config.Saves = true
	result, err := inv.lower(ctx, inv.args)
	switch {
	case err != nil:
		return err
	case inv.against == "" && len(result.Saves.Packages()) == 0:
		return errors.New("no package that was given has //coro:state")
	case inv.against == "":
		_, err = inv.stdout.Write(result.Saves.JSON())
		return err
	}

	found, err := result.Saves.Against(release)
	if err != nil {
		return fmt.Errorf("%s: %w", inv.against, err)
	}
	fmt.Fprint(inv.stdout, view.Diagnostics(found))
	if slices.ContainsFunc(found, func(d lower.Diagnostic) bool { return d.Severity == lower.Error }) {
		return fmt.Errorf("some saves of the release %s would no longer load", inv.against)
	}
	return nil
}
