// Package dynamic tests known types for which no writer has been generated, as
// when they turn up only inside an any. It imports no package that has tools.
package dynamic

import (
	"context"
	"database/sql"
	"net"
	"net/url"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/samber/mo"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"gorm.io/datatypes"

	"github.com/toolgen/toolgen/internal/libraries/check"
	"github.com/toolgen/toolgen/internal/libraries/messages/opaque"
	"github.com/toolgen/toolgen/internal/libraries/messages/open"
	"github.com/toolgen/toolgen/runtime"
)

// inAny returns the result of a hand-made tool that gives an array of v.
func inAny(t *testing.T, v any) runtime.Result {
	t.Helper()
	tools, err := runtime.New(runtime.Tool{
		Name: "get", Effect: runtime.Read, Input: `{"type":"object"}`,
		Func: func(context.Context, []byte) (any, error) { return []any{v}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	return check.Call(t, tools, "get", `{}`)
}

// The forms are those that package values finds in generated code.
func TestValues(t *testing.T) {
	type embeds struct{ sql.NullString }
	one := pgtype.Int4{Int32: 1, Valid: true}
	for _, c := range []struct {
		value any
		want  string
	}{
		{sql.NullString{}, `null`},
		{sql.Null[time.Duration]{V: 90 * time.Second, Valid: true}, `"1m30s"`},
		{embeds{sql.NullString{String: "a", Valid: true}}, `"a"`},
		{mo.Some(time.May), `"may"`},
		{mo.None[int](), `null`},
		{time.Weekday(9), `"9"`},
		{&url.URL{Scheme: "postgres", User: url.UserPassword("app", "hunter2"), Host: "db"}, `"postgres://app:xxxxx@db"`},
		{net.HardwareAddr{0, 1, 2, 3, 4, 0xAB}, `"00:01:02:03:04:ab"`},
		{datatypes.UUID{15: 1}, `"00000000-0000-0000-0000-000000000001"`},
		{one, `1`},
		{pgtype.Time{Microseconds: 250_000, Valid: true}, `"00:00:00.25"`},
		{pgtype.Interval{Months: 14, Valid: true}, `"P1Y2M"`},
		{pgtype.Circle{R: 2, Valid: true}, `"<(0,0),2>"`},
		{pgtype.Box{}, `null`},
		{
			pgtype.Range[pgtype.Int4]{Lower: one, LowerType: pgtype.Inclusive, UpperType: pgtype.Unbounded, Valid: true},
			`{"lower":1,"upper":null,"bounds":"[)"}`,
		},
		{open.Status_STATUS_LOST.Enum(), `"STATUS_LOST"`},
		{durationpb.New(time.Hour), `"1h0m0s"`},
		{&open.Order{Cents: 9007199254740993, Status: 7}, `{"cents":9007199254740993,"status":"7"}`},
	} {
		if got := inAny(t, c.value).Content; got != "["+c.want+"]" {
			t.Errorf("%#v gives %s, want [%s]", c.value, got, c.want)
		}
	}
}

func TestMessagesAgreeWithProtojson(t *testing.T) {
	for _, text := range []string{
		`{}`,
		`{"customer_id":"c1","weight":1.1,"label":"AP8=","seal":"","floor":0,"reset":true}`,
		`{"weight":"-Infinity"}`,
		`{"status":"STATUS_SHIPPED","speeds":["FAST","SLOW"],"replaces":{"card":""}}`,
		`{"lines":[{},{"sku":"a"}],"by_shelf":{"-1":{"count":1}},"by_paid":{"true":"a"},"cash":{}}`,
		`{"nothing":null,"placed":"2027-03-01T10:00:00.500Z","changed":"customerId"}`,
		`{"extra":{"a":[1.5,null]},"note":null,"boxes":0,"stamp":""}`,
	} {
		var order open.Order
		if err := protojson.Unmarshal([]byte(text), &order); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(check.Parse(t, "["+text+"]"), check.Parse(t, inAny(t, &order).Content)); diff != "" {
			t.Errorf("%s (-protojson +toolgen):\n%s", text, diff)
		}
	}
}

func TestWhatReflectionCannotReadIsWithheld(t *testing.T) {
	for _, v := range []any{opaque.Line_builder{Sku: "a"}.Build(), &anypb.Any{}} {
		if result := inAny(t, v); result.Err == nil {
			t.Errorf("%T is written as %s", v, result.Content)
		}
	}
}
