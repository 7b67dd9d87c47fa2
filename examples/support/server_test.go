package main

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func handlerFor(th thread, model runtime.Model) http.Handler {
	customer := func(*http.Request) Customer { return th.customer }
	s := &server{db: th.db, model: model, audit: io.Discard, customer: customer}
	return onlyLocalNames(s.routes())
}

// serve runs a server in this process, and opens the thread in it.
func serve(t *testing.T, th thread, model runtime.Model) tab {
	server := httptest.NewServer(handlerFor(th, model))
	t.Cleanup(server.Close)
	return tab{t, server.URL + "/threads/" + th.name}
}

func TestEventsArriveInOrder(t *testing.T) {
	r := serve(t, adasThread(t, t.TempDir()), scripted{}).post("prompt", command{Text: "where is A-1042"})
	var got []string
	for r.lines.Scan() {
		if name, ok := strings.CutPrefix(r.lines.Text(), "event: "); ok {
			got = append(got, name)
		}
	}
	want := strings.Fields("turn_start turn_end call_start call_end turn_start text turn_end end")
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRegeneratingAsksBeforeItWritesAgain(t *testing.T) {
	th := adasThread(t, t.TempDir())
	b := serve(t, th, scripted{})
	b.do("prompt", command{Text: "refund $20 of A-1041"}, "done")
	b.do("regenerate", command{}, "paused")
	if call := b.last(runtime.ItemCall); !slices.Contains(call.Reasons, runtime.ReasonRepeat) {
		t.Errorf("got %+v, want a warning of a repeat", call)
	}
	b.do("resume", command{Decisions: []choice{{CallID: b.last(runtime.ItemCall).CallID}}}, "done")
	if got := order(t, th, "ada", "A-1041").Refunded; got != 2000 {
		t.Errorf("refunded %d cents, want 2000", got)
	}
}

func TestRegeneratingReplacesTheReply(t *testing.T) {
	b := serve(t, adasThread(t, t.TempDir()), tooltest.Script(tooltest.Say("One."), tooltest.Say("Two.")))
	b.do("prompt", command{Text: "Hello."}, "done")
	b.do("regenerate", command{}, "done")
	if items := b.transcript().Items; len(items) != 2 || items[0].Text != "Hello." || items[1].Text != "Two." {
		t.Errorf("got %+v", items)
	}
}

func TestAFailureIsHiddenAndCanBeResumed(t *testing.T) {
	model := tooltest.Script(tooltest.Fail(errors.New("key sk-7 is wrong")), tooltest.Say("Hello."))
	b := serve(t, adasThread(t, t.TempDir()), model)
	body, err := io.ReadAll(b.post("prompt", command{Text: "Hello."}).body)
	if err != nil || !strings.Contains(string(body), `"failed"`) || strings.Contains(string(body), "sk-7") {
		t.Errorf("got %s, %v", body, err)
	}
	b.do("resume", command{}, "done")
}

func TestASecondClickLosesBeforeTheModelIsAsked(t *testing.T) {
	th := adasThread(t, t.TempDir())
	serve(t, th, scripted{}).do("prompt", command{Text: "Hello."}, "done")
	for name, act := range map[string]action{"prompt": prompt, "regenerate": regenerate} {
		model := tooltest.Script(tooltest.Say("One."), tooltest.Say("Two."))
		loop := newLoop(model, th, io.Discard)
		first, second := load(t, th), load(t, th)
		if err := act(asAda, loop, first, command{Text: "Hello."}); err != nil {
			t.Fatalf("the first %s got %v", name, err)
		}
		err := act(asAda, loop, second, command{Text: "Hello."})
		if !errors.Is(err, runtime.ErrBusy) || len(model.Requests()) != 1 {
			t.Errorf("the second %s got %v, after %d requests in all", name, err, len(model.Requests()))
		}
	}
}

func TestEachCustomerHasTheirOwnThreads(t *testing.T) {
	ada := adasThread(t, t.TempDir())
	pause(t, ada)
	approval := serve(t, ada, scripted{}).approval()
	grace := serve(t, thread{ada.db, "grace", ada.name}, scripted{})
	if items := grace.transcript().Items; len(items) > 0 {
		t.Errorf("Grace sees %+v", items)
	}
	grace.do("resume", approval, "bad_request")
}

func TestRefusedRequests(t *testing.T) {
	th := adasThread(t, t.TempDir())
	handler := handlerFor(th, scripted{})
	const thread = "http://localhost/threads/test"
	for name, tt := range map[string]struct {
		url, body, site string
		want            int
	}{
		"not JSON":           {thread + "/prompt", `hello`, "", 400},
		"a blank prompt":     {thread + "/prompt", `{"text":" "}`, "", 400},
		"a huge prompt":      {thread + "/prompt", `{"text":"` + strings.Repeat("a", maxCommandBytes) + `"}`, "", 400},
		"a made-up result":   {thread + "/resume", `{"decisions":[{"call_id":"c","result":"paid"}]}`, "", 400},
		"nothing to resume":  {thread + "/resume", `{}`, "", 400},
		"nothing to redo":    {thread + "/regenerate", `{}`, "", 400},
		"an odd thread":      {thread + "%00/prompt", `{"text":"hi"}`, "", 400},
		"another revision":   {thread + "/prompt", `{"revision":7,"text":"hi"}`, "", 409},
		"from another site":  {thread + "/prompt", `{"text":"hi"}`, "cross-site", 403},
		"under another name": {"http://shop.example/threads/test/prompt", `{"text":"hi"}`, "", 403},
	} {
		request := httptest.NewRequest(http.MethodPost, tt.url, strings.NewReader(tt.body))
		request.Header.Set("Sec-Fetch-Site", tt.site)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if response.Code != tt.want {
			t.Errorf("%s: got %d %s, want %d", name, response.Code, response.Body, tt.want)
		}
	}
	if c := load(t, th); len(c.Entries) > 0 {
		t.Errorf("a refused request has saved %+v", c.Entries)
	}
}

func TestEachEntryIsStoredOnce(t *testing.T) {
	th := adasThread(t, t.TempDir())
	loop := newLoop(scripted{}, th, io.Discard)
	c := load(t, th)
	for range 50 {
		if _, err := loop.Run(asAda, c, "orders"); err != nil {
			t.Fatal(err)
		}
	}
	var stored int
	if err := th.db.QueryRow(`SELECT sum(length(changes)) FROM checkpoints`).Scan(&stored); err != nil {
		t.Fatal(err)
	}
	whole, err := load(t, th).MarshalJSON()
	if err != nil || stored > 2*len(whole) {
		t.Errorf("stored %d bytes for a conversation of %d; %v", stored, len(whole), err)
	}
}
