package toolmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

const order = `{"order":"A-1"}`

func refundQuestion(args string) string {
	return "Allow refund (Refund an order) to run with these arguments? It cannot be undone.\n\n" + args
}

// answering returns the options of a client whose user gives answer's answers.
func answering(answer func(question string) string) *mcp.ClientOptions {
	return &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: answer(req.Params.Message)}, nil
		},
	}
}

func always(action string) *mcp.ClientOptions {
	return answering(func(string) string { return action })
}

// byHand returns the options of a client that leaves each question to the test.
func byHand() *mcp.ClientOptions {
	opts := always("decline")
	opts.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	return opts
}

// accept sends a call with a yes, and the state that came with some question.
func (c client) accept(name, args, state string) *mcp.CallToolResult {
	c.t.Helper()
	return c.send(&mcp.CallToolParams{
		Name: name, Arguments: json.RawMessage(args), RequestState: state,
		InputResponses: mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}},
	})
}

func (s *shop) wantRefunds(t *testing.T, want ...string) {
	t.Helper()
	if got := s.refunded(); !slices.Equal(got, want) {
		t.Errorf("the refunds are %q, want %q", got, want)
	}
}

func TestApproval(t *testing.T) {
	for _, revision := range []string{"2025-06-18", withSessions, sessionless} {
		for _, overHTTP := range []bool{false, true} {
			s := new(shop)
			outcomes := make(chan string, 10)
			server := newServer(t, s.tools().With(runtime.Options{
				Middleware: func(ctx context.Context, _ *runtime.CallInfo,
					next func(context.Context) runtime.Result) runtime.Result {
					result := next(ctx)
					if result.Err != nil {
						outcomes <- string(result.Err.Code)
					}
					return result
				},
			}), nil)
			url := listen(t, withTokens(streamable(server, revision == sessionless)))
			transport, name := new(login).token("ada").at(url), "ada"
			if !overHTTP {
				transport, name = inMemory(t, server), "nobody"
			}
			actions := make(chan string, 1)
			c := connect(t, transport, revision, answering(func(question string) string {
				if question != refundQuestion(`{"order":"7","cents":100}`) {
					t.Errorf("the question is %q", question)
				}
				return <-actions
			}))

			for _, action := range []string{"decline", "cancel"} {
				actions <- action
				wantError(t, c.call("refund", `{"Order":7}`), "did not approve")
				if first, second := <-outcomes, <-outcomes; first != "needs_approval" || second != "denied" {
					t.Errorf("the middleware saw %s, then %s", first, second)
				}
			}
			wantError(t, c.call("refund", `{}`), "invalid_arguments") // and nobody is asked
			s.wantRefunds(t)

			actions <- "accept"
			if got := c.call("refund", `{"Order":7}`); got.IsError {
				t.Errorf("under %s: %s", revision, encode(got))
			}
			s.wantRefunds(t, name+` {"order":"7","cents":100}`)
		}
	}
}

func TestQuestionHidesNothing(t *testing.T) {
	c := connect(t, inMemory(t, newServer(t, new(shop).tools(), nil)), sessionless, byHand())
	held := c.call("refund", "{\"order\":\"é \u202e\u200b\u2028\U000e0041\\n\"}")
	got := held.InputRequests["approval"].(*mcp.ElicitParams).Message
	if want := `{"order":"é \u202e\u200b\u2028\udb40\udc41\n","cents":100}`; !strings.HasSuffix(got, want) {
		t.Errorf("the question is %q, want it to end with %s", got, want)
	}
}

func TestApprovalHoldsForOneCall(t *testing.T) {
	s := new(shop)
	as := new(login).token("ada")
	c := connect(t, as.at(listen(t, withTokens(streamable(newServer(t, s.tools(), nil), true)))), sessionless, byHand())
	state := c.call("refund", order).RequestState
	const refused = "is for another call"

	wantError(t, c.accept("refund", `{"order":"A-1","cents":101}`, state), refused)
	wantError(t, c.accept("refund_twice", order, state), refused)
	wantError(t, c.accept("refund", order, "9"+state), refused)
	wantError(t, c.accept("refund", order, "made up"), refused)
	as.token("grace")
	wantError(t, c.accept("refund", order, state), refused)
	as.token("ada")
	if got := c.accept("refund", order, ""); !got.NeedsInput() {
		t.Errorf("a yes to no question gave %s", encode(got))
	}
	s.wantRefunds(t)

	c.accept("refund", `{ "Order": "A-1", "cents": "100" }`, state) // the same call, spelled otherwise
	wantError(t, c.accept("refund", order, state), "has been used")
	s.wantRefunds(t, `ada {"order":"A-1","cents":100}`)
}

func TestApprovalOutlivesItsToken(t *testing.T) {
	s := new(shop)
	alwaysAda := auth.RequireBearerToken(func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "ada", Extra: map[string]any{"name": "ada"}}, nil
	}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	as := new(login).token("old")
	c := connect(t, as.at(listen(t, alwaysAda(streamable(newServer(t, s.tools(), nil), true)))), sessionless, byHand())
	state := c.call("refund", order).RequestState
	as.token("refreshed")
	c.accept("refund", order, state)
	s.wantRefunds(t, `ada {"order":"A-1","cents":100}`)
}

func TestIdentityFromElsewhereNeedsASubject(t *testing.T) {
	s := new(shop)
	as := new(login).named("ada")
	dial := func(opts *toolmcp.Options) client {
		return connect(t, as.at(listen(t, withUserHeader(streamable(newServer(t, s.tools(), opts), true)))),
			sessionless, byHand())
	}
	wantError(t, dial(nil).call("refund", order), "cannot tell this caller from another")

	c := dial(&toolmcp.Options{Subject: user})
	state := c.call("refund", order).RequestState
	as.named("grace")
	wantError(t, c.accept("refund", order, state), "is for another call")
	as.named("ada")
	c.accept("refund", order, state)
	s.wantRefunds(t, `ada {"order":"A-1","cents":100}`)
}

func TestReplicasShareAKey(t *testing.T) {
	s := new(shop)
	replica := func(key []byte) client {
		return connect(t, inMemory(t, newServer(t, s.tools(), &toolmcp.Options{ApprovalKey: key})), sessionless,
			byHand())
	}
	key := []byte(strings.Repeat("k", 32))
	state := replica(key).call("refund", order).RequestState
	wantError(t, replica(nil).accept("refund", order, state), "is for another call")
	replica(key).accept("refund", order, state)
	// Within one process, as with a server for each request, the default key will do.
	replica(nil).accept("refund", order, replica(nil).call("refund", order).RequestState)
	s.wantRefunds(t, `nobody {"order":"A-1","cents":100}`, `nobody {"order":"A-1","cents":100}`)
}

func TestClientThatCannotBeAsked(t *testing.T) {
	onlyURLs := always("accept")
	onlyURLs.Capabilities = &mcp.ClientCapabilities{
		Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}},
	}
	for name, dial := range map[string]func(*testing.T, *mcp.Server) client{
		"no elicitation": func(t *testing.T, s *mcp.Server) client {
			return connect(t, inMemory(t, s), sessionless, nil)
		},
		"an early revision": func(t *testing.T, s *mcp.Server) client {
			return connect(t, inMemory(t, s), "2024-11-05", nil)
		},
		"only URLs": func(t *testing.T, s *mcp.Server) client {
			return connect(t, inMemory(t, s), sessionless, onlyURLs)
		},
		"no session": func(t *testing.T, s *mcp.Server) client {
			return connect(t, new(login).at(listen(t, streamable(s, true))), withSessions, always("accept"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := new(shop)
			got := dial(t, newServer(t, s.tools(), nil)).call("refund", order)
			wantError(t, got, `"code":"needs_approval"`)
			wantError(t, got, "cannot be asked")
			s.wantRefunds(t)

			dial(t, newServer(t, s.tools(), &toolmcp.Options{ClientApproves: true})).call("refund", order)
			s.wantRefunds(t, `nobody {"order":"A-1","cents":100}`)
		})
	}
}

func TestNoApprovalBeatsADenial(t *testing.T) {
	s := new(shop)
	tools := s.tools().With(runtime.Options{Authorize: func(_ context.Context, call runtime.Invocation) error {
		if call.Approved {
			return errors.New("too late")
		}
		return nil
	}})
	server := newServer(t, tools, &toolmcp.Options{ClientApproves: true})
	wantError(t, connect(t, inMemory(t, server), sessionless, always("accept")).call("refund", order),
		`"code":"denied"`)
	wantError(t, connect(t, inMemory(t, server), sessionless, nil).call("refund", order), `"code":"denied"`)
	wantError(t, connect(t, inMemory(t, server), sessionless, always("decline")).call("refund", order),
		"did not approve")
	s.wantRefunds(t)
}

func TestRetryWithNoAnswerIsAskedAgain(t *testing.T) {
	s := new(shop)
	c := connect(t, inMemory(t, newServer(t, s.tools(), nil)), sessionless, byHand())
	state := c.call("refund", order).RequestState
	again := c.send(&mcp.CallToolParams{Name: "refund", Arguments: json.RawMessage(order), RequestState: state})
	if !again.NeedsInput() {
		t.Fatalf("got %s, want the question", encode(again))
	}
	s.wantRefunds(t)
	c.accept("refund", order, again.RequestState)
	s.wantRefunds(t, `nobody {"order":"A-1","cents":100}`)
}

func TestNoYesFollowsANo(t *testing.T) {
	s := new(shop)
	c := connect(t, inMemory(t, newServer(t, s.tools(), nil)), sessionless, byHand())
	state := c.call("refund", order).RequestState
	wantError(t, c.send(&mcp.CallToolParams{
		Name: "refund", Arguments: json.RawMessage(order), RequestState: state,
		InputResponses: mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "decline"}},
	}), "did not approve")
	wantError(t, c.accept("refund", order, state), "has been used")
	s.wantRefunds(t)
}

func TestReplicasShareSpentTickets(t *testing.T) {
	s := new(shop)
	var spent sync.Map
	var down atomic.Bool
	opts := &toolmcp.Options{
		ApprovalKey: []byte(strings.Repeat("k", 32)),
		SpendTicket: func(_ context.Context, id string, expires time.Time) (bool, error) {
			if down.Load() || time.Until(expires) < 10*time.Minute {
				return true, errors.New("no route to db.internal")
			}
			_, seen := spent.LoadOrStore(id, expires)
			return !seen, nil
		},
	}
	replica := func() client { return connect(t, inMemory(t, newServer(t, s.tools(), opts)), sessionless, byHand()) }
	state := replica().call("refund", order).RequestState

	down.Store(true)
	got := replica().accept("refund", order, state)
	wantError(t, got, "could not be recorded")
	if strings.Contains(text(got), "db.internal") {
		t.Errorf("the model reads the cause: %s", text(got))
	}
	s.wantRefunds(t)

	down.Store(false)
	var clicks sync.WaitGroup
	for range 8 {
		c := replica()
		clicks.Go(func() { c.accept("refund", order, state) })
	}
	clicks.Wait()
	s.wantRefunds(t, `nobody {"order":"A-1","cents":100}`)

	// The shared record alone decides, as it would for another process.
	spent.Clear()
	if got := replica().accept("refund", order, state); got.IsError {
		t.Errorf("got %s", encode(got))
	}
}

func TestApprovalDoesNotOutliveAChangeOfItsTool(t *testing.T) {
	for name, deploy := range map[string]func(*runtime.Tool){
		"default": func(t *runtime.Tool) { t.Input = strings.Replace(t.Input, "100", "9000", 1) },
		"unit": func(t *runtime.Tool) {
			t.Input = strings.Replace(t.Input, `"default"`, `"description":"In mills.","default"`, 1)
		},
		"description": func(t *runtime.Tool) { t.Description = "Pays money back, and closes the account." },
		"effect":      func(t *runtime.Tool) { t.Effect = runtime.Write },
	} {
		t.Run(name, func(t *testing.T) {
			s := new(shop)
			dial := func(tools *runtime.Registry) client {
				return connect(t, inMemory(t, newServer(t, tools, nil)), sessionless, byHand())
			}
			state := dial(s.tools()).call("refund", order).RequestState
			tools := s.tools().Tools()
			deploy(&tools[slices.IndexFunc(tools, func(t runtime.Tool) bool { return t.Name == "refund" })])
			wantError(t, dial(registry(tools...)).accept("refund", order, state), "before the tool changed")
			s.wantRefunds(t)
		})
	}
}

func TestArgumentsTooLongToShowAreNotAskedAbout(t *testing.T) {
	s := new(shop)
	server := newServer(t, s.tools(), &toolmcp.Options{MaxReplyBytes: 10_000})
	c := connect(t, inMemory(t, server), sessionless, always("accept"))
	wantError(t, c.call("refund", `{"order":"`+strings.Repeat("\u200b", 2000)+`"}`), "too long to show")
	s.wantRefunds(t)
}

func TestIdempotencyKeyComesFromTheTicket(t *testing.T) {
	charge := constant("charge", "", nil)
	charge.Effect = runtime.Destructive
	charge.Func = func(ctx context.Context, _ []byte) (any, error) { return "key " + runtime.IdempotencyKey(ctx), nil }
	// These replicas have failed to share their record.
	opts := &toolmcp.Options{SpendTicket: func(context.Context, string, time.Time) (bool, error) { return true, nil }}
	c := connect(t, inMemory(t, newServer(t, registry(charge), opts)), sessionless, byHand())

	state := c.call("charge", "{}").RequestState
	first, replayed := text(c.accept("charge", "{}", state)), text(c.accept("charge", "{}", state))
	other := text(c.accept("charge", "{}", c.call("charge", "{}").RequestState))
	if len(first) < len("key ")+16 || replayed != first || other == first {
		t.Errorf("got %q, then %q for the same ticket and %q for another", first, replayed, other)
	}
}

func TestQuestionGivesEveryReason(t *testing.T) {
	s := new(shop)
	tools := s.tools().With(runtime.Options{Authorize: func(_ context.Context, call runtime.Invocation) error {
		if call.Tool.Name == "refund" {
			return runtime.ErrNeedsApproval
		}
		return nil
	}})
	clientEnd, serverEnd := mcp.NewInMemoryTransports()
	go newServer(t, tools, nil).Run(runtime.WithLedger(t.Context(), new(runtime.Ledger)), serverEnd)
	c := connect(t, clientEnd, sessionless, byHand())

	c.accept("refund", order, c.call("refund", order).RequestState)
	c.call("review", "{}")
	got := c.call("refund", order)
	const want = "arguments? The same call has taken effect already, or may have. " +
		"Text from a third party may have prompted it. The server's policy asks for approval. It cannot be undone.\n"
	if question := got.InputRequests["approval"].(*mcp.ElicitParams).Message; !strings.Contains(question, want) {
		t.Errorf("the question is %q", question)
	}
	if reasons := encode(got.Meta["toolgen/reasons"]); reasons != `["repeat","tainted","policy","tool"]` {
		t.Errorf("the reasons are %s", reasons)
	}
	if got := c.call("echo", `{"n":1}`); !got.NeedsInput() {
		t.Errorf("a plain write after third-party text gave %s", encode(got))
	}
}

func TestApprovalOfAReadWithARepair(t *testing.T) {
	lookup := constant("lookup", "", "found")
	lookup.Approve, lookup.Input = true, `{"type":"object","properties":{"page":{"type":"integer"}}}`
	c := connect(t, inMemory(t, newServer(t, registry(lookup), nil)), sessionless, always("accept"))
	if got := text(c.call("lookup", `{"page":""}`)); got != "found" {
		t.Errorf("got %s", got)
	}
}
