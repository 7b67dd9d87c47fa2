package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"regexp"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/toolanthropic"
)

// This is the README's loop. It needs a key, so it is compiled and not run.
func Example() {
	ctx := context.WithValue(context.Background(), userKey{}, "ada")

	model := toolanthropic.New(anthropic.NewClient(), anthropic.MessageNewParams{Model: "claude-sonnet-5-5"})
	loop := runtime.Loop{Model: model, Tools: Tools()}
	outcome, err := loop.Run(ctx, new(runtime.Conversation), "Where is order A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Text)
}

func TestTheReadmeShowsTheRealSchema(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	var shown bytes.Buffer
	if err := json.Compact(&shown, regexp.MustCompile("(?s)```json(.*?)```").FindSubmatch(readme)[1]); err != nil {
		t.Fatal(err)
	}
	sent, err := Tools().Definitions(schema.Format{Provider: schema.Anthropic})
	if err != nil || "["+shown.String()+"]" != string(sent.JSON) {
		t.Errorf("the README shows\n%s\nbut the model is sent\n%s (%v)", &shown, sent.JSON, err)
	}
}
