// Package golist asks the go command which packages there are, and which files each has.
//
// corogen knows nothing of modules, workspaces or vendoring. To find the patrol it runs go
// list, by way of go/packages, and learns that the package has guard.go and guard_coro.go,
// and what those import. Usually one listing is all there is to it.
//
// Sometimes the go command would give a wrong answer, and a [Lister] shows it other
// contents for some files and asks again. A stale guard_coro.go may import a package that is
// gone, so after any error all earlier output is hidden. And under an Exact target, a file
// with a constraint such as go1.27 is hidden or revealed as that target wants.
//
// # Invariants
//
//   - Nothing is written in the user's directories: the other contents are an overlay.
//   - The overlay only steers the listing. Later stages read every file from disk.
//   - Flags in GOFLAGS that say how to build or test never reach the go command.
package golist

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/target"
)

// A Command runs the go command in one directory.
type Command struct {
	Dir     string // absolute
	Sources *source.Set
	// Host returns the configuration that the go command chooses by itself. It asks only once.
	Host func() (*target.Host, error)

	ctx     context.Context
	environ []string
}

// New returns a Command for dir, or "" for the working directory. base has the tags that the user gave.
func New(ctx context.Context, dir string, base target.Target) (*Command, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("the go command is needed to load packages: %w", err)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Command{Dir: dir, Sources: source.NewSet(), ctx: ctx, environ: os.Environ()}
	c.Host = sync.OnceValues(func() (*target.Host, error) { return c.askHost(base) })
	flags, err := c.goFlags()
	if err != nil {
		return nil, err
	}
	c.environ = append(c.environ, "GOFLAGS="+flags, "GOPACKAGESDRIVER=off")
	return c, nil
}

// run returns what the go command prints, without the space around it.
func (c *Command) run(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(c.ctx, "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir, c.environ, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}

func (c *Command) askHost(base target.Target) (*target.Host, error) {
	const format = `{{with context}}{{.GOOS}};{{.GOARCH}};{{.CgoEnabled}};{{join .BuildTags ","}};{{join .ReleaseTags ","}};{{join .ToolTags ","}}{{end}}`
	out, err := c.run(slices.Concat([]string{"list", "-f", format}, base.BuildFlags(), []string{"unsafe"})...)
	if err != nil {
		return nil, err
	}
	fields := strings.Split(out, ";")
	if len(fields) != 6 {
		return nil, fmt.Errorf("go list: unexpected answer %q", out)
	}
	return &target.Host{
		Target:      target.Target{GOOS: fields[0], GOARCH: fields[1], Cgo: fields[2] == "true", Tags: fields[3]},
		ReleaseTags: strings.Split(fields[4], ","),
		ToolTags:    strings.Split(fields[5], ","),
	}, nil
}
