package coro_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func sentry(co *coro.Co) {
	co.Sleep(time.Second)
	lookOut(co) // sentry
}

//coro:task
func lookOut(co *coro.Co) {
	co.Park(co.Waker()) // lookOut
}

func TestSnapshotGivesTheChainOfCalls(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	h := s.Start(sentryTask())
	for range 4 {
		s.Tick(time.Second)
	}
	info := s.Snapshot()[0]
	equal(t, "handle", info.Handle, h)
	equal(t, "state", info.State, coro.Parked)
	equal(t, "waited", info.Waited, 2*time.Second)
	equal(t, "calls", positions(info.Calls), marked(t, "dump_test.go", "lookOut", "sentry"))
}

func TestDump(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	s.Tick(time.Minute)
	g := s.NewGroup()
	g.SetName("guard 7")
	never := coro.UntilTask(func() bool { return false })
	g.Start(coro.RaceTask(never, coro.SleepTask(5*time.Second))).SetName("two\nlines")
	s.Start(coro.SleepTask(time.Hour))
	s.Start(passTask(99))
	s.Start(foreverTask())
	for range 3 {
		s.Tick(time.Second)
	}
	g.SetSpeed(0)
	s.Start(foreverTask())
	calls := regexp.MustCompile(`(?m)^ +\S+ \(\w+\.go:\d+\).*\n`)
	equal(t, "dump", calls.ReplaceAllString(s.Dump(), ""), `7 live at 1m3s
coroutine "two\nlines" in group "guard 7": waiting for arms for 2s, paused
    coroutine in group "guard 7": polling for 2s, paused
    coroutine in group "guard 7": sleeping for 2s, 3s left, paused
coroutine: sleeping for 2s, 59m58s left
coroutine: waiting ticks for 2s
coroutine: yielded for 2s
coroutine: ready
`)
	equal(t, "steps", s.Stats().Resumed, 2)
	equal(t, "live", s.Stats().Live, 7)
}

func TestSnapshotsOfParts(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	g := s.NewGroup()
	loner := s.Start(foreverTask())
	g.Start(familyTask(foreverTask(), familyTask(passTask(9), sentryTask()), foreverTask()))
	g.Start(coro.RaceTask(sentryTask(), foreverTask()))
	s.Start(foreverTask())
	ticks(s, 2)
	all := s.Snapshot()
	equal(t, "group", fmt.Sprint(g.Snapshot()), fmt.Sprint(all[1:3]))
	for todo := all; len(todo) > 0; todo = append(todo[1:], todo[0].Children...) {
		info, _ := todo[0].Handle.Info()
		equal(t, "coroutine", info.String(), todo[0].String())
	}
	loner.Cancel()
	g.Cancel()
	_, live := loner.Info()
	equal(t, "a cancelled one is live", live, false)
	equal(t, "members", len(g.Snapshot()), 0)
}

func TestDumpFromATask(t *testing.T) {
	dump := ""
	coro.Run(withSchedulerTask(func(s *coro.Scheduler) { dump = s.Dump() }, passTask(0)))
	equal(t, dump, strings.Contains(dump, "coroutine: running"), true)
}

func TestWatchdogReportsALongParkOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		began := time.Now()
		coro.Run(coro.RaceTask(sentryTask(), coro.SleepTask(time.Hour)), coro.Watchdog(time.Minute, func(s coro.Stall) {
			j.add(s.Calls[0].Task, " ", s.Spinning, " ", time.Since(began))
		}))
		j.expect(t, "lookOut false 1m15s")
	})
}

//coro:task
func spin(co *coro.Co) {
	for {
		coro.Race(co, coro.SleepTask(0), coro.SleepTask(0))
	}
}

func TestWatchdogEndsATickThatWouldNot(t *testing.T) {
	var j journal
	s := coro.NewScheduler(coro.Watchdog(time.Minute, func(s coro.Stall) {
		j.add(s.Calls[0].Task, " ", strings.Contains(s.String(), "add a Yield"))
	}))
	defer s.Close()
	s.Start(spinTask())
	s.Start(stepTask(&j, "bystander", passTask(1)))
	ticks(s, 2)
	j.expect(t, "bystander+ spin true bystander! bystander- spin true")
}

func TestWaitsOfYearsAreReportedExactly(t *testing.T) {
	const day = 24 * time.Hour
	reports := 0
	s := coro.NewScheduler(coro.Watchdog(60*day, func(coro.Stall) { reports++ }))
	defer s.Close()
	s.Tick(30 * day)
	g := s.NewGroup()
	s.Start(lookOutTask())
	s.Start(foreverTask())
	s.Start(passTask(1000))
	s.Start(coro.AllTask(coro.UntilTask(func() bool { return false })))
	s.Start(coro.SleepTask(1000 * day))
	g.Start(coro.SleepTask(1000 * day))
	s.Tick(0)
	for days := time.Duration(1); days <= 400; days++ {
		s.Tick(day)
		for i, info := range s.Snapshot() {
			if info.Waited != days*day || info.State == coro.Sleeping && info.Left != (1000-days)*day {
				t.Fatalf("on day %d, number %d is %v", days, i, info)
			}
		}
	}
	equal(t, "reports", reports, 1)
}
