package target

import (
	"go/build/constraint"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestPortsAreTheToolchains(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "tool", "dist", "list").Output()
	if err != nil {
		t.Fatal(err)
	}
	for port := range strings.FieldsSeq(string(listed)) {
		if !slices.Contains(strings.Fields(portList), port) {
			t.Errorf("%s is missing; run go tool dist list >ports.txt", port)
		}
	}
}

func TestCanonicalIsTheSameOnEveryHost(t *testing.T) {
	hosts := []*Host{
		{Target: Target{GOOS: "linux", GOARCH: "386"}, ReleaseTags: []string{"go1.25", "go1.26"}},
		{Target: Target{GOOS: "darwin", GOARCH: "arm64", Cgo: true, Tags: "steam"}, ReleaseTags: []string{"go1.25", "go1.26", "go1.27"}},
	}
	for text, want := range map[string]string{
		"!steam":            " for linux/amd64",
		"darwin && debug":   " for darwin/arm64 with -tags debug",
		"go1.25":            " for linux/amd64",
		"!go1.25":           "none",
		"go1.27 && windows": " for windows/amd64 with -tags go1.27",
		"!go1.27":           " for linux/amd64",
		"go1.28 && !go1.27": "none",
	} {
		expr, err := constraint.Parse("//go:build " + text)
		if err != nil {
			t.Fatal(err)
		}
		for _, host := range hosts {
			got := "none"
			if found, ok := host.Canonical(expr, FloorOf("1.26.0")); ok {
				got = found.Describe()
			}
			if got != want {
				t.Errorf("%s on %s: got %q, want %q", text, host.GOOS, got, want)
			}
		}
	}
}
