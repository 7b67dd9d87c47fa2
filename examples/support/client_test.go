package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// A tab is a browser's view of one thread, through one server.
type tab struct {
	t   *testing.T
	url string // of the thread
}

func (b tab) transcript() transcript {
	b.t.Helper()
	response, err := http.Get(b.url)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	var shown transcript
	if err := json.NewDecoder(response.Body).Decode(&shown); err != nil || response.StatusCode != http.StatusOK {
		b.t.Fatalf("the transcript came with %s, %v", response.Status, err)
	}
	return shown
}

// A reply is the response to a command, which may still be coming.
type reply struct {
	status int
	body   io.ReadCloser
	lines  *bufio.Scanner
}

// post sends a command. If the server has died, the reply is empty.
func (b tab) post(action string, cmd command) reply {
	body, err := json.Marshal(cmd)
	if err != nil {
		b.t.Error(err)
	}
	response, err := http.Post(b.url+"/"+action, "application/json", bytes.NewReader(body))
	if err != nil {
		response = &http.Response{Body: http.NoBody}
	}
	b.t.Cleanup(func() { response.Body.Close() })
	return reply{response.StatusCode, response.Body, bufio.NewScanner(response.Body)}
}

// next reads on to the next event of the given name, and returns its data, or "".
func (r reply) next(name string) string {
	for r.lines.Scan() {
		if r.lines.Text() == "event: "+name && r.lines.Scan() {
			return strings.TrimPrefix(r.lines.Text(), "data: ")
		}
	}
	return ""
}

// ending reads the rest of the reply, and returns the code that it ends with, or "".
func (r reply) ending() string {
	var data string
	if r.status == http.StatusOK {
		data = r.next("end")
	} else if r.lines.Scan() {
		data = r.lines.Text()
	}
	var end ending
	if json.Unmarshal([]byte(data), &end) != nil {
		return ""
	}
	return end.Code
}

// do sends a command from the latest transcript, and checks how it ends.
func (b tab) do(action string, cmd command, want string) {
	b.t.Helper()
	cmd.Revision = b.transcript().Revision
	if got := b.post(action, cmd).ending(); got != want {
		b.t.Fatalf("%s %+v ended with %q, want %q", action, cmd, got, want)
	}
}

// last returns the latest item of a kind.
func (b tab) last(kind runtime.ItemKind) (last runtime.Item) {
	b.t.Helper()
	for _, item := range b.transcript().Items {
		if item.Kind == kind {
			last = item
		}
	}
	return last
}

// approval returns the command that approves the latest call.
func (b tab) approval() command {
	b.t.Helper()
	return command{Revision: b.transcript().Revision, Decisions: []choice{{b.last(runtime.ItemCall).CallID, true}}}
}
