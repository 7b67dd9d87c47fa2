package main

import (
	"flag"
	"testing"

	"github.com/toolgen/toolgen/runtime/tooltest"
)

var (
	evalProvider = flag.String("provider", "scripted", providers)
	evalModel    = flag.String("model", "", "the model's `name`")
	evalURL      = flag.String("url", ollamaURL, "where the local server has its Chat Completions API")
)

// Each //tool:request line of shop.go should lead the model to its tool. No tool runs.
// To try a real model: go test -run RequestsLead -provider anthropic
func TestRequestsLeadToTheirTools(t *testing.T) {
	model, err := newModel(t.Context(), config{provider: *evalProvider, model: *evalModel, url: *evalURL})
	if err != nil {
		t.Fatal(err)
	}
	misses, err := tooltest.Eval(asAda, model, Tools(new(Shop)))
	if err != nil {
		t.Fatal(err)
	}
	for _, miss := range misses {
		t.Error(miss)
	}
}
