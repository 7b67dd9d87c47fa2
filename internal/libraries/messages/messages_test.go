package messages

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/libraries/check"
	"github.com/toolgen/toolgen/internal/libraries/messages/opaque"
	"github.com/toolgen/toolgen/internal/libraries/messages/open"
)

// eachAPI runs test with the tool of each API, and the message that it last got.
func eachAPI(t *testing.T, test func(t *testing.T, store *Store, tool string, last func() proto.Message)) {
	store := new(Store)
	t.Run("open", func(t *testing.T) { test(t, store, ToolPutOpen, func() proto.Message { return store.open }) })
	t.Run("opaque", func(t *testing.T) { test(t, store, ToolPutOpaque, func() proto.Message { return store.opaque }) })
}

func marshal(t *testing.T, m proto.Message) any {
	t.Helper()
	text, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return check.Parse(t, text)
}

func TestAgreesWithProtojson(t *testing.T) {
	orders := []string{
		`{}`,
		`{"customer_id":"","weight":0,"label":"","status":"STATUS_UNSPECIFIED","lines":[],"by_paid":{},"reset":false}`,
		`{"customer_id":"c1","weight":1.1,"label":"AP8=","reset":true}`,
		`{"customerId":"c1","byPaid":{"true":"a","false":"b"},"floor":null}`,
		`{"seal":"","floor":0}`,
		`{"status":"STATUS_SENT","speeds":["FAST","SLOW"]}`,
		`{"status":"STATUS_LOST","replaces":{"replaces":{"card":"1"}}}`,
		`{"lines":[{},{"sku":"a","count":4294967295}],"by_shelf":{"-9007199254740993":{"sku":"b"}}}`,
		`{"card":""}`,
		`{"voucher":{}}`,
		`{"cash":{}}`,
		`{"nothing":null}`,
		`{"card":null,"cash":{}}`,
		`{"placed":"1970-01-01T00:00:00Z"}`,
		`{"placed":"2027-03-01T10:00:00.5+02:00"}`,
		`{"placed":"1960-03-01T10:00:00.0000001Z"}`,
		`{"wait":"-1.5s"}`,
		`{"changed":"customerId,replaces.byShelf"}`,
		`{"changed":""}`,
		`{"extra":{"b":[1.5,null,{"c":true}],"a":"x"},"note":null}`,
		`{"note":[1,"a"],"boxes":0,"stamp":""}`,
		`{"detail":{"@type":"type.googleapis.com/open.Line","sku":"a"}}`,
	}
	eachAPI(t, func(t *testing.T, store *Store, tool string, last func() proto.Message) {
		for _, order := range orders {
			result := check.Call(t, Tools(store), tool, order)
			if result.Err != nil {
				t.Errorf("%s: %s", order, result.Content)
				continue
			}
			want := last().ProtoReflect().New().Interface()
			if err := protojson.Unmarshal([]byte(order), want); err != nil {
				t.Fatalf("%s: %v", order, err)
			}
			if !proto.Equal(want, last()) {
				t.Errorf("%s is read as %v, want %v", order, last(), want)
			}
			// Durations alone differ here, as "-1.5s" does from "-1.500s".
			written := strings.Replace(result.Content, `"-1.5s"`, `"-1.500s"`, 1)
			if diff := cmp.Diff(marshal(t, want), check.Parse(t, written)); diff != "" {
				t.Errorf("%s is written (-protojson +toolgen):\n%s", order, diff)
			}
		}
	})
}

func TestRefusesWhatProtojsonDoes(t *testing.T) {
	orders := []string{
		`{"card":"1","cash":{}}`,
		`{"replaces":{"nothing":null,"voucher":{}}}`,
		`{"status":"SHIPPED"}`,
		`{"floor":2147483648}`,
		`{"serial":-1}`,
		`{"by_paid":{"yes":"a"}}`,
		`{"placed":"0000-01-01T00:00:00Z"}`,
		`{"placed":{"seconds":1}}`,
		`{"extra":[]}`,
		`{"detail":{"@type":"type.googleapis.com/no.Such"}}`,
		`{"payment":{}}`,
	}
	eachAPI(t, func(t *testing.T, store *Store, tool string, _ func() proto.Message) {
		for _, order := range orders {
			if protojson.Unmarshal([]byte(order), new(open.Order)) == nil {
				t.Errorf("protojson takes %s", order)
			}
			if result := check.Call(t, Tools(store), tool, order); result.Err == nil {
				t.Errorf("%s is accepted", order)
			}
		}
	})
}

func TestDeparturesFromProtojson(t *testing.T) {
	eachAPI(t, func(t *testing.T, store *Store, tool string, _ func() proto.Message) {
		for order, want := range map[string]string{
			`{"cents":-9007199254740993,"serial":18446744073709551615}`: "",
			`{"wait":"1h30m0s"}`:        "",
			`{"changed":"customer_id"}`: `{"changed":"customerId"}`,
		} {
			if want == "" {
				want = order
			}
			if got := check.Call(t, Tools(store), tool, order).Content; got != want {
				t.Errorf("%s gives %s", order, got)
			}
		}
	})
}

func TestValuesThatOnlyGoCanMake(t *testing.T) {
	nilMessages := &open.Order{
		Lines: []*open.Line{nil}, ByShelf: map[int64]*open.Line{1: nil}, Payment: &open.Order_Cash{},
	}
	got := check.Call(t, Tools(&Store{open: nilMessages}), ToolGetOpen, `{}`).Content
	if diff := cmp.Diff(marshal(t, nilMessages), check.Parse(t, got)); diff != "" {
		t.Errorf("nil messages (-protojson +toolgen):\n%s", diff)
	}

	got = check.Call(t, Tools(&Store{open: &open.Order{Status: 7}}), ToolGetOpen, `{}`).Content
	if got != `{"status":"7"}` {
		t.Errorf("a value with no name is written as %s", got)
	}

	for _, order := range []*open.Order{
		{Wait: &durationpb.Duration{Seconds: 1e10}},
		{Placed: &timestamppb.Timestamp{Nanos: -1}},
	} {
		if result := check.Call(t, Tools(&Store{open: order}), ToolGetOpen, `{}`); result.Err == nil {
			t.Errorf("%v is written as %s", order, result.Content)
		}
	}
}

func TestFloatsThatJSONHasNoNumberFor(t *testing.T) {
	for want, weight := range map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)} {
		got := check.Call(t, Tools(&Store{open: &open.Order{Weight: float32(weight)}}), ToolGetOpen, `{}`).Content
		if got != `{"weight":"`+want+`"}` {
			t.Errorf("%v is written as %s", weight, got)
		}
	}
}

func TestPathsIntoAMessage(t *testing.T) {
	store := new(Store)
	got := check.Call(t, Tools(store), ToolPutPart, `{"card":"1234","lines":[{"sku":"a","count":9}]}`).Content
	want := opaque.Order_builder{Card: new("1234"), Lines: []*opaque.Line{opaque.Line_builder{Sku: "a", Count: 9}.Build()}}
	if got != `{"lines":[{"count":9}]}` || !proto.Equal(store.opaque, want.Build()) {
		t.Errorf("it read %v and wrote %s", store.opaque, got)
	}
	for _, order := range []string{`{"card":"1"}`, `{"lines":[{"count":10}]}`, `{"voucher":{}}`, `{"cents":1}`} {
		if check.Call(t, Tools(store), ToolPutPart, order).Err == nil {
			t.Errorf("%s is accepted", order)
		}
	}
}

func TestCommentsDescribeBothAPIs(t *testing.T) {
	eachAPI(t, func(t *testing.T, store *Store, tool string, _ func() proto.Message) {
		input := check.Tool(t, Tools(store), tool).Input
		for _, prose := range []string{
			"Who placed it.", "STATUS_SHIPPED: It has left the depot.",
			`The last four digits.\nIt cannot be sent with voucher or cash or nothing.`,
		} {
			if !strings.Contains(input, prose) {
				t.Errorf("%q is not in %s", prose, input)
			}
		}
	})
}

func TestAMemberOfAOneofHasNoDefault(t *testing.T) {
	loaded, err := gen.Load(gen.Config{}, "./testdata/defaults")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(loaded[0].Diagnostics); !strings.Contains(got, "beside any other member of its oneof") {
		t.Errorf("got %s", got)
	}
}

func TestADirectiveOnAPartOfAMessageIsRefused(t *testing.T) {
	loaded, err := gen.Load(gen.Config{}, "./testdata/parts")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"open.Order_Card", "opaque.Line_builder"} {
		if got := fmt.Sprint(loaded[0].Diagnostics); !strings.Contains(got, part+" is a part of") {
			t.Errorf("%s: got %s", part, got)
		}
	}
}
