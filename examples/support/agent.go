package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"log/slog"

	"github.com/toolgen/toolgen/runtime"
)

// The prompt names no customer and no date, so every conversation shares a cached prefix.
const system = `You are the support agent of a shop that sells kitchen goods.
Help the signed-in customer with their orders. Look facts up; never guess them.
Cancel or refund only what the customer asks for. Be brief.`

var errStale = errors.New("the conversation has moved on elsewhere")

// newLoop puts the agent together. It saves to the thread, and writes a line of JSON
// to audit for each call.
func newLoop(model runtime.Model, t thread, audit io.Writer) *runtime.Loop {
	tools := Tools(&Shop{t.db}).With(runtime.Options{
		Logger:      slog.New(slog.NewJSONHandler(audit, nil)).With("customer", t.customer, "thread", t.name),
		LogPayloads: true,
	})
	return &runtime.Loop{Model: model, Tools: tools, System: system, Subject: subject, Checkpoint: t.save}
}

// A thread is where one of a customer's conversations is kept.
type thread struct {
	db       *sql.DB
	customer Customer
	name     string
}

// load returns the saved conversation, or a new one.
func (t thread) load(ctx context.Context) (*runtime.Conversation, error) {
	var c runtime.Conversation
	var body []byte
	err := t.db.QueryRowContext(ctx, `
		SELECT body FROM conversations WHERE customer = ? AND name = ?`, t.customer, t.name).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return &c, nil
	} else if err != nil {
		return nil, err
	}
	return &c, json.Unmarshal(body, &c)
}

// save stores c only over the revision before it. The loop saves before each write,
// so of two runs from one copy, only one gets to write.
func (t thread) save(ctx context.Context, c *runtime.Conversation) error {
	body, err := json.Marshal(c)
	if err != nil {
		return err
	}
	result, err := t.db.ExecContext(ctx, `
		INSERT INTO conversations (customer, name, revision, body) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET revision = ?3, body = ?4 WHERE revision = ?3 - 1`,
		t.customer, t.name, c.Revision, string(body))
	if err != nil {
		return err
	}
	saved, err := result.RowsAffected()
	if err == nil && saved == 0 {
		return errStale
	}
	return err
}
