package coroprof

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/google/pprof/profile"
)

// tickLimit is how long a request for the live profile waits for a Tick.
const tickLimit = 10 * time.Second

const index = `<!doctype html>
<title>/debug/coro/</title>
<p>Give one of these addresses to <code>go tool pprof -http :8000</code>.
<ul>
<li><a href="profile?seconds=10">profile?seconds=10</a>: the time and the steps of each chain of tasks
<li><a href="live">live</a>: the live coroutines and their bytes
</ul>
`

// Register serves the profiles on mux, and nowhere else:
//
//	/debug/coro/                   a page with these two links
//	/debug/coro/profile?seconds=N  a [Recording] of N seconds, by default 30
//	/debug/coro/live               the profile of [Profiler.Live]
//
// For several schedulers, give each a mux of its own, and mount those with [http.StripPrefix].
func (p *Profiler) Register(mux *http.ServeMux) {
	mux.HandleFunc("GET /debug/coro/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, index) })
	mux.HandleFunc("GET /debug/coro/profile", p.serveRecording)
	mux.HandleFunc("GET /debug/coro/live", p.serveLive)
}

func (p *Profiler) serveRecording(w http.ResponseWriter, r *http.Request) {
	seconds, err := strconv.ParseFloat(cmp.Or(r.FormValue("seconds"), "30"), 64)
	if err != nil || !(0 < seconds && seconds <= 24*60*60) {
		refuse(w, http.StatusBadRequest, "seconds must be a positive number, and at most a day's")
		return
	}
	length := time.Duration(seconds * float64(time.Second))
	extendDeadline(w, r, length)
	recording := p.Start()
	select {
	case <-time.After(length):
	case <-r.Context().Done():
	}
	send(w, "profile", recording.Stop())
}

func (p *Profiler) serveLive(w http.ResponseWriter, r *http.Request) {
	extendDeadline(w, r, tickLimit)
	ctx, cancel := context.WithTimeout(r.Context(), tickLimit)
	defer cancel()
	if live, err := p.AwaitLive(ctx); err == nil {
		send(w, "live", live)
	} else {
		refuse(w, http.StatusServiceUnavailable, "the scheduler did not tick for "+tickLimit.String())
	}
}

// extendDeadline keeps the server's WriteTimeout from cutting off an answer that takes long by design.
func extendDeadline(w http.ResponseWriter, r *http.Request, by time.Duration) {
	if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(by + server.WriteTimeout)) // not every writer has one
	}
}

func send(w http.ResponseWriter, name string, p *profile.Profile) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	_ = p.Write(w) // it fails only if the client has gone
}

func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("X-Go-Pprof", "1") // so that go tool pprof prints the text
	http.Error(w, why, status)
}
