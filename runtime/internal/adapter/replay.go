package adapter

import (
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

// Damaged returns the error for a saved turn that cannot be read.
func Damaged(err error) error { return fmt.Errorf("a saved turn is damaged: %w", err) }

// Patch calls patch for each call among the items of the saved turn m, if the
// loop has changed the ID, name or arguments of any.
func Patch(m runtime.Message, items []Object, isCall func(Object) bool, patch func(*Object, runtime.Call)) error {
	if !m.Patched {
		return nil
	}
	found := 0
	for i := range items {
		if !isCall(items[i]) {
			continue
		}
		if found < len(m.Calls) {
			patch(&items[i], m.Calls[found])
		}
		found++
	}
	if found != len(m.Calls) {
		return Damaged(fmt.Errorf("it has %d calls, and its original has %d", len(m.Calls), found))
	}
	return nil
}

// CallIDs chooses the IDs that the calls of one request go back under.
//
// The loop replaces an ID that some provider would refuse. But the server that
// made it may need it back, as it can carry a tool's name or a signature. So only
// a missing or repeated ID stays replaced. The zero CallIDs is ready to use.
type CallIDs struct {
	sent map[string]bool
	own  map[string]string // the server's ID, by the loop's
}

// Restore returns the ID to send for a call that the server made with the ID own.
func (c *CallIDs) Restore(call runtime.Call, own string) string {
	id := own
	if own == "" || c.sent[own] {
		id = call.ID
	}
	if id != call.ID {
		if c.own == nil {
			c.own = map[string]string{}
		}
		c.own[call.ID] = id
	}
	c.markSent(id)
	return id
}

// ForAnswer returns the ID that the call of an answer was sent under. It must be
// asked for every answer, in the order of the history.
func (c *CallIDs) ForAnswer(answer runtime.Answer) string {
	if own, ok := c.own[answer.ID]; ok {
		return own
	}
	c.markSent(answer.ID)
	return answer.ID
}

func (c *CallIDs) markSent(id string) {
	if c.sent == nil {
		c.sent = map[string]bool{}
	}
	c.sent[id] = true
}
