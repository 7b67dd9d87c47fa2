//go:build unix

package measure

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

// Clock says what [Sample.CPU] holds for a function.
const Clock = "process CPU time"

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func peakMemory(state *os.ProcessState) uint64 {
	peak := uint64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10 // the others count in KiB
}
