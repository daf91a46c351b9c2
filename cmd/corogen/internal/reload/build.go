package reload

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Builder builds one main package with the go command.
type Builder struct {
	Dir     string // for its files; the caller removes it
	Package string
	Flags   []string // of go build
}

// A Program is an executable file.
type Program struct {
	Name string
	Code []byte
}

// Sources are what a program is built from, as far as its author can edit them.
type Sources struct {
	// Own are the directories of the packages in the main module or workspace, which corogen generates.
	Own []string
	// Dirs are those, the directories of modules that a replace names, and each that holds one of Files.
	Dirs []string
	// Files are the inputs other than Go files: embedded files, C and assembly.
	Files []string
}

// SaveTimes returns when each Go file of the author's own packages was last modified.
func (s Sources) SaveTimes() map[string]time.Time {
	times := map[string]time.Time{}
	for _, dir := range s.Own {
		entries, _ := os.ReadDir(dir) // the build reports a directory that is gone
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".go" {
				times[filepath.Join(dir, entry.Name())] = info.ModTime()
			}
		}
	}
	return times
}

type listedPackage struct {
	Dir, Name, ImportPath string
	DepOnly               bool
	Error                 *struct{ Err string }
	Module                *struct {
		Main    bool
		Dir     string
		Replace *struct{ Version string }
	}
	GoFiles, CgoFiles, InvalidGoFiles                    []string
	EmbedFiles, CFiles, CXXFiles, MFiles, HFiles, SFiles []string
}

const listedFields = "Dir,Name,ImportPath,DepOnly,Error,Module,GoFiles,CgoFiles,InvalidGoFiles,EmbedFiles,CFiles,CXXFiles,MFiles,HFiles,SFiles"

// Sources lists the program's sources. An error in them does not make it fail.
func (b *Builder) Sources(ctx context.Context) (Sources, error) {
	out, err := b.goCommand(ctx, "list", "-e", "-deps", "-json="+listedFields)
	if err != nil {
		return Sources{}, err
	}
	var sources Sources
	var named []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return Sources{}, err
		}
		if !p.DepOnly {
			named = append(named, p)
		}
		sources.add(p)
	}
	switch {
	case len(named) != 1:
		return Sources{}, fmt.Errorf("run takes one main package, and %s matches %d", b.Package, len(named))
	case named[0].Name == "" && len(named[0].InvalidGoFiles) == 0 && named[0].Error != nil:
		return Sources{}, errors.New(named[0].Error.Err)
	case named[0].Name != "main" && named[0].Error == nil:
		return Sources{}, fmt.Errorf("run takes a main package, and %s is package %s", named[0].ImportPath, named[0].Name)
	}
	return sources, nil
}

func (s *Sources) add(p listedPackage) {
	isReplacedLocally := p.Module != nil && p.Module.Replace != nil && p.Module.Replace.Version == ""
	if p.Module == nil || p.Dir == "" || !p.Module.Main && !isReplacedLocally {
		return
	}
	if p.Module.Main && len(p.GoFiles)+len(p.CgoFiles)+len(p.InvalidGoFiles) > 0 {
		s.Own = append(s.Own, p.Dir)
	}
	s.Dirs = append(s.Dirs, p.Dir)
	if p.Module.Dir != "" { // a vendored module has none
		s.Dirs = append(s.Dirs, p.Module.Dir)
	}
	for _, name := range slices.Concat(p.EmbedFiles, p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.SFiles) {
		path := filepath.Join(p.Dir, name)
		s.Files, s.Dirs = append(s.Files, path), append(s.Dirs, filepath.Dir(path))
	}
}

// OmitDebugInfo leaves out what only a debugger reads, as go run does, which takes about a quarter off a
// build. It does nothing if the user has flags for the compiler or the linker.
func (b *Builder) OmitDebugInfo(ctx context.Context) {
	goFlags, _ := command(ctx, "go", "env", "GOFLAGS").Output() // Sources reports a go command that fails
	if !toolFlag.MatchString(string(goFlags)) && !slices.ContainsFunc(b.Flags, toolFlag.MatchString) {
		b.Flags = append(b.Flags, "-gcflags=work=-dwarf=false", "-ldflags=-w")
	}
}

var toolFlag = regexp.MustCompile(`-(gc|ld)flags=`)

// Build builds the program. Its error is what the go command printed.
func (b *Builder) Build(ctx context.Context) (Program, error) {
	// Given a directory, the go command names the file, and does not link again while that is up to date.
	dir := filepath.Join(b.Dir, "build") + string(filepath.Separator)
	if _, err := b.goCommand(ctx, "build", "-o", dir); err != nil {
		return Program{}, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return Program{}, err
	}
	if len(files) > 1 { // the module was renamed, and the program with it
		if err := os.RemoveAll(dir); err != nil {
			return Program{}, err
		}
		return b.Build(ctx)
	}
	code, err := os.ReadFile(filepath.Join(dir, files[0].Name()))
	return Program{Name: files[0].Name(), Code: code}, err
}

func (b *Builder) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := command(ctx, "go", slices.Concat(args, b.Flags, []string{b.Package})...)
	cmd.Env = append(os.Environ(), "GOTMPDIR="+b.Dir) // so that an interrupted build leaves nothing
	var messages strings.Builder
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil && messages.Len() > 0 {
		return nil, errors.New(strings.TrimSpace(messages.String()))
	}
	fmt.Fprint(os.Stderr, messages.String()) // what -v, -x or -gcflags asked for
	return out, err
}
