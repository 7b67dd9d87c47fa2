package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolanthropic"
	"github.com/toolgen/toolgen/runtime/toolgemini"
	"github.com/toolgen/toolgen/runtime/toolopenai"
)

const (
	providers = "scripted, anthropic, openai, gemini or local"
	ollamaURL = "http://localhost:11434/v1"
)

// newModel returns the provider's model. Each SDK finds its own key and base URL in
// the environment. In a copy of this program, keep only the case that you use.
func newModel(ctx context.Context, cfg config) (runtime.Model, error) {
	switch cfg.provider {
	case "scripted":
		return scripted{}, nil
	case "anthropic":
		params := anthropic.MessageNewParams{Model: cmp.Or(anthropic.Model(cfg.model), anthropic.ModelClaudeSonnet5_5)}
		return toolanthropic.New(anthropic.NewClient(), params), nil
	case "openai":
		params := responses.ResponseNewParams{Model: cmp.Or(cfg.model, "gpt-6-astra")}
		return toolopenai.New(openai.NewClient(), params), nil
	case "gemini":
		client, err := genai.NewClient(ctx, nil)
		if err != nil {
			return nil, err
		}
		return toolgemini.New(client, cmp.Or(cfg.model, "gemini-3.8-flash"), nil), nil
	case "local":
		if cfg.model == "" {
			return nil, errors.New("-provider local needs -model")
		}
		// With no key here, the SDK would send the server OPENAI_API_KEY.
		client := openai.NewClient(option.WithBaseURL(cfg.url), option.WithAPIKey("unused"))
		return toolopenai.NewChat(client, openai.ChatCompletionNewParams{Model: cfg.model}, toolopenai.Local()), nil
	}
	return nil, fmt.Errorf("unknown provider %q; use %s", cfg.provider, providers)
}
