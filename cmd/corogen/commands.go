package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower"
)

type command struct {
	name      string // "" for the default
	arguments string
	summary   string
	about     string
	examples  string
	flags     []string
	// runsProgram says that the command also takes the flags of go build, and leaves its arguments to a program.
	runsProgram bool
	run         func(*invocation, context.Context) error
}

var generateCommand = &command{
	arguments: "[-strict] [-tags T] [packages]",
	about: `Corogen lowers the functions marked //coro:task to state machines. For guard.go
it writes guard_coro.go, and it removes output whose source is gone. If there is
any error it changes nothing. The default package is ".".`,
	examples: `corogen                  generate the package in this directory
corogen ./...            generate the whole module
corogen -strict ./...    also refuse code that would run on a fiber`,
	flags: []string{"strict", "tags"},
	run:   (*invocation).generate,
}

var subcommands = []*command{
	{
		name:      "check",
		arguments: "[-strict] [-tags T] [packages]",
		summary:   "fail with a diff if output is stale",
		about: `Check writes nothing. If output is stale, missing or orphaned, it prints a
unified diff and exits 1. Line ends do not count.`,
		examples: `corogen check ./...            in CI
corogen check -strict ./...    also fail on code that would run on a fiber`,
		flags: []string{"strict", "tags"},
		run:   (*invocation).check,
	},
	{
		name:      "watch",
		arguments: "[-strict] [-tags T] [packages]",
		summary:   "regenerate on save",
		about: `Watch generates, and does so again whenever a Go file changes, until it is
interrupted. It reports errors and carries on.`,
		examples: `corogen watch ./...    keep the module fresh, new directories included`,
		flags:    []string{"strict", "tags"},
		run:      (*invocation).watch,
	},
	{
		name:      "run",
		arguments: "[-strict] [build flags] [package] [arguments]",
		summary:   "run a game, and reload it on save",
		about: `Run generates, builds and runs a main package, and does so again whenever its
source changes. A game that calls corostate.Offer and Reloaded goes on from where
it was, and any other restarts. While the source has an error, the old game runs.
It takes the flags of go build, such as -race and -ldflags, but for -o, -n, -json,
-work, -overlay and -compiler.`,
		examples: `corogen run .
corogen run -race ./cmd/game -level 3    the game gets -level 3`,
		flags:       []string{"strict", "tags"},
		runsProgram: true,
		run:         (*invocation).runGame,
	},
	{
		name:      "frames",
		arguments: "[-json] [-arch A] [-tags T] [packages]",
		summary:   "show each frame's size and fields",
		about: `Frames shows each task's frame, largest first: its size, its fields, and why each
field is there. It writes nothing. To cap a frame, mark its task
//coro:task maxframe=BYTES.`,
		examples: `corogen frames ./...           every frame of the module
corogen frames -arch wasm      sizes in the browser
corogen frames -json ./npc     for scripts`,
		flags: []string{"json", "arch", "tags"},
		run:   (*invocation).frames,
	},
	{
		name:      "graph",
		arguments: "[-format mermaid|dot] [-tags T] TASK [package]",
		summary:   "draw a task's states and transitions",
		about: `Graph draws the states of a task, what each waits for, and the transitions
between them. TASK is a function, or Type.Method.`,
		examples: `corogen graph Guard.Patrol ./npc
corogen graph -format dot Guard.Patrol | dot -Tsvg >patrol.svg`,
		flags: []string{"format", "tags"},
		run:   (*invocation).graph,
	},
	stateCommand,
	{
		name:     "version",
		summary:  "print the version",
		about:    "Version prints corogen's version and the Go that built it.",
		examples: "go tool corogen version    the version that go.mod selects",
		run:      (*invocation).version,
	},
}

func findCommand(name string) *command {
	if i := slices.IndexFunc(subcommands, func(c *command) bool { return c.name == name }); i >= 0 {
		return subcommands[i]
	}
	return nil
}

func (c *command) path() string { return strings.TrimSpace("corogen " + c.name) }

func (c *command) synopsis() string { return strings.TrimSpace(c.path() + " " + c.arguments) }

// flagSet returns the flags of c, which store their values in inv.
func (c *command) flagSet(inv *invocation) *flag.FlagSet {
	all := flag.NewFlagSet("", flag.ContinueOnError)
	all.BoolVar(&inv.config.Strict, "strict", false, "make every note about a fiber an error")
	all.BoolVar(&inv.json, "json", false, "print one JSON array")
	all.StringVar(&inv.against, "against", "", "check against `FILE`, which an earlier release printed")
	all.Func("tags", "build tags `T`, separated by commas", func(list string) error {
		inv.config.Tags = strings.Fields(strings.ReplaceAll(list, ",", " "))
		return nil
	})
	all.Func("arch", "give sizes for GOARCH `A` (default: the go command's)", oneOf(&inv.config.Arch, lower.Archs()...))
	all.Func("format", "`F` is mermaid (the default) or dot", oneOf(&inv.format, "mermaid", "dot"))

	flags := flag.NewFlagSet(c.path(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, name := range c.flags {
		f := all.Lookup(name)
		flags.Var(f.Value, name, f.Usage)
	}
	if c.runsProgram {
		inv.addBuildFlags(flags)
	}
	return flags
}

func oneOf(dst *string, choices ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("choose one of %s", strings.Join(choices, ", "))
		}
		*dst = value
		return nil
	}
}

func (c *command) printHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "usage: %s\n\n%s\n", c.synopsis(), c.about)
	if len(c.flags) > 0 {
		fmt.Fprint(w, "\nFlags:\n")
	}
	width := 10
	for _, name := range c.flags {
		value, _ := flag.UnquoteUsage(flags.Lookup(name))
		width = max(width, len("-"+name+" "+value))
	}
	for _, name := range c.flags {
		value, usage := flag.UnquoteUsage(flags.Lookup(name))
		fmt.Fprintf(w, "  %-*s  %s\n", width, "-"+name+" "+value, usage)
	}
	fmt.Fprint(w, "\nExamples:\n")
	for example := range strings.SplitSeq(c.examples, "\n") {
		fmt.Fprintf(w, "  %s\n", example)
	}
	if c.name != "" {
		return
	}
	fmt.Fprint(w, "\nOther commands, each with its own -h:\n")
	for _, sub := range subcommands {
		fmt.Fprintf(w, "  %-16s  %s\n", sub.path(), sub.summary)
	}
	fmt.Fprint(w, "\nExit status: 0 done, 1 a problem in the code or stale output, 2 wrong usage.\n")
}
