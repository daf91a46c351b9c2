# Each target needs only Go, except where it says otherwise.

MODULES = . bench examples/heist examples/tutorial

.PHONY: demo test generate golden apidiff fuzz fuzz-edits bench bench-net dist duel game game-dev game-web test-browser

# Generate the patrol example and run it.
demo:
	go generate ./examples/patrol
	go run ./examples/patrol

# Check that generated code is fresh, then test it lowered and on fibers.
# -short leaves the slowest scripts to .ci/run, and the golden programs on fibers to make golden.
test:
	for module in $(MODULES); do go -C $$module tool corogen check ./... || exit; done
	go test -short ./...
	go test -tags corofibers ./runtime/... ./examples/...
	go test -tags coronetstd ./runtime/coronet ./examples/echo
	go -C bench test ./...
	go -C examples/tutorial test ./...
	go -C examples/heist test ./script ./session
	go -C examples/heist test -tags corofibers ./script

# Regenerate the project's own tasks, after a change to them or to the compiler.
generate:
	for module in $(MODULES); do go -C $$module tool corogen ./... || exit; done

# Record golden/ from the test programs that compile and print what they should.
golden:
	go test ./lower/internal/goldentest -update

# Check that the public packages still have the API of each release.
apidiff:
	for release in testdata/released/*; do go -C .ci/apidiff run . ../.. ../../$$release/api || exit; done

# Compare random programs, lowered and on fibers. SEED is the first of them.
# With GOTOOLCHAIN=go1.27.3 they also use that release's new forms.
PROGRAMS = 20000
SEED = 1
fuzz:
	go test ./lower/internal/fuzz -run Agrees -v -timeout 0 -programs $(PROGRAMS) -seed $(SEED)

# Save random games, edit them at random, and load the saves.
GAMES = 2000
fuzz-edits:
	go test ./lower/internal/editfuzz -v -timeout 0 -programs $(GAMES) -seed $(SEED)

# Print the tables of docs/performance.md. It skips the peers that need g++ or node, if missing.
bench:
	go -C bench run .

# Measure coronet beside package net, on Linux.
bench-net:
	go -C bench run ./net

# Build release archives into dist/.
dist:
	go run ./cmd/corogen/internal/dist

# Two bots fight in the terminal, with rollback over a bad loopback network.
duel:
	go run ./examples/duel -for 30s

game:
	go -C examples/heist run .

# Play the heist with hot reload: save a script, and the running game goes on with it.
game-dev:
	go -C examples/heist tool corogen run .

game-web:
	go -C examples/heist run ./web

# Play the heist's wasm in a headless browser. It needs npm, and Chromium on the PATH or in CHROMIUM.
test-browser:
	cd examples/heist/web && npm install --no-package-lock --no-audit --no-fund && npm test
