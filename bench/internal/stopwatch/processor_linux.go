package stopwatch

import (
	"time"

	"golang.org/x/sys/unix"
)

func processorTime() (used time.Duration, known bool) {
	var t unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t)
	return time.Duration(t.Nano()), err == nil
}
