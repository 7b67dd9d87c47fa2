package toolgemini

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"google.golang.org/genai"
)

// recordingClient returns a client like the user's whose response bodies can
// be recorded. The SDK has no other way to a call's exact arguments.
func recordingClient(client *genai.Client) (*genai.Client, error) {
	if client == nil {
		return nil, errors.New("the client is nil")
	}
	config := client.ClientConfig()
	if config.HTTPClient == nil {
		return nil, errors.New("the client was not made by genai.NewClient")
	}
	httpClient := *config.HTTPClient // it carries any credentials, so none are looked up again
	httpClient.Transport = recorder{httpClient.Transport}
	config.HTTPClient = &httpClient

	// NewClient fills a config from the environment with more than it accepts from a caller.
	if config.APIKey != "" {
		config.Credentials = nil
	}
	if config.Backend != genai.BackendVertexAI {
		config.Project, config.Location = "", ""
	}
	recording, err := genai.NewClient(context.Background(), &config)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), " ClientConfig:") // the rest is the config, with its key
		return nil, errors.New("the client cannot be copied: " + reason)
	}
	return recording, nil
}

// A recording is the latest attempt at a request.
type recording struct {
	request *http.Request
	body    bytes.Buffer // of the response, as far as the SDK has read it
}

type recordingKey struct{}

// record returns a context, and the recording of a request that is made with it.
func record(ctx context.Context) (context.Context, *recording) {
	r := new(recording)
	return context.WithValue(ctx, recordingKey{}, r), r
}

// nextEvent takes the data of the event that the SDK has just yielded out of the body.
func (r *recording) nextEvent() []byte {
	for {
		line, err := r.body.ReadBytes('\n')
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok || err != nil {
			return data
		}
	}
}

// A recorder fills the recording in each request's context.
type recorder struct{ next http.RoundTripper }

func (r recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := cmp.Or(r.next, http.DefaultTransport).RoundTrip(req)
	recording, ok := req.Context().Value(recordingKey{}).(*recording)
	if !ok {
		return resp, err
	}
	recording.request = req
	recording.body.Reset()
	if err != nil {
		return nil, err
	}
	recording.request = cmp.Or(resp.Request, req) // the transport may have added a token
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(resp.Body, &recording.body), resp.Body}
	return resp, nil
}
