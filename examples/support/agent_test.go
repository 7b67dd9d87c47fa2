package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

const refund60 = `{"order_id":"A-1041","cents":6000}`

var asAda = signIn(context.Background(), "ada")

// adasThread opens the database in dir.
func adasThread(t *testing.T, dir string) thread {
	t.Helper()
	db, err := openSQLite(t.Context(), filepath.Join(dir, "shop.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return thread{db, "ada", "test"}
}

func load(t *testing.T, th thread) *runtime.Conversation {
	t.Helper()
	c, err := th.load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func order(t *testing.T, th thread, c Customer, id OrderID) Order {
	t.Helper()
	o, err := (&Shop{th.db}).OrderStatus(t.Context(), c, id)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// pause has the model ask for a refund over the limit, and returns its approval.
func pause(t *testing.T, th thread) runtime.Decision {
	t.Helper()
	model := tooltest.Script(tooltest.Call(ToolRefundOrder, refund60))
	outcome, err := newLoop(model, th, io.Discard).Run(asAda, load(t, th), "My kettle leaks.")
	if !errors.Is(err, runtime.ErrNeedsApproval) {
		t.Fatalf("got %v, want a pause", err)
	}
	return runtime.Decision{CallID: outcome.Pending[0].ID, Approve: true, By: "manager"}
}

func TestLookUp(t *testing.T) {
	th := adasThread(t, t.TempDir())
	model := tooltest.Script(
		tooltest.Call(ToolOrderStatus, `{"order_id":"A-1042"}`),
		tooltest.Say("It is on its way."),
	)
	var audit bytes.Buffer
	outcome, err := newLoop(model, th, &audit).Run(asAda, load(t, th), "Where is my teapot?")
	if err != nil || outcome.Text != "It is on its way." {
		t.Fatalf("got %q, %v", outcome.Text, err)
	}
	if got := model.Answers()[0].Content; !strings.Contains(got, `"state":"shipped"`) {
		t.Errorf("the model read %s", got)
	}
	for _, want := range []string{`"customer":"ada"`, `"tool":"order_status"`, "A-1042"} {
		if !strings.Contains(audit.String(), want) {
			t.Errorf("the audit log lacks %s: %s", want, &audit)
		}
	}
}

func TestInternalErrorsStayInTheLog(t *testing.T) {
	th := adasThread(t, t.TempDir())
	model := tooltest.Script(tooltest.Call(ToolListOrders, `{}`), tooltest.Say("Sorry."))
	var audit bytes.Buffer
	loop := newLoop(model, th, &audit)
	loop.Tools = tooltest.Stub(t, loop.Tools, ToolListOrders, tooltest.Returns(nil, errors.New("disk 7 is full")))
	if _, err := loop.Run(asAda, load(t, th), "What have I bought?"); err != nil {
		t.Fatal(err)
	}
	if a := model.Answers()[0]; !a.IsError || strings.Contains(a.Content, "disk 7") {
		t.Errorf("the model read %s", a.Content)
	}
	if !strings.Contains(audit.String(), "disk 7") {
		t.Errorf("the audit log lacks the cause: %s", &audit)
	}
}

func TestAnothersOrdersAreOutOfReach(t *testing.T) {
	th := adasThread(t, t.TempDir())
	tools := newLoop(nil, th, io.Discard).Tools
	for _, tt := range []struct{ tool, args, want string }{
		{ToolOrderStatus, `{"order_id":"A-2001"}`, errNoOrder.Error()},
		{ToolCancelOrder, `{"order_id":"A-2002"}`, errNoCancel.Error()},
		{ToolRefundOrder, `{"order_id":"A-2001","cents":100}`, errNoRefund.Error()},
		{ToolListOrders, `{"c":"grace"}`, "unknown key"},
		{ToolOrderStatus, `{"order_id":"' OR 1=1 --"}`, "expected a string that matches"},
	} {
		// Not even an approval helps.
		result := tools.CallApproved(asAda, runtime.Call{Name: tt.tool, Args: []byte(tt.args)})
		if result.Err == nil || !strings.Contains(result.Content, tt.want) {
			t.Errorf("%s %s: got %s, want %q", tt.tool, tt.args, result.Content, tt.want)
		}
	}
	if order(t, th, "grace", "A-2001").Refunded != 0 || order(t, th, "grace", "A-2002").State != "placed" {
		t.Error("an order of Grace's has changed")
	}
	list := runtime.Call{Name: ToolListOrders}
	if got := tools.Call(asAda, list).Content; !strings.Contains(got, "A-1041") || strings.Contains(got, "A-2") {
		t.Errorf("Ada's orders are %s", got)
	}
	if result := tools.Call(t.Context(), list); result.Err == nil || result.Err.Code != runtime.CodeDenied {
		t.Errorf("with nobody signed in, got %s", result.Content)
	}
}

func TestAnothersConversationIsOutOfReach(t *testing.T) {
	th := adasThread(t, t.TempDir())
	approval := pause(t, th)
	_, err := newLoop(tooltest.Script(), th, io.Discard).Resume(signIn(t.Context(), "grace"), load(t, th), approval)
	if !errors.Is(err, runtime.ErrWrongSubject) {
		t.Errorf("got %v, want %v", err, runtime.ErrWrongSubject)
	}
}

func TestWhatNeedsApproval(t *testing.T) {
	refund20 := tooltest.Call(ToolRefundOrder, `{"order_id":"A-1041","cents":2000}`)
	refund25 := tooltest.Call(ToolRefundOrder, `{"order_id":"A-1041","cents":2500}`)
	cancel := tooltest.Call(ToolCancelOrder, `{"order_id":"A-1043"}`)
	reviews := tooltest.Call(ToolProductReviews, `{"product":"kettle"}`)
	for name, tt := range map[string]struct {
		steps    []tooltest.Step
		err      error
		refunded int
	}{
		"a small refund":            {[]tooltest.Step{refund20, tooltest.Say("Done.")}, nil, 2000},
		"small refunds that add up": {[]tooltest.Step{refund20, refund25, refund20}, runtime.ErrNeedsApproval, 4500},
		"the same refund twice":     {[]tooltest.Step{refund20, refund20}, runtime.ErrNeedsApproval, 2000},
		"a refund after a review":   {[]tooltest.Step{reviews, refund20}, runtime.ErrNeedsApproval, 0},
		"a cancellation":            {[]tooltest.Step{cancel}, runtime.ErrNeedsApproval, 0},
	} {
		t.Run(name, func(t *testing.T) {
			th := adasThread(t, t.TempDir())
			_, err := newLoop(tooltest.Script(tt.steps...), th, io.Discard).Run(asAda, load(t, th), "Help.")
			if got := order(t, th, "ada", "A-1041").Refunded; !errors.Is(err, tt.err) || got != tt.refunded {
				t.Errorf("got %v and %d cents refunded, want %v and %d", err, got, tt.err, tt.refunded)
			}
		})
	}
}

func TestTheLimitHoldsInTheDatabaseToo(t *testing.T) {
	shop := Shop{adasThread(t, t.TempDir()).db}
	if _, err := shop.RefundOrder(t.Context(), "ada", "A-1041", refundLimit+1); !errors.Is(err, errNoRefund) {
		t.Errorf("with no approval, got %v, want %v", err, errNoRefund)
	}
}

func TestDoubleClickRefundsOnce(t *testing.T) {
	th := adasThread(t, t.TempDir())
	approval := pause(t, th)
	loop := newLoop(tooltest.Script(tooltest.Say("Refunded.")), th, io.Discard)

	// Two requests each load the paused conversation before either has saved it.
	var errs [2]error
	var clicks sync.WaitGroup
	for i, c := range []*runtime.Conversation{load(t, th), load(t, th)} {
		clicks.Go(func() { _, errs[i] = loop.Resume(asAda, c, approval) })
	}
	clicks.Wait()
	if (errs[0] == nil) == (errs[1] == nil) || !errors.Is(errors.Join(errs[:]...), runtime.ErrBusy) {
		t.Errorf("got %v, want one success and one stale copy", errs)
	}
	// A click that comes later finds the work done.
	outcome, err := loop.Resume(asAda, load(t, th), approval)
	if err != nil || outcome.Text != "Refunded." {
		t.Errorf("a late click got %q, %v", outcome.Text, err)
	}
	if got := order(t, th, "ada", "A-1041").Refunded; got != 6000 {
		t.Errorf("refunded %d cents, want 6000", got)
	}
}
