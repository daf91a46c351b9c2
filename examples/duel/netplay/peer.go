// Package netplay keeps two copies of a match in step by rollback. It has no sockets: its
// messages may be lost, repeated and reordered on their way.
//
// A peer plays its own input at once, and guesses that the other player still holds what they last did.
// When the real input comes and differs, it restores the checkpoint of that tick and plays on again.
// A tick is confirmed once both inputs are known. Peers compare their checksums of each such tick.
package netplay

import (
	"fmt"
	"slices"

	"github.com/corogen/corogen/examples/duel/fight"
	"github.com/corogen/corogen/runtime/corostate"
)

const (
	// MaxGuesses is how many ticks a peer plays past the other's last known input.
	MaxGuesses = 20
	// batch is the most ticks in one message, which keeps it within a datagram.
	batch = 32
)

// A Desync is the first tick after which two copies of the match differed.
type Desync struct {
	Tick         int
	Ours, Theirs uint64
}

func (d *Desync) Error() string {
	return fmt.Sprintf("desync at tick %d: checksum %016x here and %016x there", d.Tick, d.Ours, d.Theirs)
}

// An Update repeats all that the other peer has not acknowledged, so that a lost one does no harm.
type Update struct {
	Inputs Run[fight.Input]
	Sums   Run[uint64]
	// How many of the receiver's inputs the sender has, and how many checksums it has compared.
	Received, Agreed int
}

// A Run has a value for each of some consecutive ticks.
type Run[T any] struct {
	First  int
	Values []T
}

func runOf[T any](values []T, first int) Run[T] {
	first = min(max(first, 0), len(values))
	return Run[T]{first, slices.Clone(values[first:min(first+batch, len(values))])}
}

// from returns the values from tick on, or none if the run does not hold that tick.
func (r Run[T]) from(tick int) []T {
	if r.First < 0 || tick < r.First || tick-r.First > len(r.Values) {
		return nil
	}
	return r.Values[tick-r.First:]
}

// A Peer is one player's copy of the match.
type Peer struct {
	Match *fight.Match
	Side  int
	// Agreed is the number of ticks whose checksums both peers have found equal.
	Agreed int
	// Rollbacks counts the wrong guesses, and Replayed the ticks that they cost.
	Rollbacks, Replayed int

	history *corostate.History
	own     []fight.Input    // for every tick played
	theirs  []fight.Input    // as far as they have come
	played  [][2]fight.Input // with guesses after the confirmed ticks
	sums    []uint64         // after each tick played

	theyReceived, theyAgreed int
}

// NewPeer returns the peer of the player on one side, 0 or 1.
func NewPeer(side int) *Peer {
	m := fight.New()
	return &Peer{Match: m, Side: side, history: corostate.NewHistory(m, MaxGuesses)}
}

// Close ends the match.
func (p *Peer) Close() {
	p.history.Close()
	p.Match.Close()
}

// Tick returns the number of ticks played.
func (p *Peer) Tick() int { return len(p.own) }

// Sums returns the checksum after each confirmed tick.
func (p *Peer) Sums() []uint64 { return p.sums[:p.confirmed()] }

func (p *Peer) confirmed() int { return min(len(p.own), len(p.theirs)) }

// Advance plays the next tick, unless the other peer has fallen too far behind.
func (p *Peer) Advance(in fight.Input) error {
	if len(p.own)-len(p.theirs) >= MaxGuesses {
		return nil
	}
	p.own = append(p.own, in)
	return p.catchUp()
}

// inputs returns what is now known, or guessed, of a tick's inputs.
func (p *Peer) inputs(tick int) (both [2]fight.Input) {
	both[p.Side] = p.own[tick]
	if len(p.theirs) > 0 {
		both[1-p.Side] = p.theirs[min(tick, len(p.theirs)-1)]
	}
	return both
}

// catchUp plays up to the present, with a checkpoint before each tick.
func (p *Peer) catchUp() error {
	for tick := len(p.played); tick < len(p.own); tick++ {
		if err := p.history.Save(tick); err != nil {
			return err
		}
		p.Match.Play(p.inputs(tick))
		sum, err := corostate.Checksum(p.Match)
		if err != nil {
			return err
		}
		p.played, p.sums = append(p.played, p.inputs(tick)), append(p.sums, sum)
	}
	return nil
}

// rewind goes back to before a tick, if that has been played.
func (p *Peer) rewind(tick int) error {
	if tick == len(p.played) {
		return nil
	}
	p.played, p.sums = p.played[:tick], p.sums[:tick]
	return p.history.Restore(tick)
}

// Update returns the message to send to the other peer.
func (p *Peer) Update() Update {
	return Update{runOf(p.own, p.theyReceived), runOf(p.Sums(), p.theyAgreed), len(p.theirs), p.Agreed}
}

// Receive takes the other peer's Update. Its error may be a [*Desync].
func (p *Peer) Receive(u Update) error {
	p.theyReceived, p.theyAgreed = max(p.theyReceived, u.Received), max(p.theyAgreed, u.Agreed)
	tick := p.confirmed()
	p.theirs = append(p.theirs, u.Inputs.from(len(p.theirs))...)
	for tick < len(p.played) && p.played[tick] == p.inputs(tick) {
		tick++
	}
	if tick < len(p.played) {
		p.Rollbacks++
		p.Replayed += len(p.played) - tick
	}
	if err := p.rewind(tick); err != nil {
		return err
	}
	if err := p.catchUp(); err != nil {
		return err
	}

	theirs := u.Sums.from(p.Agreed)
	for _, sum := range theirs[:min(len(theirs), p.confirmed()-p.Agreed)] {
		if sum != p.sums[p.Agreed] {
			return &Desync{p.Agreed, p.sums[p.Agreed], sum}
		}
		p.Agreed++
	}
	return nil
}
