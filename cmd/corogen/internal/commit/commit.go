// Package commit puts generated files on disk, so that a reader never sees half
// a file and a failure leaves what was there.
//
// Each file is first staged: written whole under a temporary name in its own
// directory. Only when all are staged are they renamed into place, which the file
// system does atomically. A run that is killed in between leaves staged files and
// nothing worse, and a later run removes them.
package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/corogen/corogen/lower"
)

// Apply makes all of the changes or none. Every new file is written beside its
// place before any is moved in, so a full disk or a read-only directory shows
// before anything is touched. If a move fails all the same, the earlier ones are undone.
func Apply(changes []lower.Change) error {
	staged := make(map[string]string)
	defer func() {
		for _, temp := range staged {
			os.Remove(temp)
		}
	}()
	var removals, writes []lower.Change
	for _, change := range changes {
		// For an orphan, an empty file proves that the directory can be changed.
		temp, err := stage(change.Path, change.New)
		if err != nil {
			return failure(change, err)
		}
		staged[change.Path] = temp
		if change.New == nil {
			removals = append(removals, change)
		} else {
			writes = append(writes, change)
		}
	}

	// Orphans are removed first. On a file system that ignores case, one of them may be
	// the same file as a new output.
	ordered := slices.Concat(removals, writes)
	for i, change := range ordered {
		var err error
		if change.New != nil {
			err = os.Rename(staged[change.Path], change.Path)
		} else if err = os.Remove(change.Path); errors.Is(err, fs.ErrNotExist) {
			err = nil // a concurrent run was first
		}
		if err != nil {
			return errors.Join(failure(change, err), undo(ordered[:i]))
		}
	}
	return nil
}

// stage writes content beside path, and returns the file's name.
func stage(path string, content []byte) (temp string, err error) {
	temp = filepath.Join(filepath.Dir(path), tempName())
	if err := os.WriteFile(temp, content, 0o666); err != nil {
		os.Remove(temp)
		return "", err
	}
	return temp, nil
}

func undo(done []lower.Change) error {
	var errs []error
	for _, change := range slices.Backward(done) {
		if change.Old == nil {
			errs = append(errs, os.Remove(change.Path))
		} else {
			errs = append(errs, os.WriteFile(change.Path, change.Old, 0o666))
		}
	}
	return errors.Join(errs...)
}

// failure names the file that the user knows, not the temporary one.
func failure(change lower.Change, err error) error {
	verb := "write"
	if change.New == nil {
		verb = "remove"
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot %s %s: %w", verb, change.Path, err)
}
