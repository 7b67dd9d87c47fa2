//go:build !unix

package measure

import (
	"os"
	"time"
)

// Clock says what [Sample.CPU] holds for a function.
const Clock = "elapsed time"

var epoch = time.Now()

func cpuTime() time.Duration { return time.Since(epoch) }

func peakMemory(*os.ProcessState) uint64 { return 0 }
