// Package watch repeats a job whenever the Go source that it read changes.
//
// The job says which directories it read. Run watches those, and not their files,
// because many editors save by renaming a new file over the old one. Events only
// tell Run that the job is due; the job reads everything again, so a lost or
// repeated event cannot make its result wrong.
//
// What can go wrong is a directory that nothing watches, since the system's watch
// belongs to the directory and not to its name. So after each run of the job the
// watches are brought in line with the disk, and if any had to be added the job runs
// once more, in case a file changed before its watch began.
package watch

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must stay unchanged before the job runs. An editor's
// save, or a checkout, is many events.
const settle = 50 * time.Millisecond

// An Outcome is what one run of a job depends on, and what it did.
type Outcome struct {
	Dirs []string // absolute
	// Files are those in Dirs that matter although they are no Go source.
	Files []string
	// Wrote has the content of each file that the job wrote, and nil for each that it removed.
	Wrote map[string][]byte
}

// explains reports whether the file at path is as the job left it.
func (o Outcome) explains(path string) bool {
	wrote, ok := o.Wrote[path]
	if !ok {
		return false
	}
	content, err := os.ReadFile(path)
	return bytes.Equal(content, wrote) && (err == nil) == (wrote != nil)
}

// Run calls job, and again after each change by others in a directory that job has
// ever returned, until ctx is done or job fails.
func Run(ctx context.Context, job func() (Outcome, error)) error {
	dirs := &directories{wanted: map[string]bool{}}
	if err := dirs.restart(); err != nil {
		return err
	}
	defer func() { dirs.watcher.Close() }()
	var last Outcome
	due := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-dirs.watcher.Events:
			if dirs.noteMove(event) || last.matters(event) && !last.explains(event.Name) {
				due.Reset(settle)
			}
		case err := <-dirs.watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return err
			}
			// The lost events may have told of directories that were replaced.
			if err := dirs.restart(); err != nil {
				return err
			}
			due.Reset(settle)
		case <-due.C:
			var err error
			if last, err = job(); err != nil {
				return err
			}
			added, err := dirs.watch(last.Dirs)
			if err != nil {
				return err
			}
			if added {
				due.Reset(settle)
			}
		}
	}
}

// matters reports whether event could change what the go command reads.
func (o Outcome) matters(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	switch {
	case event.Op == fsnotify.Chmod:
		return false
	case slices.Contains(o.Files, event.Name):
		return true
	case strings.HasPrefix(name, "."), strings.HasPrefix(name, "_"):
		return false
	case filepath.Ext(name) == ".go", name == "go.mod", name == "go.sum", name == "go.work":
		return true
	}
	info, err := os.Stat(event.Name)
	return err == nil && info.IsDir()
}
