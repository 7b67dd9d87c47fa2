package load

import "github.com/toolgen/toolgen/internal/formats"

// The import paths of the libraries in the table, each with its final dot.
const (
	pgtype    = "github.com/jackc/pgx/v5/pgtype."
	datatypes = "gorm.io/datatypes."
	protobuf  = "google.golang.org/protobuf/types/known/"
	k8s       = "k8s.io/apimachinery/pkg/"
	protojson = "google.golang.org/protobuf/encoding/protojson."

	anyVersion = "vN" // in an import path, it matches every major version

	rangeName      = pgtype + "Range"
	anyMessageName = protobuf + "anypb.Any"
)

// Parts of patterns and schemas that several rows share.
const (
	datePattern  = `\d{4}-\d{2}-\d{2}`
	clockPattern = `([01]\d|2[0-3]):[0-5]\d:[0-5]\d`
	octetPattern = `([:-][0-9A-Fa-f]{2})`
	floatPattern = `-?\d+(\.\d+)?([eE][-+]?\d+)?`
	pointPattern = `\(` + floatPattern + `,` + floatPattern + `\)`
	pointList    = pointPattern + `(,` + pointPattern + `)*`

	stringOrNull   = `{"type":["string","null"]}`
	dateTimeOrNull = `{"type":["string","null"],"format":"date-time"}`
)

// knownTypes holds the types that need no directive, by import path and name.
// Besides these, rowFor knows protobuf's enums and the types of families.go.
var knownTypes = map[string]*knownType{
	// The standard library.
	"time.Weekday": enumByName,
	"time.Month":   enumByName,
	"math/big.Int": {reads: `{"type":"integer"}`},
	"net/url.URL": {
		as:         asString,
		to:         "$m := $v.Redacted()",
		from:       "$err = $v.UnmarshalBinary([]byte($m))",
		directives: []string{"format uri"},
	},
	"net.HardwareAddr": {
		as:         asString,
		to:         "$m := $v.String()",
		from:       `*$v, $err = ${.ParseMAC}(${strings.ReplaceAll}($m, "-", ":"))`,
		directives: []string{`pattern ^[0-9A-Fa-f]{2}` + octetPattern + `{5}(` + octetPattern + `{2}|` + octetPattern + `{14})?$`},
	},

	// Values. A decimal has no exponent, which could stand for a billion digits.
	"github.com/shopspring/decimal.Decimal": {
		as:         asString,
		to:         "$m := $v.String()",
		from:       "*$v, $err = ${.NewFromString}($m)",
		directives: []string{"pattern " + formats.DecimalPattern, "maxLength 400"},
	},
	"github.com/samber/mo.Option": {
		as:        asTypeArgument,
		to:        "$m := $v.MustGet()",
		from:      "*$v = ${.Some}($m)",
		isNull:    "$v.IsAbsent()",
		takesNull: true,
	},
	"cloud.google.com/go/civil.Date":       civilDate,
	"cloud.google.com/go/civil.Time":       civilTime,
	"cloud.google.com/go/civil.DateTime":   civilDateTime,
	"github.com/golang-sql/civil.Date":     civilDate,
	"github.com/golang-sql/civil.Time":     civilTime,
	"github.com/golang-sql/civil.DateTime": civilDateTime,

	// Databases. A date or a number in a result may also be "infinity" or "NaN".
	"gorm.io/gorm.Model": {directives: []string{
		"field ID readonly", "field CreatedAt readonly", "field UpdatedAt readonly", "field DeletedAt readonly",
	}},
	datatypes + "JSON":    {reads: `{}`},
	datatypes + "JSONMap": {reads: `{"type":["object","null"]}`},
	datatypes + "JSONType": {
		as:   asTypeArgument,
		to:   "$m := $v.Data()",
		from: "*$v = ${.NewJSONType}($m)",
	},
	datatypes + "UUID": {
		as:         asString,
		to:         "$m := $v.String()",
		from:       "$err = $v.Scan($m)",
		directives: []string{"format uuid"},
	},
	datatypes + "Date": {reads: `{"type":"string","format":"date-time"}`},
	datatypes + "Time": {reads: `{"type":"string"}`, directives: []string{`pattern ^` + clockPattern + `$`}},
	pgtype + "Numeric": {
		reads:     `{"type":["number","null"]}`,
		writes:    `{"type":["number","string","null"]}`,
		takesNull: true,
	},
	pgtype + "UUID": {reads: `{"type":["string","null"],"format":"uuid"}`, takesNull: true},
	pgtype + "Date": {reads: `{"type":["string","null"],"format":"date"}`, takesNull: true},
	pgtype + "Timestamptz": { // its UnmarshalJSON takes less than the format allows
		as:        asField("Time"),
		from:      "$v.Time, $v.Valid = $m, true",
		reads:     dateTimeOrNull,
		takesNull: true,
	},
	pgtype + "Timestamp": {
		reads:      stringOrNull,
		takesNull:  true,
		directives: []string{`pattern ^` + datePattern + `T` + clockPattern + `(\.\d+)?Z?$`}, // an offset would be lost
		hint:       `A date and time such as "2030-01-31T09:30:00".`,
	},
	pgtype + "Time": {
		as:         asString,
		to:         "$m := ${wire.FormatClock}($v.Microseconds)",
		from:       "$err = $v.Scan($m)",
		isNull:     "!$v.Valid",
		takesNull:  true,
		directives: []string{`pattern ^(` + clockPattern + `(\.\d{1,6})?|24:00:00)$`},
		hint:       `A time of day such as "09:30:00".`,
	},
	pgtype + "Interval": {
		as:         asString,
		to:         "$m := ${wire.FormatInterval}($v.Months, $v.Days, $v.Microseconds)",
		from:       "$v.Months, $v.Days, $v.Microseconds, $err = ${wire.ParseInterval}($m)\n$v.Valid = true",
		isNull:     "!$v.Valid",
		takesNull:  true,
		directives: []string{`pattern ^P(-?\d+Y)?(-?\d+M)?(-?\d+W)?(-?\d+D)?(T(-?\d+H)?(-?\d+M)?(-?\d+(\.\d{1,6})?S)?)?$`},
		hint:       `An ISO 8601 duration such as "P1M2DT3H30M".`,
	},
	rangeName: {
		as: asRange,
		to: "var $m ${W}\n" +
			"$m.Lower, $m.Upper, $m.Bounds = ${wire.SplitRange}($v.Lower, $v.Upper, $v.LowerType, $v.UpperType)",
		from: "$v.Lower, $v.Upper, $v.Valid = $m.Lower, $m.Upper, true\n" +
			"$v.LowerType, $v.UpperType = ${wire.BoundTypes}[${.BoundType}]($m.Bounds, $m.Lower.Valid, $m.Upper.Valid)",
		isNull:     "!$v.Valid",
		takesNull:  true,
		directives: []string{"field Bounds enum [) [] (] () empty", `field Bounds default "[)"`},
		hint:       "A square bracket includes its bound, and null is no bound.",
	},
	pgtype + "Bits":    postgresText(`[01]*`, "0110"),
	pgtype + "TID":     postgresText(`\(\d+,\d+\)`, "(0,1)"),
	pgtype + "Point":   postgresText(pointPattern, "(1.5,2)"),
	pgtype + "Line":    postgresText(`\{`+floatPattern+`(,`+floatPattern+`){2}\}`, "{1,-1,0}"),
	pgtype + "Lseg":    postgresText(`\[`+pointPattern+`,`+pointPattern+`\]`, "[(0,0),(1,1)]"),
	pgtype + "Box":     postgresText(pointPattern+`,`+pointPattern, "(1,1),(0,0)"),
	pgtype + "Path":    postgresText(`(\[`+pointList+`\]|\(`+pointList+`\))`, "[(0,0),(1,1)]"),
	pgtype + "Polygon": postgresText(`\(`+pointList+`\)`, "((0,0),(1,1),(1,0))"),
	pgtype + "Circle":  postgresText(`<`+pointPattern+`,`+floatPattern+`>`, "<(0,0),2>"),

	// API clients.
	"github.com/google/go-github/" + anyVersion + "/github.Timestamp": {
		as:   asField("Time"),
		to:   "$m := $v.Time",
		from: "$v.Time = $m",
	},

	// Kubernetes.
	k8s + "apis/meta/v1.Time":       k8sTime,
	k8s + "apis/meta/v1.MicroTime":  k8sTime,
	k8s + "apis/meta/v1.Duration":   {as: asField("Duration"), to: "$m := $v.Duration", from: "$v.Duration = $m"},
	k8s + "apis/meta/v1.FieldsV1":   {reads: `{}`},
	k8s + "runtime.RawExtension":    {reads: `{}`},
	k8s + "util/intstr.IntOrString": {reads: `{"type":["integer","string"]}`},
	k8s + "api/resource.Quantity": {
		reads:      `{"type":"string","maxLength":400}`,
		directives: []string{`pattern ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,2})?$`},
		hint:       `A quantity such as "500m" or "2Gi".`,
	},

	// Protobuf's well-known types. A message must not be copied, so each is set
	// field by field.
	protobuf + "timestamppb.Timestamp": {
		as:      asStandard("time", "Time"),
		from:    "$v.Seconds, $v.Nanos = $m.Unix(), int32($m.Nanosecond())\n$err = $v.CheckValid()",
		writeAs: asString,
		to:      "$m, $err := ${wire.FormatTimestamp}($v.AsTime()), $v.CheckValid()",
	},
	protobuf + "durationpb.Duration": {
		as:   asStandard("time", "Duration"),
		to:   "$m, $err := ${wire.JoinDuration}($v.Seconds, $v.Nanos)",
		from: "$v.Seconds, $v.Nanos = int64($m/${time.Second}), int32($m%${time.Second})",
	},
	protobuf + "fieldmaskpb.FieldMask": {
		as:         asString,
		to:         "$m := ${wire.FormatFieldMask}($v.Paths)",
		from:       "$v.Paths = ${wire.ParseFieldMask}($m)",
		directives: []string{`pattern ^([A-Za-z_]\w*([.,][A-Za-z_]\w*)*)?$`},
		hint:       `Field names joined by commas, such as "title,author.name".`,
	},
	protobuf + "structpb.Struct":    {reads: `{"type":"object"}`},
	protobuf + "structpb.ListValue": {reads: `{"type":"array"}`},
	protobuf + "structpb.Value":     {reads: `{}`, takesNull: true},
	protobuf + "structpb.NullValue": {
		as:         asStandard("encoding/json", "RawMessage"),
		to:         "var $m ${W}",
		from:       "*$v = ${.NullValue_NULL_VALUE}",
		takesNull:  true,
		directives: []string{`schema {"type":"null"}`},
	},
	anyMessageName: {
		as:   asStandard("encoding/json", "RawMessage"),
		to:   "$m, $err := ${" + protojson + "MarshalOptions}{UseProtoNames: true}.Marshal($v)",
		from: "$err = ${" + protojson + "Unmarshal}($m, $v)",
		hint: `A message with its type URL under "@type".`,

		directives: []string{`schema {"type":"object"}`},
	},
	protobuf + "wrapperspb.BoolValue":   wrapper,
	protobuf + "wrapperspb.BytesValue":  wrapper,
	protobuf + "wrapperspb.DoubleValue": wrapper,
	protobuf + "wrapperspb.FloatValue":  wrapper,
	protobuf + "wrapperspb.Int32Value":  wrapper,
	protobuf + "wrapperspb.Int64Value":  wrapper,
	protobuf + "wrapperspb.StringValue": wrapper,
	protobuf + "wrapperspb.UInt32Value": wrapper,
	protobuf + "wrapperspb.UInt64Value": wrapper,
}

// The rows that several types share.
var (
	enumByName = &knownType{directives: []string{"enum"}}
	wrapper    = &knownType{as: asField("Value"), to: "$m := $v.Value", from: "$v.Value = $m"}

	// Their own UnmarshalJSON takes less than the format allows.
	k8sTime = &knownType{as: asField("Time"), from: "$v.Time = $m", reads: dateTimeOrNull, takesNull: true}

	civilDate     = &knownType{directives: []string{"format date"}}
	civilTime     = &knownType{directives: []string{`pattern ^` + clockPattern + `(\.\d{1,9})?$`}}
	civilDateTime = &knownType{directives: []string{`pattern ^` + datePattern + `T` + clockPattern + `(\.\d{1,9})?$`}}
)

// postgresText returns the row of a type that is sent as PostgreSQL writes it.
func postgresText(pattern, example string) *knownType {
	return &knownType{
		as:         asString,
		to:         "$m, $err := ${wire.ColumnText}($v.Value())",
		from:       "$err = $v.Scan($m)",
		isNull:     "!$v.Valid",
		takesNull:  true,
		directives: []string{"pattern ^" + pattern + "$"},
		hint:       `In PostgreSQL's form, such as "` + example + `".`,
	}
}
