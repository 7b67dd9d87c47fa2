package toolopenai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// responsesProvider names the format of a saved turn: the array of its output items.
const responsesProvider = "openai"

// For a response that is made in the background:
const (
	pollInterval  = time.Second
	cancelTimeout = 5 * time.Second
)

// takesBreakpoints finds GPT-5.6 or later in a model's name, such as Bedrock's
// "us.openai.gpt-5.6-sol". It does not take Azure's "gpt-35-turbo" for version 35.
var takesBreakpoints = regexp.MustCompile(`\bgpt-(5\.([6-9]|[1-9]\d)|[6-9])\b`)

// A Model is a [runtime.Model] for the Responses API. It is safe for concurrent use.
type Model struct {
	service  responses.ResponseService
	params   responses.ResponseNewParams
	body     adapter.Object // params, encoded
	settings settings
	err      error // what is wrong with params
}

// New returns a model that sends params with every request.
//
// The Instructions, Tools and Input of params come before those of the loop.
// Use them for a fixed preamble, and for tools that OpenAI runs itself. A
// ToolChoice that forces a call holds for the first turn after each prompt.
//
// Each request carries the whole conversation, so Store is false unless params
// sets it or Background, and Conversation must not be set. PromptCacheKey is
// the tools' fingerprint unless params sets it.
func New(client openai.Client, params responses.ResponseNewParams, opts ...Option) *Model {
	if param.IsOmitted(params.Store) && !params.Background.Value {
		params.Store = openai.Bool(false)
	}
	m := &Model{service: client.Responses, params: params}
	m.settings.breakpoint = takesBreakpoints.MatchString(params.Model)
	m.settings.Provider = responsesProvider
	m.settings.init(schema.OpenAI, opts)
	m.body, m.err = adapter.Encode(params)
	if preamble := m.body.Text("input"); preamble != "" {
		m.body.Set("input", adapter.Array(messageItem("user", adapter.Quote(preamble))))
	}
	if m.body.Get("conversation") != nil {
		m.err = errors.New("the parameters set Conversation, to which each request would add the whole history again")
	}
	return m
}

// Generate implements [runtime.Model].
func (m *Model) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	return m.settings.Generate(ctx, req, m.ask)
}

func (m *Model) ask(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if m.err != nil {
		return runtime.Reply{}, m.err
	}
	body, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	var r response
	if err := m.send(ctx, body, &r, req.OnText); err != nil {
		return r.summary(), errors.Join(err, m.cancel(ctx, &r))
	}
	return r.reply(int(m.params.MaxOutputTokens.Value))
}

// send reads the reply to body into r, as a stream if onText is not nil.
func (m *Model) send(ctx context.Context, body adapter.Object, r *response, onText func(string)) error {
	var x exchange
	service := m.service
	service.Options = x.options(service.Options, body)
	if onText != nil {
		stream := service.NewStreaming(ctx, responses.ResponseNewParams{})
		defer stream.Close()
		return r.readStream(x.events(stream.Err()), onText)
	}

	creation := ctx
	if m.params.Background.Value && ctx.Err() == nil { // only its ID can cancel it, so that is waited for
		var stop context.CancelFunc
		creation, stop = withGrace(ctx)
		defer stop()
	}
	whole, err := service.New(creation, responses.ResponseNewParams{})
	for {
		if err != nil || whole == nil {
			return x.failure(err)
		}
		*r = response{}
		if err := json.Unmarshal([]byte(whole.RawJSON()), r); err != nil {
			return err
		}
		if !m.runsInBackground(r) {
			return x.reported([]byte(whole.RawJSON()))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
		whole, err = m.service.Get(ctx, r.ID, responses.ResponseGetParams{Include: m.params.Include}, x.watch())
	}
}

// withGrace returns a context that ends cancelTimeout after ctx does.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	release := context.AfterFunc(ctx, func() { time.AfterFunc(cancelTimeout, cancel) })
	return graced, func() {
		release()
		cancel()
	}
}

func (m *Model) runsInBackground(r *response) bool {
	return m.params.Background.Value && (r.Status == "queued" || r.Status == "in_progress")
}

// cancel stops r if it is running in the background, where it would go on at the
// user's cost with nobody to read it.
func (m *Model) cancel(ctx context.Context, r *response) error {
	if !m.runsInBackground(r) {
		return nil
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer stop()
	var x exchange
	if _, err := m.service.Cancel(ctx, r.ID, x.watch()); err != nil {
		// Not wrapped, so that nobody takes it for the error that ended the turn.
		return fmt.Errorf("the background response %s could not be canceled: %v", r.ID, x.failure(err))
	}
	return nil
}

// request returns the user's parameters with req added.
func (m *Model) request(req runtime.Request) (adapter.Object, error) {
	tools, err := m.settings.Tools(req)
	if err != nil {
		return nil, err
	}
	body := slices.Clone(m.body)
	in := input{stored: m.params.Store.Or(true)}
	switch own := body.Text("instructions"); {
	case adapter.Blank(req.System):
	case m.settings.breakpoint:
		// These models share a prefix between conversations only up to a
		// breakpoint, which instructions cannot carry.
		text := adapter.Texts("type", "input_text", "text", req.System)
		text.Set("prompt_cache_breakpoint", adapter.Texts("mode", "explicit").JSON())
		in.add(messageItem("developer", adapter.Array(text)))
	case own != "":
		body.SetText("instructions", own+"\n\n"+req.System)
	default:
		body.SetText("instructions", req.System)
	}
	for _, step := range req.Messages {
		if err := in.addStep(step); err != nil {
			return nil, err
		}
	}
	body.Set("input", adapter.Array(append(body.Objects("input"), in.items...)...))
	body.Extend("tools", adapter.Encoded(tools)...)

	if !adapter.FirstTurn(req) {
		relaxToolChoice(&body)
	}
	if param.IsOmitted(m.params.PromptCacheKey) {
		body.SetText("prompt_cache_key", "toolgen-"+req.Tools.Fingerprint())
	}
	if id := req.PreviousResponseID(responsesProvider); id != "" && m.settings.ExplainCacheMisses {
		options := body.Object("prompt_cache_options")
		options.SetText("comparison_response_id", id)
		body.Set("prompt_cache_options", options.JSON())
	}
	return body, nil
}
