package toolmcp

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"
)

const ticketLifetime = 15 * time.Minute

// The default key and the record of spent tickets belong to the process, because
// a stateless host may build a new server for each request.
var (
	processKey     = []byte(rand.Text() + rand.Text())
	processTickets spentTickets
)

// A question is all that an approval holds for.
type question struct {
	tool   *tool
	args   []byte // as they will run
	caller caller
}

// A ticket stands for one asking of a question. It goes to the client signed, and
// comes back with the answer, so the server keeps nothing while it waits.
type ticket struct {
	id      string
	expires time.Time
}

func newTicket() ticket {
	return ticket{id: rand.Text(), expires: time.Now().Add(ticketLifetime)}
}

// sign returns t as request state, in the form EXPIRY.ID.SIGNATURE.
func (t ticket) sign(key []byte, q question) string {
	expiry := strconv.FormatInt(t.expires.Unix(), 10)
	mac := hmac.New(sha256.New, key)
	for _, field := range []string{
		"toolmcp approval", expiry, t.id, string(q.args), q.caller.session, q.caller.subject,
		// After a deploy, the same arguments may mean something else to the same tool.
		q.tool.Name, q.tool.Title, q.tool.Description, string(q.tool.Effect), q.tool.Input,
	} {
		fmt.Fprintf(mac, "%d:%s", len(field), field)
	}
	return expiry + "." + t.id + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// verifyTicket returns the ticket in state, if it was signed for q and has not expired.
func verifyTicket(key []byte, q question, state string) (_ ticket, ok bool) {
	expiry, rest, _ := strings.Cut(state, ".")
	id, _, _ := strings.Cut(rest, ".")
	seconds, err := strconv.ParseInt(expiry, 10, 64)
	t := ticket{id: id, expires: time.Unix(seconds, 0)}
	if err != nil || t.expired() || !hmac.Equal([]byte(state), []byte(t.sign(key, q))) {
		return ticket{}, false
	}
	return t, true
}

func (t ticket) expired() bool { return time.Now().After(t.expires) }

// spentTickets remembers each ticket that has been answered, until it has expired.
type spentTickets struct {
	mu        sync.Mutex
	byID      map[string]ticket
	nextSweep int // the size at which expired tickets are dropped
}

// spend is the default of [Options.SpendTicket].
func (s *spentTickets) spend(_ context.Context, id string, expires time.Time) (first bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, seen := s.byID[id]; seen {
		return false, nil
	}
	if len(s.byID) >= s.nextSweep {
		maps.DeleteFunc(s.byID, func(_ string, t ticket) bool { return t.expired() })
		s.nextSweep = 2 * len(s.byID)
	}
	if s.byID == nil {
		s.byID = map[string]ticket{}
	}
	s.byID[id] = ticket{id: id, expires: expires}
	return true, nil
}
