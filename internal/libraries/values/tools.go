// Package values puts tools on the types of databases, Kubernetes and others.
//
//tool:nolint undescribed-parameter fixtures
//tool:nolint overlapping-tools fixtures
package values

import (
	"database/sql"
	"math/big"
	"net"
	"net/url"
	"time"

	"cloud.google.com/go/civil"
	"github.com/google/go-github/v93/github"
	"github.com/google/uuid"
	"github.com/guregu/null/v6"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/samber/mo"
	"github.com/shopspring/decimal"
	"gorm.io/datatypes"
	"gorm.io/gorm"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

//go:generate go tool toolgen

// WithJSON has the types whose own JSON is what their users expect.
type WithJSON struct {
	Text        *pgtype.Text         `json:",omitempty"`
	Bool        *pgtype.Bool         `json:",omitempty"`
	Int2        *pgtype.Int2         `json:",omitempty"`
	Int8        *pgtype.Int8         `json:",omitempty"`
	Float4      *pgtype.Float4       `json:",omitempty"`
	Uint32      *pgtype.Uint32       `json:",omitempty"`
	Numeric     *pgtype.Numeric      `json:",omitempty"`
	UUID        *pgtype.UUID         `json:",omitempty"`
	Date        *pgtype.Date         `json:",omitempty"`
	Timestamp   *pgtype.Timestamp    `json:",omitempty"`
	Timestamptz *pgtype.Timestamptz  `json:",omitempty"`
	Point       *pgtype.Point        `json:",omitempty"`
	DeletedAt   *gorm.DeletedAt      `json:",omitempty"`
	Option      *mo.Option[[]int]    `json:",omitempty"`
	NullString  *null.String         `json:",omitempty"`
	Nickname    *Nickname            `json:",omitempty"`
	NullInt     *null.Int64          `json:",omitempty"`
	NullTime    *null.Time           `json:",omitempty"`
	NullValue   *null.Value[float64] `json:",omitempty"`
	NullUUID    *uuid.NullUUID       `json:",omitempty"`
	Decimal     *decimal.Decimal     `json:",omitempty"`
	NullDecimal *decimal.NullDecimal `json:",omitempty"`
	BigInt      *big.Int             `json:",omitempty"`

	JSON     datatypes.JSON                `json:",omitempty"`
	JSONMap  datatypes.JSONMap             `json:",omitempty"`
	JSONType *datatypes.JSONType[[]string] `json:",omitempty"`
	Day      *datatypes.Date               `json:",omitempty"`
	Clock    *datatypes.Time               `json:",omitempty"`
	GitHub   *github.Timestamp             `json:",omitempty"`
	Price    *Price                        `json:",omitempty"`
	Limit    *Limit                        `json:",omitempty"`

	CivilDate     *civil.Date        `json:",omitempty"`
	CivilTime     *civil.Time        `json:",omitempty"`
	CivilDateTime *civil.DateTime    `json:",omitempty"`
	ByDate        map[civil.Date]int `json:",omitempty"`

	Time        *metav1.Time          `json:",omitempty"`
	MicroTime   *metav1.MicroTime     `json:",omitempty"`
	Duration    *metav1.Duration      `json:",omitempty"`
	Fields      *metav1.FieldsV1      `json:",omitempty"`
	Raw         *runtime.RawExtension `json:",omitempty"`
	Quantity    *resource.Quantity    `json:",omitempty"`
	IntOrString *intstr.IntOrString   `json:",omitempty"`
}

// A Nickname only embeds a type that embeds a nullable column.
type Nickname struct{ null.String }

// A Price only embeds a known type, and so does a Limit.
type (
	Price struct{ decimal.Decimal }
	Limit struct{ resource.Quantity }
)

// WithoutJSON has the types that encoding/json would take apart.
type WithoutJSON struct {
	String   *sql.NullString                              `json:",omitempty"`
	Null     *sql.Null[time.Duration]                     `json:",omitempty"`
	Time     *pgtype.Time                                 `json:",omitempty"`
	Interval *pgtype.Interval                             `json:",omitempty"`
	Range    *pgtype.Range[pgtype.Int4]                   `json:",omitempty"`
	Ranges   pgtype.Multirange[pgtype.Range[pgtype.Date]] `json:",omitempty"`
	Hstore   pgtype.Hstore                                `json:",omitempty"`
	Bits     *pgtype.Bits                                 `json:",omitempty"`
	TID      *pgtype.TID                                  `json:",omitempty"`
	Line     *pgtype.Line                                 `json:",omitempty"`
	Lseg     *pgtype.Lseg                                 `json:",omitempty"`
	Box      *pgtype.Box                                  `json:",omitempty"`
	Path     *pgtype.Path                                 `json:",omitempty"`
	Polygon  *pgtype.Polygon                              `json:",omitempty"`
	Circle   *pgtype.Circle                               `json:",omitempty"`
	URL      *url.URL                                     `json:",omitempty"`
	MAC      net.HardwareAddr                             `json:",omitempty"`
	UUID     *datatypes.UUID                              `json:",omitempty"`
	Weekday  *time.Weekday                                `json:",omitempty"`
	Month    *time.Month                                  `json:",omitempty"`
}

// A Store holds the last value of each kind.
type Store struct {
	with    WithJSON
	without WithoutJSON
}

// Keeps values that have their own JSON, and gives them back.
//
//tool:write
func (s *Store) PutWith(v WithJSON) WithJSON {
	s.with = v
	return v
}

// Gives the last values that have their own JSON.
//
//tool:read
func (s *Store) GetWith() WithJSON { return s.with }

// Keeps values that have no JSON of their own, and gives them back.
//
//tool:write
func (s *Store) PutWithout(v WithoutJSON) WithoutJSON {
	s.without = v
	return v
}

type Product struct {
	gorm.Model
	Code string
}

// Puts a product into the catalogue, under a new number.
//
//tool:write
func AddProduct(p Product) Product {
	p.ID = 7
	return p
}

// Changes the code of the product with the given number.
//
//tool:write
//tool:field p.ID required
//tool:only ID
func ChangeProduct(p Product) Product { return p }

// Changes what is known of the signed-in member.
//
//tool:write
func Rename(name sql.NullString, born pgtype.Date, rank mo.Option[int]) []any {
	return []any{name, born, rank}
}
