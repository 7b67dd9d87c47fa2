package values

import (
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/toolgen/toolgen/internal/libraries/check"
	"github.com/toolgen/toolgen/runtime/schema"
)

const instant = `"2027-01-15T09:30:00.25Z"`

// samples has values for each field of WithJSON.
var samples = map[string][]string{
	"Text":          {`""`, `"a"`, `null`},
	"Bool":          {`false`, `null`},
	"Int2":          {`-32768`, `null`},
	"Int8":          {`9007199254740993`},
	"Float4":        {`1.1`},
	"Uint32":        {`4294967295`},
	"Numeric":       {`12345678901234567890.25`, `-0.010`, `1e3`, `null`},
	"UUID":          {`"123e4567-e89b-12d3-a456-426614174000"`, `null`},
	"Date":          {`"2027-01-15"`, `null`},
	"Timestamp":     {`"2027-01-15T09:30:00"`, instant, `null`},
	"Timestamptz":   {instant, `"2027-01-15T09:30:00+02:00"`, `null`},
	"Point":         {`"(1.5,-2)"`, `null`},
	"DeletedAt":     {instant, `null`},
	"Option":        {`[]`, `[1]`, `null`},
	"NullString":    {`""`, `null`},
	"Nickname":      {`"al"`, `null`},
	"NullInt":       {`0`, `null`},
	"NullTime":      {instant, `null`},
	"NullValue":     {`0.5`, `null`},
	"NullUUID":      {`"123e4567-e89b-12d3-a456-426614174000"`, `null`},
	"Decimal":       {`"-10.50"`, `10.5`},
	"NullDecimal":   {`"0.1"`, `null`},
	"BigInt":        {`-123456789012345678901234567890`},
	"JSON":          {`{"a":[1]}`},
	"JSONMap":       {`{"a":"b"}`},
	"JSONType":      {`["a"]`},
	"Day":           {instant},
	"Clock":         {`"09:30:00"`},
	"GitHub":        {instant},
	"Price":         {`"10.50"`},
	"Limit":         {`"2Gi"`},
	"CivilDate":     {`"2027-01-15"`},
	"CivilTime":     {`"09:30:00"`, `"09:30:00.5"`},
	"CivilDateTime": {`"2027-01-15T09:30:00"`},
	"ByDate":        {`{"2027-01-15":1}`},
	"Time":          {instant},
	"MicroTime":     {`"2027-01-15T09:30:00.250000Z"`},
	"Duration":      {`"1h30m"`},
	"Fields":        {`{"f:a":{}}`},
	"Raw":           {`{"kind":"Pod"}`},
	"Quantity":      {`"500m"`, `"1.5Gi"`, `"1e3"`, `2`},
	"IntOrString":   {`80`, `"80"`, `"25%"`},
}

func TestAgreesWithEachLibrary(t *testing.T) {
	for field := range reflect.TypeFor[WithJSON]().Fields() {
		if samples[field.Name] == nil {
			t.Errorf("%s has no sample", field.Name)
		}
		for _, sample := range samples[field.Name] {
			args, store := `{"`+field.Name+`":`+sample+`}`, new(Store)
			result := check.Call(t, Tools(store), ToolPutWith, args)

			// A null leaves a pointer nil for encoding/json, while toolgen keeps it.
			want := args
			if sample != "null" {
				var decoded WithJSON
				if err := json.Unmarshal([]byte(args), &decoded); err != nil {
					t.Fatalf("%s: %v", args, err)
				}
				want = marshal(t, decoded)
			}
			if diff := cmp.Diff(check.Parse(t, want), check.Parse(t, result.Content)); diff != "" {
				t.Errorf("%s is written (-library +toolgen):\n%s", args, diff)
			}
			if got := marshal(t, store.with); got != want {
				t.Errorf("%s is read as %s, want %s", args, got, want)
			}
		}
	}
}

func marshal(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSpecialValuesInResults(t *testing.T) {
	store := &Store{with: WithJSON{
		Numeric: &pgtype.Numeric{NaN: true, Valid: true},
		Date:    &pgtype.Date{InfinityModifier: pgtype.Infinity, Valid: true},
	}}
	if got, want := check.Call(t, Tools(store), ToolGetWith, `{}`).Content, marshal(t, store.with); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The oracle here is the text that pgx would send to PostgreSQL.
func TestTypesWithoutJSON(t *testing.T) {
	for _, c := range []struct{ field, sample, column string }{
		{"String", `"a"`, "a"},
		{"Time", `"09:30:00.25"`, "09:30:00.250000"},
		{"Time", `"24:00:00"`, "24:00:00.000000"},
		{"Interval", `"P1Y2M3DT4H5M6.5S"`, "14 mon 3 day 04:05:06.500000"},
		{"Interval", `"P-1DT-0.5S"`, "-1 day -00:00:00.500000"},
		{"Interval", `"PT0S"`, "00:00:00"},
		{"Range", `{"lower":1,"upper":5,"bounds":"(]"}`, "(1,5]"},
		{"Range", `{"lower":0,"upper":null,"bounds":"[)"}`, "[0,)"},
		{"Range", `{"lower":null,"upper":null,"bounds":"empty"}`, "empty"},
		{"Ranges", `[{"lower":"2027-01-01","upper":"2027-02-01","bounds":"[)"}]`, "{[2027-01-01,2027-02-01)}"},
		{"Hstore", `{"a":"b"}`, `"a"=>"b"`},
		{"UUID", `"123e4567-e89b-12d3-a456-426614174000"`, "123e4567-e89b-12d3-a456-426614174000"},
		{"Bits", `"0110"`, "0110"},
		{"TID", `"(0,1)"`, "(0,1)"},
		{"Line", `"{1,-1,0}"`, "{1,-1,0}"},
		{"Lseg", `"[(0,0),(1,1)]"`, "[(0,0),(1,1)]"},
		{"Box", `"(1,1),(0,0)"`, "(1,1),(0,0)"},
		{"Path", `"[(0,0),(1,1)]"`, "[(0,0),(1,1)]"},
		{"Polygon", `"((0,0),(1,1),(1,0))"`, "((0,0),(1,1),(1,0))"},
		{"Circle", `"<(0,0),2>"`, "<(0,0),2>"},
	} {
		args, store := `{"`+c.field+`":`+c.sample+`}`, new(Store)
		if got := check.Call(t, Tools(store), ToolPutWithout, args).Content; got != args {
			t.Errorf("%s gives %s", args, got)
			continue
		}
		if got := columnText(t, reflect.ValueOf(store.without).FieldByName(c.field).Interface()); got != c.column {
			t.Errorf("%s is stored as %s, want %s", args, got, c.column)
		}
	}
}

func columnText(t *testing.T, v any) any {
	t.Helper()
	if valuer, ok := v.(driver.Valuer); ok {
		text, err := valuer.Value()
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	oid := uint32(pgtype.DatemultirangeOID)
	if _, ok := v.(*pgtype.Range[pgtype.Int4]); ok {
		oid = pgtype.Int4rangeOID
	}
	text, err := pgtype.NewMap().Encode(oid, pgtype.TextFormatCode, v, nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestStandardLibrary(t *testing.T) {
	store := new(Store)
	got := check.Call(t, Tools(store), ToolPutWithout,
		`{"Null":"90s","URL":"postgres://app:hunter2@db/x?a=1","MAC":"00-1A-2b-3c-4d-5e","Weekday":"Monday","Month":"may"}`)
	const want = `{"Null":"1m30s","URL":"postgres://app:xxxxx@db/x?a=1","MAC":"00:1a:2b:3c:4d:5e","Weekday":"monday","Month":"may"}`
	if got.Content != want {
		t.Fatalf("got %s, want %s", got.Content, want)
	}
	v := store.without
	if password, _ := v.URL.User.Password(); password != "hunter2" || *v.Weekday != time.Monday || *v.Month != time.May {
		t.Errorf("it is read as %+v", v)
	}
}

func TestRefusals(t *testing.T) {
	for tool, cases := range map[string][]string{
		ToolPutWith: {
			`{"Text":{"String":"a","Valid":true}}`, `{"Int2":32768}`, `{"Numeric":"NaN"}`, `{"UUID":"1"}`,
			`{"Date":"2027-02-30"}`, `{"Timestamp":"2027-02-30T00:00:00"}`, `{"Decimal":"1e999999999"}`, `{"BigInt":1.5}`,
			`{"CivilDate":"soon"}`, `{"Quantity":"1e999999999"}`, `{"Quantity":"lots"}`, `{"IntOrString":2147483648}`,
		},
		ToolPutWithout: {
			`{"Time":"25:00:00"}`, `{"Interval":"P9999999999Y"}`, `{"Interval":"1 day"}`, `{"Range":{"bounds":"{}"}}`,
			`{"Circle":"<(0,0)"}`, `{"TID":"(0,99999)"}`, `{"URL":"example.com"}`, `{"MAC":"00:11:22:33:44:55:66"}`,
			`{"Weekday":1}`,
		},
		ToolAddProduct:    {`{"Code":"a","ID":1}`, `{"Code":"a","DeletedAt":null}`},
		ToolChangeProduct: {`{"Code":"a"}`},
	} {
		for _, args := range cases {
			if got := check.Call(t, Tools(new(Store)), tool, args).Content; !strings.Contains(got, "invalid_arguments") {
				t.Errorf("%s gives %s", args, got)
			}
		}
	}
}

func TestGormModel(t *testing.T) {
	const zero = `"0001-01-01T00:00:00Z"`
	const want = `{"ID":7,"CreatedAt":` + zero + `,"UpdatedAt":` + zero + `,"DeletedAt":null,"Code":"a"}`
	if got := check.Call(t, Tools(new(Store)), ToolAddProduct, `{"Code":"a"}`).Content; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := check.Call(t, Tools(new(Store)), ToolChangeProduct, `{"ID":3,"Code":"a"}`).Content; got != `{"ID":3}` {
		t.Errorf("an ID that is asked for gives %s", got)
	}
}

// sqlc gives most tools such arguments, so they must not cost strict mode.
func TestNullableColumnsCanBeStrict(t *testing.T) {
	tools, err := Tools(new(Store)).Only(ToolRename)
	if err != nil {
		t.Fatal(err)
	}
	definitions, err := tools.Definitions(schema.Format{Provider: schema.OpenAI, Strict: true})
	if err != nil || definitions.NotStrict != nil {
		t.Errorf("got %v, %v", definitions.NotStrict, err)
	}
	for _, args := range []string{`{}`, `{"name":null,"born":null,"rank":null}`} {
		if got := check.Call(t, tools, ToolRename, args).Content; got != `[null,null,null]` {
			t.Errorf("%s gives %s", args, got)
		}
	}
}

func TestTheSchemaTakesWhatTheTypeDoes(t *testing.T) {
	for _, c := range []struct {
		tool, args string
		valid      bool
	}{
		{ToolPutWith, `{"Timestamptz":"2027-01-15t09:30:00z","Time":"2027-01-15t09:30:00z"}`, true},
		{ToolPutWith, `{"Timestamp":"2027-01-15T09:30:00+02:00"}`, false}, // the offset would be lost
		{ToolPutWithout, `{"MAC":"00:11-22:33:44:55:66:77"}`, true},
		{ToolPutWithout, `{"MAC":"00:11:22:33:44:55:66"}`, false},
	} {
		result := check.Call(t, Tools(new(Store)), c.tool, c.args)
		byPattern := strings.Contains(result.Content, "matches")
		if valid := result.Err == nil; valid != c.valid || valid == byPattern {
			t.Errorf("%s gives %s", c.args, result.Content)
		}
	}
}
