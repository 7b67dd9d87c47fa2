package toolmcp

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestTicketsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := question{tool: "refund", args: []byte("{}")}
		first, second := newTicket(processKey, q), newTicket(processKey, q)
		time.Sleep(ticketLifetime - time.Second)
		if !redeem(processKey, q, first) {
			t.Error("a ticket expired early")
		}
		time.Sleep(2 * time.Second)
		if redeem(processKey, q, second) {
			t.Error("a ticket did not expire")
		}
	})
}

func TestUsedTicketsAreForgottenOnceExpired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u usedTickets
		for i := range 1000 {
			expiry := time.Now().Add(10 * time.Second)
			if !u.add(strconv.Itoa(i), expiry) || u.add(strconv.Itoa(max(0, i-5)), expiry) {
				t.Fatalf("ticket %d was refused, or an earlier one was taken twice", i)
			}
			time.Sleep(time.Second)
		}
		if len(u.expiry) > 25 {
			t.Errorf("%d tickets are remembered", len(u.expiry))
		}
	})
}
