package main

import (
	"io"
	"log/slog"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// The prompt names no customer and no date, so every conversation shares a cached prefix.
const system = `You are the support agent of a shop that sells kitchen goods.
Help the signed-in customer with their orders. Look facts up; never guess them.
Cancel or refund only what the customer asks for. Be brief.`

// today is sent with each prompt. In the system prompt, it would void the cache each day.
func today() runtime.Note {
	return runtime.Note("Today is " + time.Now().Format(time.DateOnly) + ".")
}

// newLoop puts the agent together. It saves to the thread, and writes a line of JSON
// to audit for each call.
func newLoop(model runtime.Model, t thread, audit io.Writer) *runtime.Loop {
	tools := Tools(&Shop{t.db}).With(runtime.Options{
		Logger:      slog.New(slog.NewJSONHandler(audit, nil)).With("customer", t.customer, "thread", t.name),
		LogPayloads: true,
	})
	return &runtime.Loop{Model: model, Tools: tools, System: system, Subject: subject, Checkpoint: t.save}
}
