// Package target chooses build configurations. It reads no files and runs no commands.
//
// In the simplest case there is nothing to choose. Guard.Patrol is in guard.go, which every
// build includes, so the go command's own configuration serves. That is the zero [Target].
//
// Now add guard_windows.go, with a task of its own. A Linux machine must generate that file
// too, so it needs a target that includes it. [Host.Near] finds the closest: it tries each
// port in turn, and on each it changes as few custom tags as it can. Here that is windows/amd64.
//
// If Patrol keeps a value whose type differs between builds, its frame depends on the target
// under which it is generated. Every machine must then use the same one, which
// [Host.Canonical] gives: linux/amd64 without tags, or the first after it that includes the file.
//
// The go command has no flag that sets or clears a tag such as go1.27. An Exact target
// decides those tags itself, so that one toolchain can generate a file that is meant for another.
//
// # Invariants
//
//   - The ports and their order are fixed when corogen is built. A canonical target depends
//     only on the file's constraint and its module's go line, never on the machine.
//   - A search tries at most 2^[MaxFreeTags] sets of tags on each port.
package target

import (
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/twin"
)

// A Target is a build configuration. It is comparable. The zero value is whatever the go command would choose.
type Target struct {
	GOOS, GOARCH string // both "" for the go command's choice
	Cgo          bool   // unused if GOOS is ""
	Tags         string // separated by commas
	// Foreign reports that it is not the go command's own platform, so nothing is compiled for it.
	Foreign bool
	// Exact reports that Tags decides the toolchain's tags too, such as go1.27, whichever
	// Go is installed. Such a target is Foreign.
	Exact bool
}

// Build returns t, which is spelled out, in the terms of package twin.
func (t Target) Build() twin.Build {
	b := twin.Build{GOOS: t.GOOS, GOARCH: t.GOARCH}
	for tag := range strings.SplitSeq(t.Tags, ",") {
		if tag != "" && !b.Has(tag) {
			b = b.Toggle(tag)
		}
	}
	if t.Cgo {
		b = b.Toggle("cgo")
	}
	return b
}

// Of returns the exact target for b.
func Of(b twin.Build) Target {
	t := Target{GOOS: b.GOOS, GOARCH: b.GOARCH, Cgo: b.Has("cgo"), Foreign: true, Exact: true}
	if t.Cgo {
		b = b.Toggle("cgo")
	}
	t.Tags = b.Tags
	return t
}

// Environ returns the variables that make the go command use t.
func (t Target) Environ() []string {
	if t.GOOS == "" {
		return nil
	}
	cgo := "0"
	if t.Cgo {
		cgo = "1"
	}
	return []string{"GOOS=" + t.GOOS, "GOARCH=" + t.GOARCH, "CGO_ENABLED=" + cgo}
}

// BuildFlags returns the flags that make the go command use t.
func (t Target) BuildFlags() []string {
	if t.GOOS == "" && t.Tags == "" {
		return nil // GOFLAGS may have tags
	}
	tags := strings.Split(t.Tags, ",")
	if t.Exact {
		tags = slices.DeleteFunc(tags, IsToolchainTag) // the standard library must not see them
	}
	return []string{"-tags=" + strings.Join(tags, ",")}
}

func (t Target) toggle(tag string) Target {
	if tag == "cgo" {
		t.Cgo = !t.Cgo
		return t
	}
	tags := strings.FieldsFunc(t.Tags, func(r rune) bool { return r == ',' })
	if i := slices.Index(tags, tag); i >= 0 {
		tags = slices.Delete(tags, i, i+1)
	} else {
		tags = append(tags, tag)
	}
	t.Tags = strings.Join(tags, ",")
	return t
}

// Describe returns "" for the go command's own choice, or else a phrase such as " for windows/amd64".
func (t Target) Describe() string {
	if t.GOOS == "" {
		return ""
	}
	text := " for " + t.GOOS + "/" + t.GOARCH
	if !t.Cgo && t.GOARCH != "wasm" && t.Exact {
		text += " without cgo"
	}
	if t.Tags != "" {
		text += " with -tags " + t.Tags
	}
	return text
}
