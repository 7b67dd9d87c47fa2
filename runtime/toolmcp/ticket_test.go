package toolmcp

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestTicketsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := question{tool: new(tool), args: []byte("{}")}
		state := newTicket().sign(processKey, q)
		time.Sleep(ticketLifetime - time.Second)
		if _, ok := verifyTicket(processKey, q, state); !ok {
			t.Error("a ticket expired early")
		}
		time.Sleep(2 * time.Second)
		if _, ok := verifyTicket(processKey, q, state); ok {
			t.Error("a ticket did not expire")
		}
	})
}

func TestSpentTicketsAreForgottenOnceExpired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var spent spentTickets
		for i := range 1000 {
			expires := time.Now().Add(10 * time.Second)
			first, _ := spent.spend(t.Context(), strconv.Itoa(i), expires)
			again, _ := spent.spend(t.Context(), strconv.Itoa(max(0, i-5)), expires)
			if !first || again {
				t.Fatalf("ticket %d was refused, or an earlier one was taken twice", i)
			}
			time.Sleep(time.Second)
		}
		if len(spent.byID) > 25 {
			t.Errorf("%d tickets are remembered", len(spent.byID))
		}
	})
}
