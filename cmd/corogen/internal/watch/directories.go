package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// directories keeps a watch on each directory that is wanted or, while one is
// missing, on its nearest ancestor, which sees it come back.
type directories struct {
	watcher *fsnotify.Watcher
	// wanted only grows, because a job cannot name a directory that has gone.
	wanted map[string]bool
}

// restart discards every watch. The next call of watch makes them again.
func (d *directories) restart() error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if d.watcher != nil {
		d.watcher.Close()
	}
	d.watcher = watcher
	return nil
}

// watch adds dirs to those that are wanted, and reports whether any watch is new.
func (d *directories) watch(dirs []string) (added bool, _ error) {
	d.want(dirs)
	watched := map[string]bool{}
	for _, dir := range d.watcher.WatchList() {
		watched[dir] = true
	}
	for dir := range d.wanted {
		for dir = nearestExisting(dir); !watched[dir]; dir = nearestExisting(dir) {
			err := d.watcher.Add(dir)
			if err != nil && !errors.Is(err, fs.ErrNotExist) { // else it has just gone
				return false, fmt.Errorf("cannot watch %s: %w", dir, err)
			}
			watched[dir], added = err == nil, true
			if dir == filepath.Dir(dir) {
				break
			}
		}
	}
	return added, nil
}

// want also takes the directories between two wanted ones, such as a package and
// its module's root. When one of those is renamed, no watch below it is told.
func (d *directories) want(dirs []string) {
	for _, dir := range dirs {
		d.wanted[dir] = true
	}
	for _, dir := range dirs {
		var between []string
		for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
			if d.wanted[parent] {
				for _, dir := range between {
					d.wanted[dir] = true
				}
				break
			}
			between = append(between, parent)
		}
	}
}

func nearestExisting(dir string) string {
	for dir != filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// noteMove reports whether event is the coming or going of a wanted directory,
// or of one above it. For one that went it drops the watches at and below it, which
// would follow a rename and leave a new directory of the same name unwatched.
func (d *directories) noteMove(event fsnotify.Event) (concerned bool) {
	departed := event.Has(fsnotify.Rename) || event.Has(fsnotify.Remove)
	if !departed && !event.Has(fsnotify.Create) {
		return false
	}
	for dir := range d.wanted {
		concerned = concerned || contains(event.Name, dir)
	}
	if concerned && departed {
		for _, dir := range d.watcher.WatchList() {
			if contains(event.Name, dir) {
				_ = d.watcher.Remove(dir) // it fails only if the watch is gone already
			}
		}
	}
	return concerned
}

// contains reports whether path is dir or lies below it.
func contains(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator)
}
