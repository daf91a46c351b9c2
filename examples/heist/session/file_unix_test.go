//go:build unix

package session

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFailedWriteKeepsTheLastSave(t *testing.T) {
	dir := t.TempDir()
	file := File(filepath.Join(dir, "quick.save"))
	if err := file.Write([]byte("good")); err != nil {
		t.Fatal(err)
	}

	// A limit on the size of files stops the next write halfway, as a full disk would.
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: old.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old)
	if file.Write(make([]byte, 2<<20)) == nil {
		t.Fatal("the write did not fail")
	}

	if data, err := file.Read(); string(data) != "good" {
		t.Errorf("read %d bytes (%v), want the last good save", len(data), err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the directory holds %v, want only the save", files)
	}
}
