package toolopenai

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// An exchange is one request through the SDK, with raw JSON in both directions.
// However a server reports an error, the exchange makes it wrap an [*openai.Error].
type exchange struct {
	response *http.Response // nil until the server has answered
}

// options returns a service's options with those that send body. The body goes
// first, so that the client's own options can still edit it.
func (x *exchange) options(client []option.RequestOption, body adapter.Object) []option.RequestOption {
	send := option.WithRequestBody("application/json", []byte(body.JSON()))
	return slices.Concat([]option.RequestOption{send}, client, []option.RequestOption{x.watch()})
}

// watch returns the option that lets x see the response.
func (x *exchange) watch() option.RequestOption { return option.WithResponseInto(&x.response) }

// failure adds what the server said to an error of the SDK's. It keeps nil.
func (x *exchange) failure(err error) error {
	if err == nil {
		return nil
	}
	f := &adapter.Failure{Err: err}
	if x.response == nil {
		return f
	}
	f.Status, f.Request = x.response.StatusCode, x.response.Request
	if f.Status < http.StatusBadRequest {
		return f
	}
	// The SDK has put the body back in memory. It reads only OpenAI's own form
	// of an error, and compatible servers have others.
	body, _ := io.ReadAll(x.response.Body)
	x.response.Body = io.NopCloser(bytes.NewReader(body))
	f.Body = string(body)
	if _, ok := err.(*openai.Error); !ok {
		f.Err = fmt.Errorf("%w: %w", x.sdkError(body), err)
	}
	return f
}

// reported returns the error that data reports, or nil. Data is a reply or an
// event of one, which came with HTTP 200.
func (x *exchange) reported(data []byte) error {
	if !bytes.Contains(data, []byte(`"error"`)) {
		return nil // as for nearly every event
	}
	report, _ := adapter.ParseObject(data)
	if response := report.Object("response"); response != nil {
		report = response
	} else if choices := report.Objects("choices"); len(choices) > 0 && choices[0].Get("error") != nil {
		report = choices[0]
	}
	hasError := report.Text("error") != "" || len(report.Object("error")) > 0
	if !hasError && !report.Is("error") && report.Text("object") != "error" {
		return nil
	}
	return x.replyFailure(data, report)
}

// replyFailure returns the error that report, which is data or a part of it, describes.
func (x *exchange) replyFailure(data []byte, report adapter.Object) error {
	sdk := x.sdkError(report.JSON())
	event := &ssestream.StreamError{Message: sdk.Message, Event: ssestream.Event{Data: data}}
	return &adapter.Failure{
		Err:    &replyError{sdk, event},
		Status: x.response.StatusCode, Body: string(report.JSON()), Request: x.response.Request,
	}
}

// sdkError reads the description of an error, which may be under the key "error".
func (x *exchange) sdkError(body []byte) *openai.Error {
	details, _ := adapter.ParseObject(body)
	if inner := details.Object("error"); inner != nil {
		details = inner
	} else if message := details.Text("error"); message != "" {
		details = adapter.Texts("message", message)
	}
	err := &openai.Error{StatusCode: x.response.StatusCode, Request: x.response.Request, Response: x.response}
	_ = err.UnmarshalJSON(details.JSON()) // it fills what fields it can
	return err
}

// A replyError is an error within a reply, in both of the SDK's forms.
type replyError struct {
	sdk   *openai.Error
	event *ssestream.StreamError
}

func (e *replyError) Error() string {
	return fmt.Sprintf("the reply failed with the code %q: %s", e.sdk.Code, e.sdk.Message)
}

func (e *replyError) Unwrap() []error { return []error{e.sdk, e.event} }

// events yields the data of each event of a stream, or else an error. It takes
// the error of the request itself.
//
// The SDK's own iterator would hide "[DONE]", which is all that tells some
// servers' finished stream from a broken one.
func (x *exchange) events(requestErr error) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if requestErr != nil {
			yield(nil, x.failure(requestErr))
			return
		}
		body := bufio.NewReader(x.response.Body)
		if start, _ := body.Peek(1); string(start) == "{" { // the server has answered at once, and with no stream
			data, err := io.ReadAll(body)
			yield(data, cmp.Or(x.failure(err), x.reported(data)))
			return
		}
		decoder := ssestream.NewDecoder(&http.Response{Header: x.response.Header, Body: io.NopCloser(body)})
		for decoder.Next() {
			data := bytes.TrimSpace(decoder.Event().Data)
			err := x.reported(data)
			if err == nil && decoder.Event().Type == "error" {
				err = x.replyFailure(data, errorReport(data))
			}
			if len(data) > 0 && !yield(data, err) {
				return
			}
		}
		if err := decoder.Err(); err != nil {
			yield(nil, x.failure(err))
		}
	}
}

// errorReport reads the data of an error event, which may be plain text.
func errorReport(data []byte) adapter.Object {
	if report, err := adapter.ParseObject(data); err == nil {
		return report
	}
	return adapter.Texts("message", string(data))
}

// isDone reports whether data is the mark that ends a stream.
func isDone(data []byte) bool { return bytes.HasPrefix(data, []byte("[DONE]")) }
