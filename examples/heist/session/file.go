//go:build !js

package session

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// A File is a Store at a path.
type File string

func (f File) Read() ([]byte, error) { return os.ReadFile(string(f)) }

// Write renames a finished copy over the old save, so a full disk or a crash leaves that whole.
func (f File) Write(data []byte) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o777); err != nil {
		return err
	}
	return atomic.WriteFile(string(f), bytes.NewReader(data))
}
