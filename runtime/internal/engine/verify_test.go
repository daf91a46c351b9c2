package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestVerifyFindsEachKindOfDamage(t *testing.T) {
	// The slots of the scheduler that is damaged.
	const sleeper, poller, racer, leftArm, rightArm = 1, 2, 3, 4, 5
	for want, damage := range map[string]func(s *Scheduler, g *Group){
		"its record's position":         func(s *Scheduler, _ *Group) { s.slots.At(sleeper).Pos++ },
		"relations are zero":            func(s *Scheduler, _ *Group) { s.relations.of(poller).parent = racer },
		"every link is counted":         func(s *Scheduler, _ *Group) { s.callers.used++ },
		"siblings are linked":           func(s *Scheduler, _ *Group) { s.relations.of(rightArm).prev = 0 },
		"a group knows its members":     func(_ *Scheduler, g *Group) { g.len-- },
		"groups are counted":            func(s *Scheduler, _ *Group) { s.groups.paused++ },
		"knows its active inner groups": func(_ *Scheduler, g *Group) { g.outer.firstInner = nil },
		"timer agrees with its clock":   func(s *Scheduler, _ *Group) { s.relations.of(leftArm).waitEnd++ },
		"counts its live arms":          func(s *Scheduler, _ *Group) { s.relations.of(leftArm).join.pending++ },
		"one that has yielded is due":   func(s *Scheduler, _ *Group) { s.list.ClearDue(s.slots.At(poller).Pos) },
		"neither due nor queued":        func(s *Scheduler, _ *Group) { s.ready.add(s.slots.ID(sleeper)) },
		"there should be 3":             func(s *Scheduler, _ *Group) { s.timers.Remove(&s.slots, s.slots.At(sleeper)) },
		"no cancellation is pending":    func(s *Scheduler, _ *Group) { s.requestCancel(poller) },
		"a request to cancel is":        func(s *Scheduler, _ *Group) { s.record(poller).flags |= cancelRequested },
		"a shared Delta is everyone's":  func(s *Scheduler, _ *Group) { s.shareDelta(1, nil) },
	} {
		s := NewScheduler(Config{})
		g := s.NewGroup().NewGroup()
		s.Start(SleepTask(time.Hour).claim)
		s.Start(UntilTask(func() bool { return false }).claim)
		g.Start(NewTimeout[struct{}, Outcome[struct{}]](time.Hour, SleepTask(time.Hour)).claim)
		s.Tick(time.Second)
		if err := Verify(s); err != nil {
			t.Fatal(err)
		}
		damage(s, g)
		if err := Verify(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAGameLinksNoVerifier(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("cannot run the go command")
	}
	file := filepath.Join(t.TempDir(), "patrol")
	if out, err := exec.Command("go", "build", "-o", file, "../../../examples/patrol").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	program, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(program), "engine.(*Scheduler).Tick") {
		t.Fatal("the program does not name its functions")
	}
	if name := regexp.MustCompile(`runtime/internal/\w+\.(Verify|\(\*verifier)`).Find(program); name != nil {
		t.Errorf("the program has %s", name)
	}
}
