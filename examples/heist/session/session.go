// Package session adds to a game of heist what stands outside its time: the rewind, and
// quick save and quick load. The scripts know nothing of either.
package session

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/corogen/corogen/examples/heist/script"
	"github.com/corogen/corogen/runtime/corostate"
)

// Reach is the number of ticks that can be rewound.
const Reach = int(5 * time.Second / script.Step)

// ErrNoSave is returned by Load before the first Save.
var ErrNoSave = errors.New("there is no save yet")

// A Store keeps one save.
type Store interface {
	// Read returns an error that wraps [fs.ErrNotExist] if nothing was ever written.
	Read() ([]byte, error)
	// Write keeps the old save if it fails.
	Write(data []byte) error
}

// A Session is one player's game, with its past.
type Session struct {
	// Game is replaced by Load.
	Game *script.Game
	// Tick counts the Updates that have led to the present. Rewind lowers it.
	Tick int
	// Took is the real time of the latest tick, without its checkpoint.
	Took time.Duration

	store       Store
	history     *corostate.History
	checkpoints []int // the ticks that history holds, oldest first
}

// New takes over game and its scheduler.
func New(game *script.Game, store Store) *Session {
	return &Session{Game: game, store: store}
}

// Update plays one step, and remembers the moment before it.
func (s *Session) Update(in script.Input) error {
	err := s.remember()
	start := time.Now()
	s.Game.Update(in)
	s.Took = time.Since(start)
	s.Tick++
	return err
}

func (s *Session) remember() error {
	switch {
	case s.Game.World.Crowd: // five seconds of 10,000 guards would take gigabytes
		s.forget()
		return nil
	case s.Game.Paused(): // time in the menu must not push the game out of reach
		return nil
	case s.history == nil:
		s.history = corostate.NewHistory(s.Game, Reach)
	}
	switch err := s.history.Save(s.Tick); {
	case errors.Is(err, corostate.ErrBusy): // the crowd's last searches have yet to stop
		return nil
	case err != nil:
		return err
	}
	s.checkpoints = append(s.checkpoints[max(len(s.checkpoints)+1-Reach, 0):], s.Tick)
	return nil
}

func (s *Session) forget() {
	if s.history != nil {
		s.history.Close()
	}
	s.history, s.checkpoints = nil, nil
}

// Past returns the number of ticks that can still be rewound.
func (s *Session) Past() int { return len(s.checkpoints) }

// Rewind goes back by so many ticks, or as far as it can.
func (s *Session) Rewind(ticks int) error {
	kept := max(len(s.checkpoints)-ticks, 0)
	if kept == len(s.checkpoints) {
		return nil
	}
	if err := s.history.Restore(s.checkpoints[kept]); err != nil {
		return err
	}
	s.Tick, s.checkpoints = s.checkpoints[kept], s.checkpoints[:kept]
	return nil
}

// Save puts the game in the store.
func (s *Session) Save() error {
	data, err := corostate.Marshal(s.Game)
	if err != nil {
		return err
	}
	return s.store.Write(data)
}

// Load replaces the game with the one in the store. If it fails, the game goes on.
func (s *Session) Load() error {
	data, err := s.store.Read()
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoSave
	} else if err != nil {
		return err
	}
	game, _, err := corostate.Unmarshal[script.Game](data)
	if err != nil {
		return fmt.Errorf("the save cannot be read: %w", err)
	}
	s.Close()
	s.Game = game
	return nil
}

// Close ends the game's coroutines.
func (s *Session) Close() {
	s.forget()
	s.Game.Scheduler().Close()
}
