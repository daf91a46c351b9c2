package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/corogen/corogen/cmd/corogen/internal/view"
	"github.com/corogen/corogen/lower"
)

func (inv *invocation) frames(ctx context.Context) error {
	inv.config.Frames = true
	// Show the frames even after an error, which may be that one of them is over its maxframe.
	result, err := inv.lower(ctx, inv.args)
	if result == nil || err != nil && len(result.Frames) == 0 {
		return err
	}
	frames := result.Frames
	slices.SortStableFunc(frames, func(a, b lower.Frame) int { return cmp.Compare(b.Size, a.Size) })
	show := view.Table
	if inv.json {
		show = view.JSON
	}
	return cmp.Or(show(inv.stdout, frames), err)
}

func (inv *invocation) graph(ctx context.Context) error {
	inv.config.Frames = true
	if len(inv.args) < 1 || len(inv.args) > 2 {
		return usageError("graph takes a task and at most one package")
	}
	result, err := inv.lower(ctx, inv.args[1:])
	if err != nil {
		return err
	}
	frame, err := findTask(result.Frames, inv.args[0])
	if err != nil {
		return err
	}
	if len(frame.States) == 0 {
		return fmt.Errorf("%s runs on a fiber, so it has no states to draw", frame.Task)
	}
	if inv.format == "dot" {
		return view.DOT(inv.stdout, frame)
	}
	return view.Mermaid(inv.stdout, frame)
}

// findTask accepts "Guard.Patrol" and "(*Guard).Patrol", and "Patrol" where that is no function.
func findTask(frames []lower.Frame, name string) (lower.Frame, error) {
	name = strings.NewReplacer("(", "", "*", "", ")", "").Replace(name)
	found := slices.DeleteFunc(slices.Clone(frames), func(f lower.Frame) bool { return f.Task != name })
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(frames), func(f lower.Frame) bool { return !strings.HasSuffix(f.Task, "."+name) })
	}
	switch {
	case len(frames) == 0:
		return lower.Frame{}, fmt.Errorf("no task %s: the package has no tasks", name)
	case len(found) == 0:
		return lower.Frame{}, fmt.Errorf("no task %s; there are:%s", name, listTasks(frames))
	case slices.ContainsFunc(found, func(f lower.Frame) bool { return f.Task != found[0].Task || f.Package != found[0].Package }):
		return lower.Frame{}, fmt.Errorf("%s is ambiguous; name its type or package:%s", name, listTasks(found))
	}
	return found[0], nil // any others are the same task under other build constraints
}

func listTasks(frames []lower.Frame) string {
	var list strings.Builder
	for _, f := range frames {
		fmt.Fprintf(&list, "\n\t%s (%s)", f.Task, view.Line(f.Pos))
	}
	return list.String()
}

func (inv *invocation) version(context.Context) error {
	if len(inv.args) > 0 {
		return usageError("version takes no arguments")
	}
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Replace == nil {
		version = cmp.Or(info.Main.Version, version)
	}
	_, err := fmt.Fprintf(inv.stdout, "corogen %s %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
