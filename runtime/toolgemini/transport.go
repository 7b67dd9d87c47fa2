package toolgemini

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// rawClient returns a client like the user's, with a [transport] before its own.
// The SDK has no other way to a call's exact arguments.
func rawClient(client *genai.Client) (*genai.Client, error) {
	if client == nil {
		return nil, errors.New("the client is nil")
	}
	config := client.ClientConfig()
	if config.HTTPClient == nil {
		return nil, errors.New("the client was not made by genai.NewClient")
	}
	httpClient := *config.HTTPClient // it carries any credentials, so none are looked up again
	httpClient.Transport = transport{httpClient.Transport}
	config.HTTPClient = &httpClient

	// NewClient fills a config from the environment with more than it accepts from a caller.
	if config.APIKey != "" {
		config.Credentials = nil
	}
	if config.Backend != genai.BackendVertexAI {
		config.Project, config.Location = "", ""
	}
	copied, err := genai.NewClient(context.Background(), &config)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), " ClientConfig:") // the rest is the config, with its key
		return nil, errors.New("the client cannot be copied: " + reason)
	}
	return copied, nil
}

// An exchange holds the raw JSON of one request, in both directions. It is found in
// the request's context, under an exchangeKey.
type exchange struct {
	contents json.RawMessage // to send

	// Of the latest attempt:
	request *http.Request
	body    bytes.Buffer // of the response, as far as the SDK has read it
}

type exchangeKey struct{}

// nextEvent takes the data of the event that the SDK has just yielded out of the body.
func (x *exchange) nextEvent() []byte {
	for {
		line, err := x.body.ReadBytes('\n')
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok || err != nil {
			return data
		}
	}
}

// A transport sends the contents of each request's [exchange], and records the response.
type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	x := req.Context().Value(exchangeKey{}).(*exchange) // the client serves no other request
	req, err := withContents(req, x.contents)
	if err != nil {
		return nil, err
	}
	x.request = req
	x.body.Reset()
	resp, err := cmp.Or(t.next, http.DefaultTransport).RoundTrip(req)
	if err != nil {
		return nil, err
	}
	x.request = cmp.Or(resp.Request, req) // the next transport may have added a token
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(resp.Body, &x.body), resp.Body}
	return resp, nil
}

// withContents returns a copy of req with contents in its body. If the SDK had them,
// it would check and copy the whole history once more.
func withContents(req *http.Request, contents json.RawMessage) (*http.Request, error) {
	if req.Body == nil { // after a redirect
		return req, nil
	}
	defer req.Body.Close()
	var body adapter.Object
	if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
		return nil, err
	}
	text := body.With("contents", contents).JSON()
	whole, err := http.NewRequestWithContext(req.Context(), req.Method, req.URL.String(), bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	whole.Header = req.Header
	return whole, nil
}
