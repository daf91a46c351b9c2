//go:build !js

package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/corogen/corogen/examples/heist/session"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coroprof"
)

var (
	savePath       = flag.String("save", "", "keep the quick save in `file` (default corogen-heist/quick.save in the user's configuration directory)")
	profileAddress = flag.String("profile", "", "serve profiles of the scripts at `host:port`")
)

// A host is the platform's side of the game. On the desktop it serves profiles.
type host struct {
	profiled *coro.Scheduler
	profiles atomic.Pointer[http.ServeMux]
}

func (h *host) open() (session.Store, error) {
	if *profileAddress != "" {
		listener, err := net.Listen("tcp", *profileAddress)
		if err != nil {
			return nil, err
		}
		log.Printf("profiles are at http://%s/debug/coro/", listener.Addr())
		h.profiles.Store(http.NewServeMux())
		go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.profiles.Load().ServeHTTP(w, r) }))
	}
	if *savePath != "" {
		return session.File(*savePath), nil
	}
	dir, err := os.UserConfigDir()
	return session.File(filepath.Join(dir, "corogen-heist", "quick.save")), err
}

// update moves the profiler to the scheduler of a game that was just loaded.
func (h *host) update(a *app) {
	if s := a.session.Game.Scheduler(); *profileAddress != "" && s != h.profiled {
		mux := http.NewServeMux()
		coroprof.New(s).Register(mux)
		h.profiled = s
		h.profiles.Store(mux)
	}
}
