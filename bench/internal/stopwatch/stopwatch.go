// Package stopwatch times work on a machine that has other things to do.
package stopwatch

import "time"

// Time runs work, and returns the lesser of the time that passed and the processor time
// that the process used. The first also counts other processes' turns, and the second
// other threads' work, so neither is ever too low.
func Time(work func()) time.Duration {
	usedBefore, known := processorTime()
	began := time.Now()
	work()
	passed := time.Since(began)
	if used, _ := processorTime(); known && used > usedBefore {
		return min(passed, used-usedBefore)
	}
	return passed
}
