package adapter_test

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

func TestTooLong(t *testing.T) {
	for body, want := range map[string]bool{
		"Input is too long for requested model.":                                                  true,
		"input length and `max_tokens` exceed context limit: 199759 + 8192 > 200000":              true,
		"Your input exceeds the context window of this model.":                                    true,
		"Prompt contains 40000 tokens, too large for model with 32768 maximum context length":     true,
		"The input (9000 tokens) is longer than the model's context length (8192 tokens).":        true,
		"The number of tokens to keep from the initial prompt is greater than the context length": true,
		"prompt too long; exceeded max context length by 5 tokens":                                true,
		"This model's maximum prompt length is 131072 but the request contains 537812 tokens":     true,
		"Please reduce the length of the messages or completion.":                                 true,
		`{"error":{"type":"exceed_context_size_error"}}`:                                          true,
		`{"error":{"message":"Provider returned error","metadata":{"raw":"prompt is too long"}}}`: true,
		"too many total text bytes: 17929476 > 16000000":                                          true,
		"Prompt exceeds max length":                                                               true,
		"Input length (9000 tokens) exceeds the maximum allowed length (8192 tokens).":            true,
		"Invalid 'messages[1].content': string too long.":                                         true,
		"Invalid 'input': array too long.":                                                        true,

		"Invalid 'tools': array too long.":                                           false,
		"Invalid 'messages[3].tool_calls[0].id': string too long.":                   false,
		"context deadline exceeded":                                                  false,
		"Too many tokens, please wait before trying again.":                          false,
		"max_tokens: 99999 > 64000, which is the maximum":                            false,
		`{"detail":[{"msg":"Field required","input":"Why is my prompt too long?"}]}`: false,
	} {
		err := &adapter.Failure{Err: errors.New("refused"), Status: http.StatusBadRequest, Body: body}
		if errors.Is(err, runtime.ErrContextFull) != want {
			t.Errorf("%s is too long: %t", body, !want)
		}
	}
}

func TestKindWithinAStream(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"code":429,"message":"Slow down."}}`: "429",
		`{"error":{"code":null,"type":"server_error"}}`: "server_error",
		`{"error":{"code":"what the user said"}}`:       "",
	} {
		if got := (&adapter.Failure{Status: http.StatusOK, Body: body}).Kind(); got != want {
			t.Errorf("%s is of the kind %q, want %q", body, got, want)
		}
	}
}

func TestCredentialInAURL(t *testing.T) {
	cause := &url.Error{Op: "Post", URL: "http://127.0.0.1/v1?api-version=2026&key=s3cret-value",
		Err: errors.New("refused")}
	text := (&adapter.Failure{Err: cause}).Error()
	if strings.Contains(text, "s3cret") || !strings.Contains(text, "2026") {
		t.Error(text)
	}
}
