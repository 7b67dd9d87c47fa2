// Package triage is the typed answer of docs/loop.md.
package triage

import (
	"context"

	"github.com/toolgen/toolgen/runtime"
)

// Triage is the verdict on a support ticket.
//
//tool:output
type Triage struct {
	Urgent bool `json:"urgent"`
	// What is wrong, in one line.
	//tool:maxLength 80
	Summary string `json:"summary"`
}

// Judge has the model triage a ticket.
func Judge(ctx context.Context, model runtime.Model, ticket string) (Triage, error) {
	loop := runtime.Loop{Model: model, Output: OutputTriage}
	outcome, err := loop.Run(ctx, new(runtime.Conversation), ticket)
	if err != nil {
		return Triage{}, err
	}
	return OutputTriage.Decode(outcome.Text)
}
