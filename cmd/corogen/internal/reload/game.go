// Package reload builds a game, runs it, and replaces it with a later build.
//
// A [Builder] turns the source into a program. A [Stage] runs one program at a time, and
// carries the state of each over to the next.
//
// The stage and the game talk through files, since those work alike on every system and
// leave the game's standard input and output alone. Each launch has a directory, which the
// game finds in an environment variable:
//
//	previous  the stage puts the last game's state there, for corostate.Reloaded
//	offering  corostate.Offer makes it, to say that this game can hand over
//	wanted    the stage makes it when a new build is ready
//	state     Offer then writes the state there, in one step, and exits
//
// Package corostate has the other half. A binary of one version may run a game that has the
// runtime of another, so these names never change.
package reload

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	directoryVariable = "COROGEN_RUN"

	previousFile = "previous"
	offeringFile = "offering"
	wantedFile   = "wanted"
	stateFile    = "state"
)

const (
	// handOverLimit is how long a game has to reach Offer and write its state.
	handOverLimit = 10 * time.Second
	// stopLimit is how long a game has to exit when asked, before it is killed.
	stopLimit = time.Second
)

// A game is one launch of a program.
type game struct {
	dir       string
	askToStop context.CancelFunc
	dismissed atomic.Bool // the stage has asked it to end, so its end is no news
	ended     chan struct{}
}

// launch starts program in a new directory of the stage.
func (s *Stage) launch(program Program) (*game, error) {
	dir, err := os.MkdirTemp(s.Dir, "launch")
	if err != nil {
		return nil, err
	}
	// Each launch has its own copy, because Windows cannot replace a file that is running.
	path := filepath.Join(dir, "bin", program.Name)
	err = errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, program.Code, 0o700))
	if err == nil && s.state != nil {
		err = os.WriteFile(filepath.Join(dir, previousFile), s.state, 0o600)
	}
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(context.Background())
	g := &game{dir: dir, askToStop: cancel, ended: make(chan struct{})}
	cmd := command(ctx, path, s.Args...)
	cmd.Env = append(s.Env, directoryVariable+"="+dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	started := make(chan error)
	go func() {
		defer close(g.ended)
		runtime.LockOSThread() // on Linux the game dies with the thread that started it
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err != nil {
			return
		}
		if err := cmd.Wait(); !g.dismissed.Load() {
			s.Ended(err)
		}
	}()
	return g, <-started
}

// command is exec.CommandContext for a process that is asked to stop before it is killed.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = dieWithParent()
	cmd.WaitDelay = stopLimit
	if runtime.GOOS != "windows" { // which has no signal to send
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	return cmd
}

func (g *game) isRunning() bool {
	select {
	case <-g.ended:
		return false
	default:
		return true
	}
}

func (g *game) canHandOver() bool {
	_, err := os.Stat(filepath.Join(g.dir, offeringFile))
	return err == nil
}

// handOver asks the game for its state, and returns nil if it exits without giving any.
func (g *game) handOver(ctx context.Context) ([]byte, error) {
	g.dismissed.Store(true)
	if err := os.WriteFile(filepath.Join(g.dir, wantedFile), nil, 0o600); err != nil {
		return nil, err
	}
	select {
	case <-g.ended:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(handOverLimit):
		return nil, errors.New("the game did not call corostate.Offer for " + handOverLimit.String())
	}
	state, err := os.ReadFile(filepath.Join(g.dir, stateFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil // Offer has said why
	}
	return state, err
}

// stop ends the game, if it still runs, and removes its files.
func (g *game) stop() error {
	g.dismissed.Store(true)
	g.askToStop()
	<-g.ended
	return os.RemoveAll(g.dir)
}
