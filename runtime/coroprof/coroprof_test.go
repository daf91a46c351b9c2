package coroprof_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/trace"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coroprof"
)

//coro:task
func patrol(co *coro.Co, search coro.Task) {
	coro.Await(co, search)
}

//coro:task
func search(co *coro.Co, effort time.Duration) {
	for {
		for began := time.Now(); time.Since(began) < effort; {
		}
		co.Yield()
	}
}

//coro:task
func guard(co *coro.Co) {
	coro.Race(co, searchTask(0), coro.SleepTask(time.Hour))
}

//coro:task
func alternate(co *coro.Co) {
	for {
		left(co)
		right(co)
	}
}

//coro:task
func left(co *coro.Co) { co.Yield() }

//coro:task
func right(co *coro.Co) { co.Yield() }

// chains returns the values of a profile by "outer;inner", after a trip through its bytes.
func chains(t *testing.T, p *profile.Profile) map[string][2]int64 {
	t.Helper()
	var file bytes.Buffer
	if err := p.Write(&file); err != nil {
		t.Fatal(err)
	}
	p, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][2]int64{}
	for _, sample := range p.Sample {
		var names []string
		for _, location := range slices.Backward(sample.Location) {
			names = append(names, location.Line[0].Function.Name)
		}
		key := strings.Join(names, ";")
		values[key] = [2]int64{values[key][0] + sample.Value[0], values[key][1] + sample.Value[1]}
	}
	return values
}

func newGame(t *testing.T, tasks ...coro.Task) (*coro.Scheduler, *coroprof.Profiler) {
	if abi.Fibers {
		t.Skip("on fibers the chains also hold closures")
	}
	s := coro.NewScheduler()
	t.Cleanup(s.Close)
	for _, task := range tasks {
		s.Start(task)
	}
	s.Tick(0)
	return s, coroprof.New(s)
}

func TestStepsArePutDownToTheirWholeChains(t *testing.T) {
	const ticks, effort = 10, 200 * time.Microsecond
	s, p := newGame(t, patrolTask(searchTask(effort)), guardTask(), alternateTask())
	recording := p.Start()
	for range ticks {
		s.Tick(0)
	}
	recorded := recording.Stop()
	s.Tick(0)

	got, steps := chains(t, recorded), map[string]int64{}
	for chain, values := range got {
		steps[chain] = values[0]
	}
	want := map[string]int64{"patrol;search": ticks, "guard;search": ticks, "alternate;left → right": ticks / 2, "alternate;right → left": ticks / 2}
	if !maps.Equal(steps, want) {
		t.Errorf("got the steps %v, want %v", steps, want)
	}
	if took := time.Duration(got["patrol;search"][1]); took < ticks*effort/2 {
		t.Errorf("the search that spins for %v was given %v", ticks*effort, took)
	}
	line := recorded.Sample[0].Location[1].Line[0]
	source, err := os.ReadFile(line.Function.Filename)
	if err != nil || !strings.Contains(strings.Split(string(source), "\n")[line.Line-1], "coro.Await(co, search)") {
		t.Errorf("patrol is said to wait at %s:%d (%v)", line.Function.Filename, line.Line, err)
	}
}

func TestLiveCountsCoroutinesAndTheirBytes(t *testing.T) {
	_, p := newGame(t, searchTask(0), searchTask(0), searchTask(0), patrolTask(searchTask(0)))
	got := chains(t, p.Live())
	alone, called := got["search"], got["patrol;search"]
	if len(got) != 2 || alone[0] != 3 || called[0] != 1 || alone[1]/3 < 30 || called[1] <= alone[1]/3 {
		t.Errorf("got %v", got)
	}
}

func TestAProfilerThatIsIdleAllocatesNothing(t *testing.T) {
	s, p := newGame(t, searchTask(0))
	p.Start().Stop()
	if n := testing.AllocsPerRun(100, func() { s.Tick(0) }); n != 0 {
		t.Errorf("%v allocations in a Tick", n)
	}
}

func get(t *testing.T, mux *http.ServeMux, path string) (status int, p *profile.Profile) {
	w := httptest.NewRecorder()
	mux.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), "GET", path, nil))
	p, _ = profile.Parse(w.Body)
	return w.Code, p
}

func TestServesWhileTheGameTicks(t *testing.T) {
	s, p := newGame(t, patrolTask(searchTask(0)))
	mux := http.NewServeMux()
	p.Register(mux)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	defer func() { stop(); <-stopped }()
	go func() {
		defer close(stopped)
		for ctx.Err() == nil {
			s.Tick(0)
		}
	}()

	if _, live := get(t, mux, "/debug/coro/live"); live == nil || chains(t, live)["patrol;search"][0] != 1 {
		t.Errorf("the live profile is %v", live)
	}
	for steps := int64(0); steps == 0; { // a busy machine may not tick in so short a time
		_, recorded := get(t, mux, "/debug/coro/profile?seconds=0.02")
		if recorded == nil || len(recorded.Sample) > 1 {
			t.Fatalf("the profile is %v", recorded)
		}
		for _, values := range chains(t, recorded) {
			steps = values[0]
		}
	}
	for path, want := range map[string]int{"": 200, "profile?seconds=0": 400, "profile?seconds=NaN": 400, "profile?seconds=1e30": 400, "other": 404} {
		if status, _ := get(t, mux, "/debug/coro/"+path); status != want {
			t.Errorf("%q gives status %d, want %d", path, status, want)
		}
	}
	if status, _ := get(t, http.DefaultServeMux, "/debug/coro/"); status != http.StatusNotFound {
		t.Errorf("the default mux answers with status %d", status)
	}
}

//coro:task
func waitForOwnProfile(co *coro.Co) int {
	p, answer := coroprof.New(co.Scheduler()), new(coro.Future[int])
	go func() {
		live, _ := p.AwaitLive(context.Background())
		answer.Resolve(len(live.Sample))
	}()
	return answer.Wait(co)
}

func TestLiveWakesARunThatIsIdle(t *testing.T) {
	if samples := coro.Run(waitForOwnProfileTask()); samples != 1 {
		t.Errorf("got %d samples, want 1", samples)
	}
}

func TestTicksAndNamesShowInTheExecutionTrace(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	s.Start(guardTask()).SetName("north tower")
	s.Start(searchTask(0))
	s.Tick(0)
	var recorded bytes.Buffer
	if err := trace.Start(&recorded); err != nil {
		t.Skip(err)
	}
	for range 3 {
		s.Tick(0)
	}
	trace.Stop()

	path := filepath.Join(t.TempDir(), "trace.out")
	if err := os.WriteFile(path, recorded.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	events, err := exec.Command("go", "tool", "trace", "-d=parsed", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, region := range []string{"coro.Tick", "north tower"} {
		if n := strings.Count(string(events), fmt.Sprintf("Type=%q", region)); n != 2*3 {
			t.Errorf("%d events begin or end the region %q, want 6", n, region)
		}
	}
}
