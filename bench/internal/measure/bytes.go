package measure

import "github.com/corogen/corogen/bench/internal/remote"

// Bytes returns the heap and stack that each peer holds after t.Warm steps, divided by t.N.
func (b Bench) Bytes(t Trial) (Figures, error) {
	figures := Figures{}
	for _, peer := range b.peersOf(t) {
		before := remote.BytesInUse()
		e, err := b.enter(t, peer)
		if err != nil {
			return nil, err
		}
		steps := t.Warm
		if peer.Blocks() {
			steps = 2 // a stack is as large after its first step as it will get
		}
		var reply remote.Reply
		if _, err = e.run(steps); err == nil {
			reply, err = e.run(0)
		}
		if e.local != nil {
			reply.Bytes = remote.BytesInUse() - before
		}
		if e.close(); err != nil {
			return nil, err
		}
		if reply.Bytes > 0 {
			figures[peer] = float64(reply.Bytes) / float64(t.N)
		}
	}
	return figures, nil
}
