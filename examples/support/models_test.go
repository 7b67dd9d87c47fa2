package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// streams holds a short reply in each provider's format.
var streams = map[string]string{
	"anthropic": `event: message_start
data: {"type":"message_start","message":{"id":"m","role":"assistant","content":[],"usage":{"input_tokens":100,"cache_read_input_tokens":900}}}

event: content_block_start
data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

event: content_block_delta
data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Good day."}}

event: content_block_stop
data: {"type":"content_block_stop","index":0}

event: message_delta
data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":3}}

event: message_stop
data: {"type":"message_stop"}`,

	"openai": `data: {"type":"response.output_text.delta","delta":"Good day."}

data: {"type":"response.completed","response":{"id":"r","status":"completed",` +
		`"output":[{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Good day."}]}],` +
		`"usage":{"input_tokens":1000,"input_tokens_details":{"cached_tokens":900},"output_tokens":3}}}`,

	"gemini": `data: {"candidates":[{"content":{"role":"model","parts":[{"text":"Good day."}]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":1000,"cachedContentTokenCount":900,"candidatesTokenCount":3}}`,

	"local": `data: {"choices":[{"index":0,"delta":{"content":"Good day."},"finish_reason":"stop"}],` +
		`"usage":{"prompt_tokens":1000,"prompt_tokens_details":{"cached_tokens":900},"completion_tokens":3}}

data: [DONE]`,
}

func TestEachProviderStreamsAndShowsCacheHits(t *testing.T) {
	for provider, stream := range streams {
		t.Run(provider, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), ToolRefundOrder) {
					t.Errorf("the request has no tools: %s", body)
				}
				if sent := strings.Contains(fmt.Sprint(r.Header), "dummy-key"); sent == (provider == "local") {
					t.Errorf("the key was sent: %v", sent)
				}
				w.Header().Set("Content-Type", "text/event-stream")
				io.WriteString(w, stream+"\n\n")
			}))
			defer server.Close()
			for _, name := range []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"} {
				t.Setenv(name, server.URL)
			}
			for _, name := range []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_API_KEY"} {
				t.Setenv(name, "dummy-key")
			}
			t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "false")

			cfg := config{provider: provider, model: "m", url: server.URL, dir: t.TempDir(), customer: "ada"}
			session(t, cfg, "Hello.\n", "> Good day.\n", "1000 in, of which 900 from the cache, 3 out")
		})
	}
}
