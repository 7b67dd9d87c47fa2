package toolopenai

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// pollInterval is the wait between looks at a response made in the background.
const pollInterval = time.Second

// responseStops is keyed by a response's status, or by why it is incomplete.
var responseStops = map[string]runtime.Stop{
	"completed":         runtime.StopDone,
	"steered":           runtime.StopContinue,
	"incomplete":        runtime.StopCutOff,
	"max_output_tokens": runtime.StopCutOff,
	"max_messages":      runtime.StopCutOff,
	"content_filter":    runtime.StopRefused,
}

type response struct {
	ID         string           `json:"id"`
	Model      string           `json:"model"`
	Status     string           `json:"status"`
	Output     []adapter.Object `json:"output"`
	Error      adapter.Object   `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input  int         `json:"input_tokens"`
		Output int         `json:"output_tokens"`
		Cache  cacheCounts `json:"input_tokens_details"`
	} `json:"usage"`
	Diagnostics struct {
		Reason string `json:"reason"`
	} `json:"prompt_cache_diagnostics"`
}

func (m *Model) generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	params, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	var (
		r        response
		exchange *http.Response
	)
	if m.settings.Streams(req) {
		err = r.readStream(m.client.Responses.NewStreaming(ctx, params, option.WithResponseInto(&exchange)), req)
	} else {
		err = r.read(m.client.Responses.New(ctx, params, option.WithResponseInto(&exchange)))
		for err == nil && params.Background.Value && (r.Status == "queued" || r.Status == "in_progress") {
			select {
			case <-ctx.Done():
				err = ctx.Err()
			case <-time.After(pollInterval):
				err = r.read(m.client.Responses.Get(ctx, r.ID, responses.ResponseGetParams{Include: params.Include}))
			}
		}
	}
	if err != nil {
		return runtime.Reply{}, err
	}
	if r.Error != nil {
		return runtime.Reply{}, failure(r.Error, exchange)
	}
	return r.reply(int(params.MaxOutputTokens.Value))
}

func (r *response) read(from *responses.Response, err error) error {
	if err != nil || from == nil {
		return err
	}
	*r = response{}
	return json.Unmarshal([]byte(from.RawJSON()), r)
}

// failure returns the SDK's error for a response that failed after HTTP 200.
func failure(details adapter.Object, exchange *http.Response) error {
	err := &openai.Error{StatusCode: exchange.StatusCode, Request: exchange.Request, Response: exchange}
	if decodeErr := err.UnmarshalJSON(details.JSON()); decodeErr != nil {
		return decodeErr
	}
	return fmt.Errorf("the response failed with %s: %s (%w)", err.Code, err.Message, err)
}

func (r *response) readStream(events *ssestream.Stream[responses.ResponseStreamEventUnion], req runtime.Request) error {
	defer events.Close()
	type event struct {
		Index    int            `json:"output_index"`
		Item     adapter.Object `json:"item"`
		Response *response      `json:"response"`
	}
	var done []event
	for events.Next() {
		switch current := events.Current(); current.Type {
		case "response.output_text.delta", "response.refusal.delta":
			adapter.Emit(req, current.Delta)
		case "response.output_item.done":
			done = append(done, event{})
			if err := json.Unmarshal([]byte(current.RawJSON()), &done[len(done)-1]); err != nil {
				return err
			}
		case "error":
			return r.Error.UnmarshalJSON([]byte(current.RawJSON()))
		case "response.completed", "response.incomplete", "response.failed":
			if err := json.Unmarshal([]byte(current.RawJSON()), &event{Response: r}); err != nil {
				return err
			}
			// Only the event that completes an item is sure to hold all of its
			// encrypted reasoning. An item that was cut off may have no such event.
			slices.SortStableFunc(done, func(a, b event) int { return cmp.Compare(a.Index, b.Index) })
			complete := len(done) >= len(r.Output)
			if complete {
				r.Output = make([]adapter.Object, len(done))
			}
			for i, e := range done {
				if !complete {
					i = slices.IndexFunc(r.Output, func(item adapter.Object) bool { return isReasoning(item) && item.Text("id") == e.Item.Text("id") })
				}
				if i >= 0 {
					r.Output[i] = e.Item
				}
			}
			return nil
		}
	}
	return cmp.Or(events.Err(), adapter.ErrUnfinished)
}

// reply translates r. A limit of zero on its output tokens means none.
func (r *response) reply(limit int) (runtime.Reply, error) {
	stop, err := adapter.Stop(responseStops, cmp.Or(r.Incomplete.Reason, r.Status))
	if err != nil {
		return runtime.Reply{}, err
	}
	reply := runtime.Reply{
		Stop:       stop,
		Usage:      r.Usage.Cache.usage(r.Usage.Input, r.Usage.Output),
		Provider:   responsesProvider,
		Model:      r.Model,
		ResponseID: r.ID,
		CacheMiss:  r.Diagnostics.Reason,
	}
	// llama.cpp calls a response completed even when the limit has cut it.
	cutOff := limit > 0 && r.Usage.Output >= limit
	var text strings.Builder
	for i, item := range r.Output {
		switch item.Text("type") {
		case "function_call":
			args := arguments(item)
			r.Output[i].SetText("arguments", args)
			reply.Calls = append(reply.Calls, runtime.Call{ID: item.Text("call_id"), Name: item.Text("name"), Args: []byte(args)})
			cutOff = cutOff || item.Text("status") == "incomplete"
		case "message":
			for _, part := range item.Objects("content") {
				if part.Text("type") == "refusal" {
					reply.Stop = runtime.StopRefused
				}
				text.WriteString(part.Text("text") + part.Text("refusal"))
			}
		}
	}
	if cutOff && reply.Stop == runtime.StopDone {
		reply.Stop = runtime.StopCutOff
	}
	reply.Text, reply.Native = text.String(), adapter.Array(r.Output...)
	return reply, nil
}
