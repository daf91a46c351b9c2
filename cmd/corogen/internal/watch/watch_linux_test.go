package watch

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A session runs a job that reads one file, and stops in each run until the test has seen what it read.
type session struct {
	t     *testing.T
	file  string
	reads chan string
}

func start(t *testing.T) *session {
	root := t.TempDir()
	s := &session{t, filepath.Join(root, "world", "npc", "guard.go"), make(chan string)}
	s.save("first")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- Run(ctx, func() (Outcome, error) {
			dirs := []string{root}
			text, err := os.ReadFile(s.file)
			if err == nil {
				dirs = append(dirs, filepath.Dir(s.file))
			}
			select {
			case s.reads <- string(text):
			case <-ctx.Done():
			}
			return Outcome{Dirs: dirs}, nil
		})
	}()
	t.Cleanup(func() {
		cancel()
		s.must(<-ended)
	})
	s.expect("first")
	s.expect("first") // the run that follows the new watches
	return s
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) save(text string) {
	s.must(os.MkdirAll(filepath.Dir(s.file), 0o777))
	s.must(os.WriteFile(s.file, []byte(text), 0o666))
}

func (s *session) expect(text string) {
	s.t.Helper()
	for deadline := time.After(time.Minute); ; {
		select {
		case got := <-s.reads:
			if got == text {
				return
			}
		case <-deadline:
			s.t.Fatalf("the job never read %q", text)
		}
	}
}

// expectEdits makes more edits than there can be runs still due from earlier events.
func (s *session) expectEdits() {
	s.t.Helper()
	for i := range 5 {
		s.save(strconv.Itoa(i))
		s.expect(strconv.Itoa(i))
	}
}

func TestDirectoryComesBack(t *testing.T) {
	for name, remove := range map[string]func(npc, world string) error{
		"removed":        func(npc, _ string) error { return os.RemoveAll(npc) },
		"renamed":        func(npc, _ string) error { return os.Rename(npc, npc+"2") },
		"parent removed": func(_, world string) error { return os.RemoveAll(world) },
		"parent renamed": func(_, world string) error { return os.Rename(world, world+"2") },
		"root removed":   func(_, world string) error { return os.RemoveAll(filepath.Dir(world)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			npc := filepath.Dir(s.file)
			s.must(remove(npc, filepath.Dir(npc)))
			s.expect("")
			s.expectEdits()
		})
	}
}

func TestDirectoryIsReplacedDuringAnOverflow(t *testing.T) {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || limit > 1<<17 {
		t.Skipf("cannot fill a queue of %q events", text)
	}
	root := t.TempDir()
	s := &session{t, filepath.Join(root, "npc", "guard.go"), make(chan string)}
	s.save("first")
	npc, runs := filepath.Dir(s.file), 0
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// Run takes no events during a job, so the job is what floods the queue.
	s.must(Run(ctx, func() (Outcome, error) {
		if runs++; runs == 2 {
			for range limit {
				s.must(os.Chmod(s.file, 0o666)) // two names, as the system merges an event with its twin
				s.must(os.Chmod(npc, 0o777))
			}
			s.must(os.Rename(npc, filepath.Join(t.TempDir(), "old")))
		}
		if runs == 10 {
			cancel()
		} else if runs >= 2 {
			s.save(strconv.Itoa(runs)) // which alone keeps the runs coming
		}
		return Outcome{Dirs: []string{npc}}, nil
	}))
	if runs < 10 {
		t.Errorf("edits went unseen after %d runs", runs)
	}
}
