package reload

import (
	"bytes"
	"context"
)

// A Stage runs one build of a game at a time.
type Stage struct {
	Dir  string   // for its files; the caller removes it after Close
	Args []string // the game's
	Env  []string
	// Log tells the user what the stage does.
	Log func(event string)
	// Ended is called, on another goroutine, when a game exits unasked. The error is nil for status 0.
	Ended func(error)

	game    *game
	program Program
	// state is the last that was handed over. It is kept, so that a build that crashes costs no progress.
	state []byte
}

// Show replaces the game with program, unless that is what runs already.
func (s *Stage) Show(ctx context.Context, program Program) error {
	event := "started"
	if old := s.game; old != nil {
		event = "restarted"
		if old.isRunning() && bytes.Equal(program.Code, s.program.Code) {
			return nil
		}
		if old.isRunning() && old.canHandOver() {
			var err error
			if s.state, err = old.handOver(ctx); err != nil && ctx.Err() == nil {
				s.Log(err.Error() + ", so it starts afresh")
			}
		}
		if err := s.Close(); err != nil || ctx.Err() != nil {
			return err
		}
	}
	if s.state != nil {
		event = "reloaded"
	}
	s.Log(event + " " + program.Name)
	game, err := s.launch(program)
	if err == nil {
		s.game, s.program = game, program
	}
	return err
}

// Close stops the game and waits for its end.
func (s *Stage) Close() error {
	game := s.game
	if game == nil {
		return nil
	}
	s.game = nil
	return game.stop()
}
