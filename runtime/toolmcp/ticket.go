package toolmcp

import (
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

const (
	ticketLifetime = 15 * time.Minute
	minKeyBytes    = 32
)

// The default key and the record of used tickets belong to the process, because
// a stateless host may build a new server for each request.
var (
	processKey = []byte(rand.Text() + rand.Text())
	used       usedTickets
)

// A question is all that an approval holds for.
type question struct {
	tool   string
	args   []byte
	caller caller
}

// newTicket returns the request state that goes out with q. The client sends it
// back with the answer, so the server keeps nothing while it waits.
func newTicket(key []byte, q question) string {
	expiry := time.Now().Add(ticketLifetime).Unix()
	return seal(key, q, strconv.FormatInt(expiry, 10), rand.Text())
}

// redeem reports whether ticket was issued for q and is still good, and uses it up.
func redeem(key []byte, q question, ticket string) bool {
	parts := strings.SplitN(ticket, ".", 3)
	if len(parts) != 3 || !hmac.Equal([]byte(ticket), []byte(seal(key, q, parts[0], parts[1]))) {
		return false
	}
	expiry, err := strconv.ParseInt(parts[0], 10, 64)
	return err == nil && used.add(parts[1], time.Unix(expiry, 0))
}

func seal(key []byte, q question, expiry, nonce string) string {
	mac := hmac.New(sha256.New, key)
	for _, field := range []string{"toolmcp approval", expiry, nonce, q.tool, string(q.args), q.caller.session, q.caller.subject} {
		fmt.Fprintf(mac, "%d:%s", len(field), field)
	}
	return expiry + "." + nonce + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// usedTickets remembers each redeemed ticket until it has expired.
type usedTickets struct {
	mu        sync.Mutex
	expiry    map[string]time.Time // by nonce
	nextSweep int                  // the size at which expired entries are dropped
}

// add records a ticket, and reports false if it was used before or has expired.
func (u *usedTickets) add(nonce string, expiry time.Time) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now() // under the lock, so that no sweep comes between the two checks
	if _, seen := u.expiry[nonce]; seen || now.After(expiry) {
		return false
	}
	if len(u.expiry) >= u.nextSweep {
		maps.DeleteFunc(u.expiry, func(_ string, expiry time.Time) bool { return now.After(expiry) })
		u.nextSweep = 2 * len(u.expiry)
	}
	if u.expiry == nil {
		u.expiry = map[string]time.Time{}
	}
	u.expiry[nonce] = expiry
	return true
}
