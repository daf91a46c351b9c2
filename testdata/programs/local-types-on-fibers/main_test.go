package main

import (
	"testing"

	"github.com/corogen/corogen/runtime/coro"
)

func TestFromTest(t *testing.T) {
	coro.Run(coro.Fiber(fromTest))
	if len(kept) != 1 {
		t.Errorf("kept %v", kept)
	}
}
