package golist

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/load/source"
)

// Widen returns the directory in place of patterns that name some files of its package.
// One file's frames embed another's, so a package is generated whole.
func (l *Lister) Widen(patterns []string) []string {
	var dirs []string
	for _, pattern := range patterns {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(l.Dir, pattern)
		}
		if filepath.Ext(pattern) != ".go" {
			return patterns
		}
		if src := l.Sources.Get(pattern); src.ReadError != nil || src.IsIgnored() {
			return patterns
		}
		dirs = append(dirs, filepath.Dir(pattern))
	}
	if dirs = slices.Compact(dirs); len(dirs) != 1 {
		return patterns
	}
	if dir, err := l.Sources.ReadDir(dirs[0]); err != nil || !dir.HoldsOnePackage() {
		return patterns
	}
	// The go command takes files from anywhere, but directories only from the module.
	listed, err := l.load(packages.NeedName|packages.NeedFiles|packages.NeedModule, false, dirs)
	if err != nil || len(listed) != 1 || listed[0].Dir == "" {
		return patterns
	}
	return dirs
}

// WildcardDirs returns every directory that the patterns ending in "/..." cover.
// The go command leaves out those in which build constraints exclude every file.
func (c *Command) WildcardDirs(patterns []string, roots []*packages.Package) []string {
	var modules []*packages.Module
	for _, root := range roots {
		if m := root.Module; m != nil && m.Main && !slices.ContainsFunc(modules, func(other *packages.Module) bool { return other.Path == m.Path }) {
			modules = append(modules, m)
		}
	}
	var dirs []string
	for _, pattern := range patterns {
		prefix, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case ok && filepath.IsAbs(prefix):
			dirs = append(dirs, tree(filepath.Clean(prefix))...)
		case ok && build.IsLocalImport(prefix):
			dirs = append(dirs, tree(filepath.Join(c.Dir, prefix))...)
		default:
			for _, m := range modules {
				if rest, within := strings.CutPrefix(prefix+"/", m.Path+"/"); ok && within {
					dirs = append(dirs, tree(filepath.Join(m.Dir, rest))...)
				} else if pattern == "work" || pattern == "all" {
					dirs = append(dirs, tree(m.Dir)...)
				}
			}
		}
	}
	return dirs
}

// tree returns root and the directories below it in which the go command looks for packages.
func tree(root string) []string {
	var dirs []string
	ignored := ignoredByModule(root)
	// The separator makes the walk follow a root that is a symbolic link.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // the go command has reported what it cannot read
		}
		if dir = filepath.Clean(dir); dir != root {
			_, err := os.Stat(filepath.Join(dir, "go.mod"))
			if name := entry.Name(); err == nil || source.IsSkipped(name) || name == "testdata" || name == "vendor" || ignored(dir) {
				return filepath.SkipDir
			}
		}
		dirs = append(dirs, dir)
		return nil
	})
	return dirs
}

// ignoredByModule returns a test for the directories that the ignore directives of dir's go.mod name.
func ignoredByModule(dir string) func(string) bool {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if parent := filepath.Dir(dir); err != nil && parent != dir {
		return ignoredByModule(parent)
	}
	file, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		file = new(modfile.File) // the go command has reported it
	}
	return func(below string) bool {
		relative := "/" + strings.Trim(filepath.ToSlash(strings.TrimPrefix(below, dir)), "/") + "/"
		return slices.ContainsFunc(file.Ignore, func(ignore *modfile.Ignore) bool {
			pattern := path.Join("/", ignore.Path) + "/"
			if strings.HasPrefix(ignore.Path, "./") {
				return strings.HasPrefix(relative, pattern)
			}
			return strings.Contains(relative, pattern)
		})
	}
}
