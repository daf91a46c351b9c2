//go:build !corofibers

package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/examples/duel/fight"
	"github.com/corogen/corogen/examples/duel/netplay"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// duel runs two bots over loopback, faster than real time, until done or an error.
func duel(t *testing.T, w weather, done func(*arena) bool) (*arena, error) {
	a := &arena{weather: w, spectator: new(netplay.Spectator)}
	a.seat(0, newBot(1))
	a.seat(1, newBot(2))
	t.Cleanup(a.close)
	s := coro.NewScheduler()
	defer s.Close()
	var err error
	h := s.Start(a.localTask().Into(&err))
	for deadline := time.Now().Add(time.Minute); !h.Done() && !done(a); s.Tick(fight.Step) {
		if time.Now().After(deadline) {
			t.Fatal("the duel is stuck:", a.lines(false))
		}
	}
	return a, err
}

var storm = weather{delay: 60 * time.Millisecond, jitter: 80 * time.Millisecond, loss: 0.25}

func TestPeersAndALateSpectatorAgreeOnEveryConfirmedTick(t *testing.T) {
	const ticks = 2000
	a, err := duel(t, storm, func(a *arena) bool {
		return min(a.players[0].Agreed, a.players[1].Agreed, a.spectator.Tick()) >= ticks
	})
	if err != nil {
		t.Fatal(err)
	}
	left, right, joined := a.players[0], a.players[1], a.spectator.JoinedAt
	if !slices.Equal(left.Sums()[:ticks], right.Sums()[:ticks]) {
		t.Error("the peers' checksums differ")
	}
	if joined == 0 || joined > ticks/2 || !slices.Equal(a.spectator.Sums[:ticks-joined], right.Sums()[joined:ticks]) {
		t.Errorf("the spectator joined at tick %d; want it late, and with the peers' checksums", joined)
	}
	if left.Rollbacks == 0 || right.Rollbacks == 0 {
		t.Errorf("%d and %d rollbacks, want some on both sides", left.Rollbacks, right.Rollbacks)
	}
	if f := &left.Match.Fighters; f[0].Wins+f[1].Wins == 0 {
		t.Error("no round has ended")
	}
	if screen := strings.Join(a.lines(true), "\n"); strings.Count(screen, "agreed to") != 3 || !strings.Contains(screen, "[#") {
		t.Errorf("the screen lacks a checksum or a health bar:\n%s", screen)
	}
}

// A rollback would undo the change, so these peers exchange every input before the next tick.
func TestAPlantedDesyncIsReportedAtItsTick(t *testing.T) {
	const planted = 137
	peers := [2]*netplay.Peer{netplay.NewPeer(0), netplay.NewPeer(1)}
	defer peers[0].Close()
	defer peers[1].Close()
	bots := [2]*bot{newBot(1), newBot(2)}
	for tick := range planted + 50 {
		if tick == planted {
			peers[1].Match.Fighters[0].Wins++
		}
		for i, p := range peers {
			if err := p.Advance(bots[i].input(&p.Match.Fighters[i])); err != nil {
				t.Fatal(err)
			}
		}
		updates := [2]netplay.Update{peers[0].Update(), peers[1].Update()}
		for i, p := range peers {
			u := updates[1-i]
			if tick < planted+10 && tick > planted-10 {
				u.Sums.Values = nil // news of the desync comes late
			}
			if err := p.Receive(u); err != nil {
				if d, ok := errors.AsType[*netplay.Desync](err); !ok || d.Tick != planted {
					t.Errorf("got %v, want a desync at tick %d", err, planted)
				}
				return
			}
		}
	}
	t.Error("no desync was reported")
}

func TestAPeerWaitsForOneThatIsSilent(t *testing.T) {
	ticks := 0
	a, err := duel(t, weather{loss: 1}, func(*arena) bool { ticks++; return ticks > 100 })
	if err != nil || a.players[0].Tick() != netplay.MaxGuesses {
		t.Errorf("at tick %d with error %v, want tick %d", a.players[0].Tick(), err, netplay.MaxGuesses)
	}
}

func TestTheFightHidesNoState(t *testing.T) {
	corotest.SyncTest(t, 600, fight.New, func(m *fight.Match, tick int) {
		random := rand.New(rand.NewPCG(uint64(tick/15), 0))
		moves := []fight.Input{fight.Cast, fight.Kick, fight.Punch, fight.Block}
		m.Play([2]fight.Input{append(moves, fight.Right, fight.Right)[random.IntN(6)], append(moves, fight.Left, fight.Left)[random.IntN(6)]})
	})
}
