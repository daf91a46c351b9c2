// Peer runs one of scene.Released for package remote: "peer PEER KIND N". The benchmark
// builds it against the release, and for wasm.
package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/corogen/corogen/bench/internal/remote"
	"github.com/corogen/corogen/bench/internal/scene"
)

func main() {
	if len(os.Args) == 4 {
		kind, found := scene.FindReleased(os.Args[2])
		if n, err := strconv.Atoi(os.Args[3]); found && err == nil {
			remote.Serve(kind, scene.Peer(os.Args[1]), n)
			return
		}
	}
	fmt.Fprintln(os.Stderr, "usage: peer PEER KIND N")
	os.Exit(2)
}
