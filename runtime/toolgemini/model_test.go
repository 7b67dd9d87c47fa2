package toolgemini_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolgemini"
)

func client(url string, backend genai.Backend, transport http.RoundTripper) *genai.Client {
	retries := &genai.HTTPRetryOptions{InitialDelay: new(0.001), MaxDelay: new(0.001), Jitter: new(0.0)}
	c, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		APIKey: conformance.Key, Backend: backend, HTTPClient: &http.Client{Transport: transport},
		HTTPOptions: genai.HTTPOptions{BaseURL: url, RetryOptions: retries},
	})
	if err != nil {
		panic(err)
	}
	return c
}

func adapter(backend genai.Backend) conformance.Adapter {
	return conformance.Adapter{
		API: conformance.Gemini,
		New: func(url string, o conformance.Options) runtime.Model {
			config := new(genai.GenerateContentConfig)
			if o.Force {
				config.ToolConfig = &genai.ToolConfig{FunctionCallingConfig: &genai.FunctionCallingConfig{
					Mode: genai.FunctionCallingConfigModeAny, AllowedFunctionNames: []string{"echo"},
				}}
			}
			return toolgemini.New(client(url, backend, nil), o.Model, config)
		},
		Status: func(err error) int {
			sdk, _ := errors.AsType[genai.APIError](err)
			return sdk.Code
		},
	}
}

func TestConformance(t *testing.T)         { conformance.Run(t, adapter(genai.BackendGeminiAPI)) }
func TestConformanceOnVertex(t *testing.T) { conformance.Run(t, adapter(genai.BackendVertexAI)) }
func BenchmarkGenerate(b *testing.B)       { conformance.Benchmark(b, adapter(genai.BackendGeminiAPI)) }

var hi = conformance.Turn{Text: "Hi."}

func start(
	t *testing.T, config *genai.GenerateContentConfig, opts []toolgemini.Option, script ...conformance.Turn,
) (*conformance.Server, runtime.Model, *runtime.Request) {
	server := conformance.NewServer(t, conformance.Gemini, script...)
	model := toolgemini.New(client(server.URL, genai.BackendGeminiAPI, nil), "mock", config, opts...)
	return server, model, new(conformance.Request(conformance.Echo(t)))
}

func TestConfigComesFirstAndStaysPut(t *testing.T) {
	config := &genai.GenerateContentConfig{
		SystemInstruction: &genai.Content{Parts: []*genai.Part{{Text: "Own."}}},
		Tools:             []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}},
		HTTPOptions: &genai.HTTPOptions{ExtrasRequestProvider: func(body map[string]any) map[string]any {
			body["extra"] = true
			return body
		}},
	}
	server, model, req := start(t, config, nil, hi)
	conformance.Exchange(t, model, req)
	conformance.WantInOrder(t, server.Bodies()[0], `"extra":true`, "Own.", "Be brief.", "googleSearch",
		"functionDeclarations")
	own := config.SystemInstruction
	if len(own.Parts) != 1 || own.Role != "" || config.AutomaticContinuation != nil ||
		config.HTTPOptions.Headers != nil {
		t.Errorf("the caller's config was changed: %+v", config)
	}
}

type countingTransport struct{ requests int }

func (c *countingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	c.requests++
	return http.DefaultTransport.RoundTrip(req)
}

func TestTheUsersTransportIsUsedAndKept(t *testing.T) {
	transport := new(countingTransport)
	own := client(conformance.NewServer(t, conformance.Gemini, hi).URL, genai.BackendGeminiAPI, transport)
	conformance.Exchange(t, toolgemini.New(own, "mock", nil), new(conformance.Request(conformance.Echo(t))))
	if transport.requests != 1 || own.ClientConfig().HTTPClient.Transport != transport {
		t.Errorf("%d requests went through the transport, which is now %T", transport.requests,
			own.ClientConfig().HTTPClient.Transport)
	}
}

func TestContinuationRepeatsTheRequestWithItsToken(t *testing.T) {
	paused := conformance.Turn{Body: `{"candidates":[{"content":{"parts":[{"text":"One,"}]},"finishReason":"CONTINUATION","continuationToken":"dG9rZW4="}]}`}
	server, model, req := start(t, nil, nil, paused, paused, hi, hi)
	for range 4 {
		conformance.Exchange(t, model, req)
	}
	bodies := server.Bodies()
	for _, body := range bodies[1:3] {
		if got := strings.Replace(body, `"continuationToken":"dG9rZW4=",`, "", 1); got == body || got != bodies[0] {
			t.Errorf("continued with\n%s\nafter\n%s", body, bodies[0])
		}
	}
	conformance.WantInOrder(t, bodies[3], `{"role":"model","parts":[{"text":"One,"},{"text":"One,"},`, "Hi.", "Go on.")
	if strings.Contains(bodies[3], "continuationToken") {
		t.Errorf("the token outlived its turn: %s", bodies[3])
	}
}

func TestExplicitCache(t *testing.T) {
	config := &genai.GenerateContentConfig{CachedContent: "cachedContents/1"}
	_, model, req := start(t, config, nil)
	if _, err := model.Generate(t.Context(), *req); err == nil || !strings.Contains(err.Error(), "ToolsInCache") {
		t.Errorf("error %v, want one that names the remedy", err)
	}
	server, model, req := start(t, config, []toolgemini.Option{toolgemini.ToolsInCache()}, hi)
	conformance.Exchange(t, model, req)
	conformance.WantInOrder(t, server.Bodies()[0], "cachedContents/1")
}

func TestBlockedPrompt(t *testing.T) {
	for _, stream := range []bool{false, true} {
		blocked := conformance.Turn{Body: `{"promptFeedback":{"blockReason":"SAFETY","blockReasonMessage":"No."}}`}
		_, model, req := start(t, nil, []toolgemini.Option{toolgemini.Stream(stream)}, blocked, hi)
		if reply := conformance.Exchange(t, model, req); reply.Stop != runtime.StopRefused || reply.Text != "No." {
			t.Errorf("streamed %t: reply %+v", stream, reply)
		}
		conformance.Exchange(t, model, req)
	}
}

func TestPartialArgumentsNeverRun(t *testing.T) {
	partial := conformance.Turn{Body: `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"echo","willContinue":true}}]},"finishReason":"STOP"}]}`}
	_, model, req := start(t, nil, nil, partial)
	if reply, err := model.Generate(t.Context(), *req); err == nil {
		t.Errorf("reply %+v, want an error", reply)
	}
}

func TestCloudVariables(t *testing.T) {
	for _, name := range []string{"GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION", "GOOGLE_CLOUD_REGION"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "elsewhere")
			for _, backend := range []genai.Backend{genai.BackendGeminiAPI, genai.BackendVertexAI} {
				server := conformance.NewServer(t, conformance.Gemini, hi)
				model := toolgemini.New(client(server.URL, backend, nil), "mock", nil)
				conformance.Exchange(t, model, new(conformance.Request(conformance.Echo(t))))
				if path := server.Paths()[0]; strings.Contains(path, "elsewhere") {
					t.Errorf("%s: the request went to %s", backend, path)
				}
			}
		})
	}
}

func TestMediaOnGemini2(t *testing.T) {
	server := conformance.NewServer(t, conformance.Gemini, hi)
	model := toolgemini.New(client(server.URL, genai.BackendGeminiAPI, nil), "gemini-2.5-flash", nil)
	image := []runtime.Media{conformance.PNG(8)}
	conformance.Exchange(t, model, new(conformance.WithMedia(conformance.Request(conformance.Echo(t)), image, image)))
	conformance.WantInOrder(t, server.Bodies()[0], "inlineData", "functionResponse", "Left out")
}

func TestFinishMessage(t *testing.T) {
	for _, stream := range []bool{false, true} {
		ending := func(reason string) conformance.Turn {
			return conformance.Turn{Body: `{"candidates":[{"finishReason":"` + reason +
				`","finishMessage":"Because."}]}`}
		}
		opts := []toolgemini.Option{toolgemini.Stream(stream)}
		server, model, req := start(t, nil, opts, ending("SAFETY"), ending("MALFORMED_FUNCTION_CALL"), ending("OTHER"))
		refused, malformed := conformance.Exchange(t, model, req), conformance.Exchange(t, model, req)
		_, err := model.Generate(t.Context(), *req)
		if refused.Text != "Because." || malformed.Text != "" || err == nil ||
			!strings.Contains(err.Error(), "Because.") {
			t.Errorf("streamed %t: the texts are %q and %q, and the error is %v", stream, refused.Text, malformed.Text,
				err)
		}
		conformance.WantInOrder(t, server.Bodies()[2], `Go on.\n\nThe API said: Because."}]}]`)
	}
}

func TestGooglesOwnToolsTaint(t *testing.T) {
	for fields, want := range map[string]bool{
		`"groundingMetadata":{"webSearchQueries":["go"]}`:                   true,
		`"urlContextMetadata":{"urlMetadata":[{}]}`:                         true,
		`"content":{"parts":[{"toolResponse":{"toolType":"GOOGLE_MAPS"}}]}`: true,
		`"content":{"parts":[{"codeExecutionResult":{}}]}`:                  false,
		`"groundingMetadata":{}`:                                            false,
	} {
		for _, stream := range []bool{false, true} {
			turn := conformance.Turn{Body: `{"candidates":[{"finishReason":"STOP",` + fields + `}]}`}
			_, model, req := start(t, nil, []toolgemini.Option{toolgemini.Stream(stream)}, turn)
			if got := conformance.Exchange(t, model, req).Untrusted; got != want {
				t.Errorf("%s, streamed %t: untrusted %t", fields, stream, got)
			}
		}
	}
}

func TestBuiltInToolsBesideFunctions(t *testing.T) {
	config := &genai.GenerateContentConfig{Tools: []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}}}
	for backend, want := range map[genai.Backend]bool{genai.BackendGeminiAPI: true, genai.BackendVertexAI: false} {
		server := conformance.NewServer(t, conformance.Gemini, hi)
		model := toolgemini.New(client(server.URL, backend, nil), "gemini-3.8-flash", config)
		conformance.Exchange(t, model, new(conformance.Request(conformance.Echo(t))))
		if body := server.Bodies()[0]; strings.Contains(body, `"includeServerSideToolInvocations":true`) != want {
			t.Errorf("%s: sent %s", backend, body)
		}
	}
}

func TestFailedStreamBesideASearchTaints(t *testing.T) {
	config := &genai.GenerateContentConfig{Tools: []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}}}
	failing := conformance.Turn{Body: `{"candidates":[{"content":{"parts":[{"text":"The web says"}]}}]}
		{"error":{"code":503}}`}
	_, model, req := start(t, config, []toolgemini.Option{toolgemini.Stream(true)}, failing)
	if reply, err := model.Generate(t.Context(), *req); err == nil || reply.Text != "The web says" || !reply.Untrusted {
		t.Errorf("reply %+v, error %v", reply, err)
	}
}
