package runtime

import (
	"crypto/rand"
	"slices"
)

// This file finds the writes that repeat an earlier one.

// A ledgerStack is the ledgers that a call is made under, outermost first. They nest
// as calls do: what is entered is entered in all, and what one knows counts for all.
type ledgerStack []*Ledger

// with returns s with l inside it.
func (s ledgerStack) with(l *Ledger) ledgerStack {
	if l == nil || slices.Contains(s, l) {
		return s
	}
	return append(slices.Clip(s), l)
}

func (s ledgerStack) lock() {
	for _, l := range s {
		l.mu.Lock()
	}
}

func (s ledgerStack) unlock() {
	for _, l := range s {
		l.mu.Unlock()
	}
}

func (s ledgerStack) tainted() bool { return slices.ContainsFunc(s, (*Ledger).Tainted) }

// spreadTaint taints every ledger, if one of them is tainted or there is a new cause.
func (s ledgerStack) spreadTaint(newCause bool) {
	if newCause || s.tainted() {
		for _, l := range s {
			l.Taint()
		}
	}
}

// enter adds w as the latest write. A success settles each earlier attempt at it.
func (s ledgerStack) enter(w SavedWrite) {
	s.lock()
	defer s.unlock()
	s.enterLocked(w)
}

func (s ledgerStack) enterLocked(w SavedWrite) {
	replaced := func(earlier SavedWrite) bool {
		return earlier.Identity == w.Identity && (earlier.Key == w.Key || !w.Unknown)
	}
	for _, l := range s {
		l.writes = append(slices.DeleteFunc(l.writes, replaced), w)
	}
}

// A write is a call with an effect, on its way through the ledgers. It is entered
// before it runs, as unknown, and stays so unless it is known to have succeeded or
// failed. The methods for those two do nothing for a nil write.
type write struct {
	identity, key string
	ledgers       ledgerStack
	caller        *runningTool // the tool that makes it, if one does
	harmless      bool         // its tool is idempotent, or polls
	retry         bool         // it has the key of an earlier attempt, whose outcome is unknown
}

// earlier reports whether w repeats a write. If that one's outcome is unknown, it
// returns the key of its first attempt too. The caller holds the locks.
func (w *write) earlier() (repeat bool, unknownKey string) {
	for _, l := range w.ledgers {
		noSuccessSince := true
		for _, other := range slices.Backward(l.writes) {
			switch {
			case other.Identity != w.identity:
			case other.Unknown:
				unknownKey = other.Key
			case noSuccessSince || other.Forgotten:
				repeat = !w.harmless
			}
			noSuccessSince = noSuccessSince && (other.Unknown || other.Encloses)
		}
	}
	return repeat || unknownKey != "", unknownKey
}

func (w *write) isRepeat() bool {
	w.ledgers.lock()
	defer w.ledgers.unlock()
	repeat, _ := w.earlier()
	return repeat
}

// begin enters w, unless it is a repeat that has not been approved. It reports
// whether it did.
func (w *write) begin(approved bool) bool {
	w.ledgers.lock()
	defer w.ledgers.unlock()
	repeat, unknownKey := w.earlier()
	switch {
	case repeat && !approved:
		return false
	case unknownKey != "":
		w.key, w.retry = unknownKey, true
	case w.key == "":
		w.key = rand.Text()
	}
	w.ledgers.enterLocked(SavedWrite{Identity: w.identity, Key: w.key, Unknown: true})
	return true
}

// succeeded settles w, whose tool has run as the given one.
func (w *write) succeeded(tool *runningTool) {
	if w == nil {
		return
	}
	w.ledgers.enter(SavedWrite{Identity: w.identity, Key: w.key, Encloses: tool.wrote.Load()})
	if w.caller != nil {
		w.caller.wrote.Store(true)
	}
}

// hadNoEffect takes w out again. That a retry failed says nothing of the first attempt.
func (w *write) hadNoEffect() {
	if w == nil || w.retry {
		return
	}
	entered := SavedWrite{Identity: w.identity, Key: w.key, Unknown: true}
	w.ledgers.lock()
	defer w.ledgers.unlock()
	for _, l := range w.ledgers {
		l.writes = slices.DeleteFunc(l.writes, func(other SavedWrite) bool { return other == entered })
	}
}
