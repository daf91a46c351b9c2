package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/corogen/corogen/bench/internal/cpp"
	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/release"
	"github.com/corogen/corogen/bench/internal/remote"
	"github.com/corogen/corogen/bench/internal/report"
	"github.com/corogen/corogen/bench/internal/scene"
)

// A workshop is the directory in which the peers that are programs of their own are built.
type workshop string

// newBench returns corogen, and those of the peers that match a pattern and can be had.
func newBench(w workshop, pattern string) (b measure.Bench, err error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return b, err
	}
	b.Remote = map[scene.Peer]remote.Program{}
	for _, peer := range scene.Peers {
		if peer != scene.Corogen && !wanted.MatchString(string(peer)) {
			continue
		}
		var program string
		switch peer {
		case scene.CPP:
			program, err = w.program("cpp.exe", cpp.Build)
			b.Remote[peer] = remote.Program{program}
		case scene.Release:
			program, err = w.program("release.exe", func(program string) error { return buildRelease(program) })
			b.Remote[peer] = remote.Program{program, string(scene.Corogen)}
		}
		switch {
		case errors.Is(err, exec.ErrNotFound), errors.Is(err, release.ErrMissing):
			fmt.Fprintf(os.Stderr, "skipping %s: %v\n", peer, err)
			delete(b.Remote, peer)
			err = nil
		case err != nil:
			return b, err
		default:
			b.Peers = append(b.Peers, peer)
		}
	}
	return b, nil
}

// program returns the path of a program, which it builds unless it is there.
func (w workshop) program(name string, build func(program string) error) (string, error) {
	program, err := filepath.Abs(filepath.Join(string(w), name))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	return program, build(program)
}

func buildRelease(program string, env ...string) error {
	module, err := release.Checkout(program + ".source")
	if err != nil {
		return err
	}
	return buildPeer(module, program, append(env, "GOWORK=off", "GOFLAGS=-trimpath -buildvcs=false")...)
}

// buildPeer builds a module's package peer.
func buildPeer(module, program string, env ...string) error {
	cmd := exec.Command("go", "build", "-o", program, "github.com/corogen/corogen/bench/internal/peer")
	cmd.Dir, cmd.Env = module, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", filepath.Base(program), err, out)
	}
	return nil
}

// wasmRows measures one workload under node.
func wasmRows(b measure.Bench, _ []measure.Timing) ([]report.Row, error) {
	if _, err := exec.LookPath("node"); err != nil {
		fmt.Fprintln(os.Stderr, "skipping wasm: node is not installed")
		return nil, nil
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	runner := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js")
	wasm := []string{"GOOS=js", "GOARCH=wasm"}
	today := filepath.Join(*keep, "today.wasm") // never one that was kept
	if err := buildPeer(".", today, wasm...); err != nil {
		return nil, err
	}
	b.Peers = slices.DeleteFunc(slices.Clone(b.Peers), func(p scene.Peer) bool { return p == scene.CPP })
	b.Remote = map[scene.Peer]remote.Program{}
	for _, peer := range b.Peers {
		program, form := today, peer
		if peer == scene.Release {
			form = scene.Corogen
			program, err = workshop(*keep).program("release.wasm", func(program string) error { return buildRelease(program, wasm...) })
			if err != nil {
				return nil, err
			}
		}
		b.Remote[peer] = remote.Program{"node", runner, program, string(form)}
	}
	timings, err := b.Time(ticking(scene.Resume, 10_000, 30)...)
	if err != nil {
		return nil, err
	}
	return row("wasm: resume among 10,000", "ns/resume", besidePull)(b, timings)
}
