package main

import (
	"database/sql"
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// These tests hold a process still in the middle of a refund, by taking a lock in
// PostgreSQL that it needs. The program has no hook for them.

const (
	lockOrder       = `SELECT 1 FROM orders WHERE id = 'A-1041' FOR UPDATE`
	lockCheckpoints = `LOCK TABLE checkpoints IN EXCLUSIVE MODE`
)

// A lock is an open transaction that has run a locking statement.
type lock struct {
	*cluster
	tx      *sql.Tx
	backend int // the PostgreSQL process that holds it
}

func (c *cluster) lock(statement string) lock {
	tx, err := c.db.BeginTx(c.t.Context(), nil)
	check(c.t, err)
	l := lock{cluster: c, tx: tx}
	check(c.t, tx.QueryRow(`SELECT pg_backend_pid()`).Scan(&l.backend))
	_, err = tx.Exec(statement)
	check(c.t, err)
	return l
}

// waiter returns the PostgreSQL process that waits for the lock, once there is one.
func (l lock) waiter() (backend int) {
	eventually(l.t, "the program reaches the lock", func() bool {
		err := l.db.QueryRow(`SELECT pid FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))`, l.backend).
			Scan(&backend)
		if !errors.Is(err, sql.ErrNoRows) {
			check(l.t, err)
		}
		return err == nil
	})
	return backend
}

func (l lock) release() { check(l.t, l.tx.Rollback()) }

// startRefund has the first process begin an approved refund, which the lock holds up.
func (c *cluster) startRefund() (lock, reply) {
	c.tabs[1].do("prompt", command{Text: "refund $60 of A-1041"}, "paused")
	held := c.lock(lockOrder)
	running := c.tabs[0].post("resume", c.tabs[0].approval())
	held.waiter()
	return held, running
}

// Whichever side of the commit a process dies on, the other finds the same conversation.
// It must not pay again unasked, and if it is asked to, the customer is paid once in all.
func TestKilledInTheMiddleOfAWrite(t *testing.T) {
	for moment, refunded := range map[string]int{"before the commit": 0, "after the commit": 6000} {
		t.Run(moment, func(t *testing.T) {
			t.Parallel() // each waits for a lease to end
			c := startCluster(t, postgresConfig(t))
			held, _ := c.startRefund()
			if moment == "after the commit" {
				next := c.lock(lockCheckpoints)
				held.release()
				held = next
			}
			// PostgreSQL would finish a statement that it has been sent, so that goes too.
			backend := held.waiter()
			check(t, c.processes[0].Kill())
			_, err := c.db.Exec(`SELECT pg_terminate_backend($1, 60000)`, backend)
			check(t, err)
			held.release()

			survivor := c.tabs[1]
			revision := survivor.transcript().Revision
			eventually(t, "the write's lease ends", func() bool {
				return survivor.post("resume", command{Revision: revision}).ending() != "conflict"
			})
			if call := survivor.last(runtime.ItemCall); !call.OutcomeUnknown || call.DecidedBy != "ada" {
				t.Fatalf("got %+v, want Ada's approval and an unknown outcome", call)
			}
			c.wantRefunded(refunded)

			survivor.do("prompt", command{Text: "Again: refund $60 of A-1041"}, "paused")
			if call := survivor.last(runtime.ItemCall); !slices.Contains(call.Reasons, runtime.ReasonRepeat) {
				t.Errorf("got %+v, want a warning of a repeat", call)
			}
			survivor.do("resume", survivor.approval(), "done")
			c.wantRefunded(6000)
			want := []string{
				"prompt refund $60 of A-1041", "call failed", "text",
				"prompt Again: refund $60 of A-1041", "call done", "text",
			}
			if got := outline(survivor.transcript()); !slices.Equal(got, want) {
				t.Errorf("the transcript is %q, want %q", got, want)
			}
		})
	}
}

func TestAWriteOutlastsItsConnectionAndOtherTabs(t *testing.T) {
	c := startCluster(t, postgresConfig(t))
	held, running := c.startRefund()
	running.body.Close()
	other := c.tabs[1]
	for _, action := range []string{"prompt", "resume", "regenerate"} {
		r := other.post(action, command{Revision: other.transcript().Revision, Text: "orders"})
		if r.status != http.StatusConflict {
			t.Errorf("during the write, %s got %d and %q", action, r.status, r.ending())
		}
	}
	held.release()
	eventually(t, "the run ends", func() bool { return other.last(runtime.ItemText).Text != "" })
	want := []string{"prompt refund $60 of A-1041", "call done", "text"}
	if got := outline(other.transcript()); !slices.Equal(got, want) {
		t.Errorf("the transcript is %q, want %q", got, want)
	}
	c.wantRefunded(6000)
}
