package runtime

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// This file keeps a second run from getting in the way of one that is under way.
//
// A write that has started and has no answer has either crashed or is still running.
// To take a running one for crashed would replace its result by "unknown". Within a
// process that can be known. Of another process, only its time can be waited out.

// A Lease says who has started a write, and until when that write may be running.
type Lease struct {
	Key   string    `json:"key"` // the write's idempotency key
	Run   string    `json:"run,omitempty"`
	Until time.Time `json:"until,omitzero"`
}

var (
	occupied  sync.Map // each *Conversation that is being changed
	liveRuns  sync.Map // the ID of each run of this process that has started a write, until it ends
	processID = sync.OnceValue(rand.Text)
)

var errWriteUnderWay = fmt.Errorf("%w: one of its writes is still running", ErrBusy)

// occupy keeps any other goroutine from changing c until release is called.
func occupy(c *Conversation) (release func(), err error) {
	if _, taken := occupied.LoadOrStore(c, true); taken {
		return nil, ErrBusy
	}
	return func() { occupied.Delete(c) }, nil
}

// newLease returns the lease for a write that r is about to start.
func (r *run) newLease(key string, timeout time.Duration) *Lease {
	const timeToSave = 5 * time.Second
	const longest = 10 * time.Minute // after a crash, a user has to wait this out
	if r.id == "" {
		r.id = processID() + "-" + rand.Text()[:8]
		liveRuns.Store(r.id, true)
	}
	if timeout < 0 {
		timeout = defaultTimeout
	}
	return &Lease{Key: key, Run: r.id, Until: now().Add(min(timeout, longest) + timeToSave)}
}

func (r *run) end() { liveRuns.Delete(r.id) }

func (l *Lease) held() bool {
	if strings.HasPrefix(l.Run, processID()) {
		_, live := liveRuns.Load(l.Run)
		return live
	}
	return time.Now().Before(l.Until)
}

func (v *view) writeUnderWay() bool {
	return slices.ContainsFunc(v.calls, func(c *callState) bool {
		return c.answer == nil && c.lease != nil && c.lease.held()
	})
}
