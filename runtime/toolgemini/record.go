package toolgemini

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"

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
	if config.APIKey != "" {
		config.Credentials = nil // the key came from the environment, and NewClient refuses both
	}
	return genai.NewClient(context.Background(), &config)
}

type bodyKey struct{}

// record returns a context, and a buffer for the last response to a request made with it.
func record(ctx context.Context) (context.Context, *bytes.Buffer) {
	body := new(bytes.Buffer)
	return context.WithValue(ctx, bodyKey{}, body), body
}

// A recorder copies each response body, as it is read, to the buffer of [record].
type recorder struct{ next http.RoundTripper }

func (r recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := cmp.Or(r.next, http.DefaultTransport).RoundTrip(req)
	if body, ok := req.Context().Value(bodyKey{}).(*bytes.Buffer); ok && err == nil {
		body.Reset() // of an attempt that failed
		resp.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(resp.Body, body), resp.Body}
	}
	return resp, err
}

// events yields the data of each event of a stream that the SDK has accepted.
func events(stream []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(stream) {
			if data, ok := bytes.CutPrefix(line, []byte("data:")); ok && !yield(data) {
				return
			}
		}
	}
}
