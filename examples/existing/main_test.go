package main

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func start(t *testing.T) *services {
	t.Helper()
	s, err := startServices(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.stop)
	return s
}

func as(t *testing.T, customer int64) context.Context {
	return context.WithValue(t.Context(), customerKey{}, customer)
}

func TestCalls(t *testing.T) {
	tools := newTools(start(t))
	for _, test := range []struct {
		customer   int64
		tool, args string
		want       string // the whole of a result, or a part of an error
	}{
		{1, ToolSearchBooks, `{"text":"E","limit":1}`, `[{"id":2,"title":"Emma","subtitle":null,"price_cents":750}]`},
		{1, ToolSearchBooks, `{"text":"ulysses"}`, `[]`},
		{1, ToolSearchBooks, `{"text":"e","limit":51}`, `"path":"/limit"`},
		{1, ToolGetBook, `{"book_id":1}`, `{"id":1,"title":"Frankenstein","subtitle":"The Modern Prometheus","price_cents":900}`},
		{1, ToolGetBook, `{"book_id":3}`, `no rows`},
		{2, ToolMyAccount, `{}`, `{"id":2,"name":"Grace"}`},
		{2, ToolMyAccount, `{"id":1}`, `"path":"/id"`},
		{2, ToolCreateReview, `{"book_id":1,"stars":4}`, `{"id":1,"book_id":1,"customer_id":2,"stars":4,"comment":null}`},
		{2, ToolCreateReview, `{"book_id":1,"stars":4,"customer_id":1}`, `"path":"/customer_id"`},
		{2, ToolCreateReview, `{"book_id":3,"stars":4}`, `"error":"The tool failed."`},

		{
			1, ToolRedirectParcel, `{"parcel_id":"P-1001","destination":{"locker":12}}`,
			`{"id":"P-1001","state":"PACKED","destination":{"locker":12},"due_time":"2030-03-04T12:00:00Z"}`,
		},
		{
			1, ToolListParcels, `{}`,
			`{"parcels":[{"id":"P-1001","state":"PACKED","destination":{"locker":12},"due_time":"2030-03-04T12:00:00Z"}]}`,
		},
		{1, ToolRedirectParcel, `{"parcel_id":"P-1001","destination":{"locker":1,"address":"x"}}`, `invalid_arguments`},
		{1, ToolRedirectParcel, `{"parcel_id":"P-2001","destination":{"locker":1}}`, `no such parcel`},
		{2, ToolRedirectParcel, `{"parcel_id":"P-2001","destination":{"locker":1}}`, `has left the warehouse`},
	} {
		got := tools.CallApproved(as(t, test.customer), runtime.Call{Name: test.tool, Args: []byte(test.args)})
		isError := got.Err != nil && strings.Contains(got.Content, test.want)
		if got.Content != test.want && !isError {
			t.Errorf("%s %s\ngot  %s\nwant %s", test.tool, test.args, got.Content, test.want)
		}
	}
}

func TestNobodyIsSignedIn(t *testing.T) {
	got := newTools(start(t)).Call(t.Context(), runtime.Call{Name: ToolListParcels})
	if got.Err == nil || got.Err.Code != runtime.CodeDenied {
		t.Errorf("got %s, want a denial", got.Content)
	}
}

func TestALostServerLeavesAWriteInDoubt(t *testing.T) {
	s := start(t)
	s.server.Stop()
	call := runtime.Call{Name: ToolRedirectParcel, Args: []byte(`{"parcel_id":"P-1001","destination":{"locker":12}}`)}
	if got := newTools(s).CallApproved(as(t, 1), call); got.Err == nil || !got.Err.OutcomeUnknown {
		t.Errorf("got %s, want an unknown outcome", got.Content)
	}
}

func TestTheReadmeShowsTheOutput(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("README.md")
	if err != nil || !strings.Contains(string(readme), out.String()) {
		t.Errorf("README.md lacks this (%v):\n%s", err, &out)
	}
}
