package toolanthropic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/foundry"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolanthropic"
)

var tools *runtime.Registry // from the generated function Tools

func ExampleNew() {
	model := toolanthropic.New(anthropic.NewClient(), anthropic.MessageNewParams{
		Model: anthropic.ModelClaudeSonnet5_5,
	})
	loop := runtime.Loop{Model: model, Tools: tools}
	var conv runtime.Conversation
	out, err := loop.Run(context.Background(), &conv, "Where is order A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Text)
}

// A cloud's client may be of another type. Only its Messages are needed.
func ExampleNew_foundry() {
	cloud, err := foundry.NewClient(foundry.ClientConfig{Resource: "my-resource"})
	if err != nil {
		log.Fatal(err)
	}
	params := anthropic.MessageNewParams{Model: anthropic.ModelClaudeSonnet5_5}
	model := toolanthropic.New(anthropic.Client{Messages: cloud.Messages}, params)
	_ = runtime.Loop{Model: model, Tools: tools}
}

// A beta feature needs its header, and fields that the stable parameters lack.
func ExampleNew_beta() {
	client := anthropic.NewClient(option.WithHeader("anthropic-beta", "compact-2026-01-12"))
	params := anthropic.MessageNewParams{Model: anthropic.ModelClaudeSonnet5_5}
	params.SetExtraFields(map[string]any{
		"context_management": map[string]any{"edits": []any{map[string]any{"type": "compact_20260112"}}},
	})
	_ = runtime.Loop{Model: toolanthropic.New(client, params), Tools: tools}
}
