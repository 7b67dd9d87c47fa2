// Package tags puts tools on structs with other libraries' tags.
//
//tool:nolint undescribed-parameter fixtures
//tool:nolint overlapping-tools fixtures
package tags

import "time"

//go:generate go tool toolgen

// Rules has a field for each rule that may go with omitempty.
type Rules struct {
	Length   string            `validate:"omitempty,min=2,max=4"`
	Exact    string            `validate:"omitempty,len=2"`
	Strict   string            `validate:"omitempty,gt=1,lt=4"`
	Equal    string            `validate:"omitempty,eq=ab"`
	OneOf    string            `validate:"omitempty,oneof=a 'b c'"`
	Affixes  string            `validate:"omitempty,startswith=a.,endswith=z,contains=0x2C"`
	AnyOf    string            `validate:"omitempty,containsany=-],excludesall=^ "`
	Email    string            `validate:"omitempty,email"`
	URL      string            `validate:"omitempty,url"`
	HTTP     string            `validate:"omitempty,http_url"`
	Host     string            `validate:"omitempty,hostname_rfc1123"`
	FQDN     string            `validate:"omitempty,fqdn"`
	IPv4     string            `validate:"omitempty,ipv4"`
	IPv6     string            `validate:"omitempty,ipv6"`
	UUID     string            `validate:"omitempty,uuid"`
	UUID4    string            `validate:"omitempty,uuid4"`
	ULID     string            `validate:"omitempty,ulid"`
	Alpha    string            `validate:"omitempty,alpha"`
	Alphanum string            `validate:"omitempty,alphanum"`
	ASCII    string            `validate:"omitempty,ascii"`
	Numeric  string            `validate:"omitempty,numeric"`
	Hex      string            `validate:"omitempty,hexadecimal"`
	Colour   string            `validate:"omitempty,hexcolor"`
	Phone    string            `validate:"omitempty,e164"`
	Base64   string            `validate:"omitempty,base64"`
	Date     string            `validate:"omitempty,datetime=2006-01-02"`
	Clock    string            `validate:"omitempty,datetime=15:04"`
	Month    string            `validate:"omitempty,datetime=2006-01"`
	Flag     string            `validate:"omitempty,boolean"`
	ObjectID string            `validate:"omitempty,mongodb"`
	NoComma  string            `validate:"omitempty,excludes=0x2C"`
	Between  int               `validate:"omitempty,gte=-1,lt=5"`
	Choice   *int              `validate:"omitnil,oneof=0 4"`
	Latitude float64           `validate:"omitempty,latitude"`
	List     []string          `validate:"omitempty,max=2,unique,dive,required,max=2"`
	Grid     [][]int           `validate:"omitempty,dive,len=1,dive,gt=0"`
	Map      map[string]string `validate:"omitempty,dive,keys,alpha,endkeys,min=2"`
}

// Accepts values that keep to the rules of their tags.
//
//tool:read
func Check(Rules) {}

// Presence has the ways in which a tag bears on a key that is left out, or zero.
type Presence struct {
	Name    string    `json:",omitempty" validate:"required"`
	Count   int       `json:",omitempty" validate:"required"`
	Size    uint      `json:",omitempty" validate:"required"`
	Terms   bool      `json:",omitempty" validate:"required"`
	Offset  *int      `validate:"required"`
	Limit   int       `json:",omitempty" validate:"min=1"`
	Page    *int      `validate:"max=9"`
	Retries int       `json:",omitempty" validate:"max=9"`
	Labels  []string  `json:",omitempty" validate:"required"`
	Since   time.Time `validate:"required"`
	Extra   any       `validate:"required"`
	Window  Window    `json:",omitzero"`
	Spare   Window    `json:",omitzero" validate:"omitempty"`
}

// A Window has a rule that its zero value breaks.
type Window struct {
	Days int `json:",omitempty" validate:"min=1"`
}

// Accepts values that are present where their tags ask.
//
//tool:read
func Require(Presence) {}

// Keywords is in the dialect of invopop/jsonschema.
type Keywords struct {
	Name  string   `json:"name,omitempty" jsonschema:"required,description=Given\\, then family,minLength=1,pattern=^[A-Z]"`
	Kind  string   `json:"kind,omitempty" jsonschema:"enum=a,enum=b c,default=a" jsonschema_description:"Its sort"`
	Mail  string   `json:"mail" jsonschema:"format=email,example=a@example.com"`
	Size  int      `json:"size,omitempty" jsonschema:"exclusiveMinimum=0,maximum=50,multipleOf=5,default=10"`
	Tags  []string `json:"tags,omitempty" jsonschema:"minItems=1,uniqueItems=true,maxLength=3,default=x,default=y"`
	Inner string   `json:"inner" jsonschema:"-"`
}

// Accepts values that fit their keywords.
//
//tool:read
func Describe(Keywords) {}

// Prose is in the dialect of the MCP SDK.
type Prose struct {
	City string `json:"city" jsonschema:"the city, such as Oslo, where a=b"`
	Note string `json:"note,omitempty" jsonschema:"required reading for the driver"`
}

// Accepts values that their tags only describe.
//
//tool:read
func Explain(Prose) {}
