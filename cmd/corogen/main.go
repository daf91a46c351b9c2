// Corogen lowers Go functions marked //coro:task to state machines.
//
// Usage:
//
//	corogen [-strict] [-tags T] [packages]
//	corogen check [-strict] [-tags T] [packages]
//	corogen watch [-strict] [-tags T] [packages]
//	corogen run [-strict] [build flags] [package] [arguments]
//	corogen frames [-json] [-arch A] [-tags T] [packages]
//	corogen graph [-format mermaid|dot] [-tags T] TASK [package]
//	corogen state [-against FILE] [-tags T] [packages]
//	corogen version
//
// Run a command with -h for its flags and examples. It is also a tool for go vet -vettool.
//
// Every command but version makes one call of [lower.Packages], which reads the
// source, writes nothing, and returns diagnostics, frame reports and the changes that
// would bring the generated files up to date. The commands differ in what they do with
// that result. Plain corogen applies the changes (internal/commit), check prints them as
// a diff, frames and graph print the reports (internal/view), and watch applies the
// changes after each save (internal/watch). Run is watch that then builds the game and
// replaces the one that is running (internal/reload). State prints what save files can
// hold, or compares that with a release's. A result with an error has no changes, so a
// command that fails leaves the generated files as they were.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/corogen/corogen/lower/analyzer"
)

const (
	exitDone    = 0
	exitProblem = 1 // in the user's code, or stale output
	exitUsage   = 2
)

// errReported ends a command that has already said what is wrong.
var errReported = errors.New("problems were reported")

// A usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	if isCalledByVet(os.Args[1:]) {
		unitchecker.Main(analyzer.Analyzer)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets files be written whole. A second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "-h")
	}
	cmd := generateCommand
	if len(args) > 0 {
		if named := findCommand(args[0]); named != nil {
			cmd, args = named, args[1:]
		}
	}
	inv := &invocation{stdout: stdout, stderr: stderr}
	flags := cmd.flagSet(inv)
	err := inv.parse(flags, args)
	if err == nil && !cmd.runsProgram {
		err = checkPatterns(inv.args)
	}
	if err == nil {
		err = cmd.run(inv, ctx)
	}

	_, wrongUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, flag.ErrHelp):
		cmd.printHelp(stdout, flags)
		return exitDone
	case wrongUsage:
		fmt.Fprintf(stderr, "corogen: %v\nusage: %s\nRun '%s -h' for details.\n", err, cmd.synopsis(), cmd.path())
		return exitUsage
	case !errors.Is(err, errReported):
		fmt.Fprintf(stderr, "corogen: %v\n", err)
	}
	return exitProblem
}

func (inv *invocation) parse(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return err
	} else if err != nil {
		return usageError(err.Error())
	}
	inv.args = flags.Args()
	return nil
}

func checkPatterns(args []string) error {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			return usageError(fmt.Sprintf("%s is not a package; flags come after the command and before its arguments", arg))
		}
	}
	return nil
}
