package netplay

import (
	"github.com/corogen/corogen/examples/duel/fight"
	"github.com/corogen/corogen/runtime/corostate"
)

// A Request asks a peer for what follows a spectator's last tick.
type Request struct {
	Joined bool
	Tick   int
}

// A Feed answers a Request with confirmed ticks only, so a spectator never rolls back.
type Feed struct {
	Save   []byte // for a spectator who has yet to join: the match before the first of the ticks
	Inputs Run[[2]fight.Input]
	Sums   Run[uint64]
}

// Answer returns the Feed for a spectator.
func (p *Peer) Answer(r Request) (Feed, error) {
	confirmed := p.confirmed()
	if r.Joined {
		return Feed{Inputs: runOf(p.played[:confirmed], r.Tick), Sums: runOf(p.Sums(), r.Tick)}, nil
	}
	// The present rests on guesses, so the save is taken in the past.
	if err := p.rewind(confirmed); err != nil {
		return Feed{}, err
	}
	save, err := corostate.Marshal(p.Match)
	if err != nil {
		return Feed{}, err
	}
	return Feed{Save: save, Inputs: Run[[2]fight.Input]{First: confirmed}}, p.catchUp()
}

// A Spectator joins at any time, also in the middle of a move, and then follows the inputs.
type Spectator struct {
	Match    *fight.Match // nil until it has joined
	JoinedAt int
	// Sums has the checksum after each tick since then. Each was equal to the peer's.
	Sums []uint64
}

// Tick returns the number of ticks that the match has had.
func (s *Spectator) Tick() int { return s.JoinedAt + len(s.Sums) }

// Request returns the message to send to a peer.
func (s *Spectator) Request() Request { return Request{s.Match != nil, s.Tick()} }

// Receive takes a peer's Feed. Its error may be a [*Desync].
func (s *Spectator) Receive(f Feed) (err error) {
	if s.Match == nil {
		s.JoinedAt = f.Inputs.First
		s.Match, _, err = corostate.Unmarshal[fight.Match](f.Save)
		return err
	}
	inputs, theirs := f.Inputs.from(s.Tick()), f.Sums.from(s.Tick())
	for i := range min(len(inputs), len(theirs)) {
		s.Match.Play(inputs[i])
		sum, err := corostate.Checksum(s.Match)
		if err != nil {
			return err
		}
		if sum != theirs[i] {
			return &Desync{s.Tick(), sum, theirs[i]}
		}
		s.Sums = append(s.Sums, sum)
	}
	return nil
}

// Close ends the spectator's copy of the match.
func (s *Spectator) Close() {
	if s.Match != nil {
		s.Match.Close()
	}
}
