package runtime

import (
	"crypto/rand"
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
	// Ledgers nest as calls do. What is entered in one is entered in all those
	// outside it, and what any of those knows counts for it too. The outermost
	// one's mutex guards them all.
	outer *Ledger
	mu    sync.Mutex

	tainted bool
	usage   Usage
	budget  int // of tokens in usage; 0 for none

	// writes are those that have succeeded since the latest prompt, in order, and
	// all whose outcome is unknown. One that is still running counts as unknown.
	writes []SavedWrite
}

// A SavedWrite is a write as a [Ledger] remembers it.
type SavedWrite struct {
	Identity string `json:"identity"` // a hash that identical calls share
	Key      string `json:"key"`      // its idempotency key
	Unknown  bool   `json:"unknown,omitempty"`

	// Forgotten is set if it succeeded but the model no longer knows of it. Then a
	// repeat needs approval even after other writes.
	Forgotten bool `json:"forgotten,omitempty"`
}

// each calls visit for l and each ledger outside it, under their lock. A nil
// Ledger has none.
func (l *Ledger) each(visit func(*Ledger)) {
	if l == nil {
		return
	}
	defer l.lock().Unlock()
	for ; l != nil; l = l.outer {
		visit(l)
	}
}

func (l *Ledger) lock() *sync.Mutex {
	for l.outer != nil {
		l = l.outer
	}
	l.mu.Lock()
	return &l.mu
}

// Taint records that the model has read third-party text. [Registry.Call] does so
// for an untrusted tool; call it yourself for any other source.
func (l *Ledger) Taint() {
	l.each(func(l *Ledger) { l.tainted = true })
}

// Tainted reports whether the model has read third-party text.
func (l *Ledger) Tainted() (tainted bool) {
	l.each(func(l *Ledger) { tainted = tainted || l.tainted })
	return tainted
}

// AddUsage counts the tokens of a turn.
func (l *Ledger) AddUsage(u Usage) {
	l.each(func(l *Ledger) { l.usage = l.usage.Add(u) })
}

// Usage returns the tokens that were given to AddUsage, and those of each [Loop]
// that has run under l.
func (l *Ledger) Usage() Usage {
	defer l.lock().Unlock()
	return l.usage
}

// overBudget reports whether l, or a ledger outside it, has spent its tokens.
func (l *Ledger) overBudget() (over bool) {
	l.each(func(l *Ledger) {
		if l.budget > 0 && l.usage.Input+l.usage.Output >= l.budget {
			over = true
		}
	})
	return over
}

// NewPrompt records that the user has spoken again, and so may mean a write to be
// repeated. Taint and the writes with an unknown outcome stay.
func (l *Ledger) NewPrompt() {
	defer l.lock().Unlock()
	l.writes = slices.DeleteFunc(l.writes, func(w SavedWrite) bool { return !w.Unknown })
}

// enter adds w as the latest write. A success settles each earlier attempt at it.
func (l *Ledger) enter(w SavedWrite) {
	l.writes = slices.DeleteFunc(l.writes, func(earlier SavedWrite) bool {
		identical := w.Identity != "" && earlier.Identity == w.Identity
		return earlier.Key == w.Key || (identical && !w.Unknown)
	})
	l.writes = append(l.writes, w)
}

// savedWrites returns a copy of l's own writes.
func (l *Ledger) savedWrites() []SavedWrite {
	defer l.lock().Unlock()
	return slices.Clone(l.writes)
}

// A write is a call with an effect, on its way through a ledger. It is entered
// before it runs, as unknown, and stays so unless it is known to have succeeded or
// failed. The methods for those two do nothing for a nil write.
type write struct {
	Identity, Key string
	ledger        *Ledger
	harmless      bool // its tool is idempotent, or polls
	retry         bool // it has the key of an earlier attempt, whose outcome is unknown
}

// earlier reports whether w repeats a write. If that one's outcome is unknown, it
// returns its key too. The caller holds the lock.
func (w *write) earlier() (repeat bool, unknownKey string) {
	for l := w.ledger; l != nil; l = l.outer {
		latest := true
		for _, other := range slices.Backward(l.writes) {
			switch {
			case other.Identity != w.Identity:
			case other.Unknown:
				return true, other.Key
			case latest || other.Forgotten:
				repeat = !w.harmless
			}
			latest = latest && other.Unknown
		}
	}
	return repeat, ""
}

func (w *write) isRepeat() bool {
	defer w.ledger.lock().Unlock()
	repeat, _ := w.earlier()
	return repeat
}

// begin enters w, unless it is a repeat that has not been approved.
func (w *write) begin(approved bool) (repeat, entered bool) {
	defer w.ledger.lock().Unlock()
	repeat, unknownKey := w.earlier()
	if repeat && !approved {
		return true, false
	}
	switch {
	case unknownKey != "":
		w.Key, w.retry = unknownKey, true
	case w.Key == "":
		w.Key = rand.Text()
	}
	for l := w.ledger; l != nil; l = l.outer {
		l.enter(SavedWrite{Identity: w.Identity, Key: w.Key, Unknown: true})
	}
	return repeat, true
}

func (w *write) succeeded() {
	if w != nil {
		w.ledger.each(func(l *Ledger) { l.enter(SavedWrite{Identity: w.Identity, Key: w.Key}) })
	}
}

// hadNoEffect takes w out again. That a retry failed says nothing of the first attempt.
func (w *write) hadNoEffect() {
	if w == nil || w.retry {
		return
	}
	w.ledger.each(func(l *Ledger) {
		l.writes = slices.DeleteFunc(l.writes, func(other SavedWrite) bool { return other.Key == w.Key })
	})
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
	defer l.lock().Unlock()
	l.tainted, l.usage, l.writes = saved.Tainted, saved.Usage, saved.Writes
	return nil
}
