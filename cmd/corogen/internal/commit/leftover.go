package commit

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// tempName returns a name for a staged file, which the go command ignores.
func tempName() string { return ".corogen-" + rand.Text() + ".tmp" }

// tempPattern matches the results of tempName, and nothing that a person would type.
var tempPattern = regexp.MustCompile(`^\.corogen-[A-Z2-7]{26,}\.tmp$`)

// leftoverAge is far longer than any run keeps a staged file, so that those of a
// concurrent run are safe.
const leftoverAge = 10 * time.Minute

// RemoveLeftovers removes the staged files that killed runs have left in dirs.
// They do no harm, so one that cannot be removed is no error.
func RemoveLeftovers(dirs []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.Type().IsRegular() || !tempPattern.MatchString(entry.Name()) {
				continue
			}
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > leftoverAge {
				os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
