package main

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// A thread is where one of a customer's conversations is kept. The database is all that
// processes share, so any of them can carry it on.
type thread struct {
	db       *sql.DB
	customer Customer
	name     string
}

// save stores what is new in c. The loop saves before each write, and only one run can
// insert a given revision. So of two runs from one copy, only one gets to write.
func (t thread) save(ctx context.Context, c *runtime.Conversation) error {
	changes, err := c.MarshalChanges()
	if err != nil {
		return err
	}
	inserted, err := insertOnce(ctx, t.db, `
		INSERT INTO checkpoints (customer, thread, revision, changes) VALUES ($1, $2, $3, $4)`,
		t.customer, t.name, c.Revision, string(changes))
	if err == nil && !inserted {
		return fmt.Errorf("another run has saved revision %d: %w", c.Revision, runtime.ErrBusy)
	}
	return err
}

// load returns the saved conversation, or a new one.
func (t thread) load(ctx context.Context) (*runtime.Conversation, error) {
	parts, err := query(ctx, t.db, oneColumn[[]byte], `
		SELECT changes FROM checkpoints WHERE customer = $1 AND thread = $2 ORDER BY revision`,
		t.customer, t.name)
	if err != nil {
		return nil, err
	}
	return runtime.LoadConversation(parts...)
}

func oneColumn[T any](v *T) []any { return []any{v} }

// stop ends the thread's current run, in whichever process it is.
func (t thread) stop(ctx context.Context) error {
	_, err := t.db.ExecContext(ctx, `
		INSERT INTO stops (customer, thread, presses) VALUES ($1, $2, 1)
		ON CONFLICT (customer, thread) DO UPDATE SET presses = stops.presses + 1`, t.customer, t.name)
	return err
}

// stopInterval is how often a run looks whether it has been stopped.
const stopInterval = 250 * time.Millisecond

// untilStopped returns a context that ends soon after the next call of [thread.stop].
func (t thread) untilStopped(ctx context.Context) (context.Context, context.CancelFunc, error) {
	before, err := t.stops(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(stopInterval):
			}
			now, err := t.stops(ctx)
			if err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot tell whether the run was stopped", "error", err)
			}
			if now > before {
				cancel()
			}
		}
	}()
	return ctx, cancel, nil
}

// stops returns how often the thread has been stopped.
func (t thread) stops(ctx context.Context) (presses int, err error) {
	err = t.db.QueryRowContext(ctx, `
		SELECT coalesce(max(presses), 0) FROM stops WHERE customer = $1 AND thread = $2`,
		t.customer, t.name).Scan(&presses)
	return presses, err
}
