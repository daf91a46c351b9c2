//go:build !linux

package stopwatch

import "time"

// Elsewhere the process's clock may be coarser than a sample.
func processorTime() (used time.Duration, known bool) { return 0, false }
