package runtime

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
)

// A Ledger is what the calls of one conversation must know of each other: whether
// the model has read third-party text, which writes have run, and how many tokens
// have been spent. A [Loop] keeps its own. A loop of your own passes one to
// [WithLedger], and saves it as JSON beside its history.
//
// The zero value is ready. A Ledger is safe for concurrent use, and must not be copied.
type Ledger struct {
	mu      sync.Mutex
	tainted bool
	usage   Usage
	budget  int // of tokens in usage; 0 for none. It never changes.

	// writes are those that have succeeded since the latest prompt, in order, and
	// all whose outcome is unknown. One that is still running counts as unknown.
	writes []SavedWrite
}

// A SavedWrite is a write as a [Ledger] remembers it.
type SavedWrite struct {
	Identity string `json:"identity"` // a hash that identical calls share
	Key      string `json:"key"`      // its idempotency key
	Unknown  bool   `json:"unknown,omitempty"`

	// Encloses is set if it did its work through other writes. It then does not
	// count as a different write that has come since those.
	Encloses bool `json:"encloses,omitempty"`

	// Forgotten is set if it succeeded but the model no longer knows of it. Then a
	// repeat needs approval even after other writes.
	Forgotten bool `json:"forgotten,omitempty"`
}

// Taint records that the model has read third-party text. [Registry.Call] does so
// for an untrusted tool; call it yourself for any other source.
func (l *Ledger) Taint() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tainted = true
}

// Tainted reports whether the model has read third-party text.
func (l *Ledger) Tainted() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tainted
}

// AddUsage counts the tokens of a turn.
func (l *Ledger) AddUsage(u Usage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.usage = l.usage.Add(u)
}

// Usage returns the tokens that were given to AddUsage, and those of each [Loop]
// that has run under l.
func (l *Ledger) Usage() Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.usage
}

func (l *Ledger) overBudget() bool {
	return l.budget > 0 && l.Usage().total() >= l.budget
}

// NewPrompt records that the user has spoken again, and so may mean a write to be
// repeated. Taint and the writes with an unknown outcome stay.
func (l *Ledger) NewPrompt() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.writes = slices.DeleteFunc(l.writes, func(w SavedWrite) bool { return !w.Unknown })
}

// savedWrites returns a copy of l's writes.
func (l *Ledger) savedWrites() []SavedWrite {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.writes)
}

// savedLedger is a [Ledger] as JSON.
type savedLedger struct {
	Version int          `json:"version"`
	Tainted bool         `json:"tainted,omitempty"`
	Usage   Usage        `json:"usage,omitzero"`
	Writes  []SavedWrite `json:"writes,omitempty"`
}

const ledgerVersion = 1

// MarshalJSON saves l. It holds hashes and keys, and no argument or result.
func (l *Ledger) MarshalJSON() ([]byte, error) {
	return json.Marshal(savedLedger{ledgerVersion, l.Tainted(), l.Usage(), l.savedWrites()})
}

// UnmarshalJSON loads a saved ledger. It fails, and leaves l as it was, if the data
// is damaged or comes from a newer release.
func (l *Ledger) UnmarshalJSON(data []byte) error {
	var saved savedLedger
	if err := decodeStrictly(data, &saved); err != nil {
		return fmt.Errorf("the ledger is damaged, or comes from a newer toolgen: %w", err)
	}
	if saved.Version != ledgerVersion {
		return fmt.Errorf("the ledger has format version %d, but this toolgen reads %d", saved.Version, ledgerVersion)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tainted, l.usage, l.writes = saved.Tainted, saved.Usage, saved.Writes
	return nil
}
