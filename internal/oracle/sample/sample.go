// Package sample holds tools over varied types, generated ahead of time so that
// a fuzzer can call them.
//
//tool:nolint undescribed-parameter no model reads these tools
package sample

//go:generate go run ../../../cmd/toolgen

import (
	"context"
	"encoding/json"
	"net/netip"
	"time"

	"github.com/toolgen/toolgen/internal/oracle"
	"github.com/toolgen/toolgen/runtime"
)

type numbers struct {
	Small int8   `json:"i,omitempty"`
	Wide  uint64 `json:"u,omitempty"`
	//tool:exclusiveMinimum 0
	//tool:maximum 10.5
	Float float64 `json:"f,omitempty"`
	Short float32 `json:"s,omitempty"`
	//tool:multipleOf 0.25
	Exact json.Number `json:"n,omitempty"`
	//tool:enum 1 2 30
	Choice *int  `json:"e,omitempty"`
	Quoted int64 `json:"q,string,omitempty"`
}

// Echoes integers and floats of each size.
//
//tool:read
func echoNumbers(ctx context.Context, n numbers) numbers { return oracle.Echo(ctx, n) }

type texts struct {
	//tool:minLength 2
	//tool:maxLength 4
	Sized string `json:"s"`
	//tool:pattern ^[a-c]\d*$
	Matched string `json:"p,omitempty"`
	//tool:enum on_hold open
	State string `json:"e,omitempty"`
	//tool:format date
	Day string `json:"d,omitempty"`
	//tool:format uri
	Link string `json:"l,omitempty"`
	//tool:format email
	Mail string `json:"m,omitempty"`
	//tool:format ipv6
	IP   string     `json:"i,omitempty"`
	At   time.Time  `json:"t,omitzero"`
	Host netip.Addr `json:"h,omitzero"`
	Blob []byte     `json:"b,omitempty"`
}

// Mirrors strings under each constraint.
//
//tool:read
func mirrorTexts(ctx context.Context, t texts) texts { return oracle.Echo(ctx, t) }

type tree struct {
	//tool:uniqueItems
	Set      []any           `json:"s,omitempty"`
	Pair     *[2]bool        `json:"p,omitempty"`
	Children map[string]tree `json:"c,omitempty"`
	Ranks    map[int]*uint8  `json:"r,omitempty"`
	Raw      json.RawMessage `json:"j,omitempty"`
}

// Returns nested slices and maps as they are.
//
//tool:read
func copyTree(ctx context.Context, t tree) tree { return oracle.Echo(ctx, t) }

//tool:union op
type expr interface{ isExpr() }

type sum struct {
	Of []expr `json:"of"`
}

type wait struct {
	//tool:default 1s
	For  time.Duration            `json:"for"`
	Note runtime.Nullable[string] `json:"note"`
}

func (sum) isExpr()  {}
func (wait) isExpr() {}

// Repeats an expression made of unions.
//
//tool:read
//tool:tag ownwire
func repeatExpr(ctx context.Context, e expr) expr { return oracle.Echo(ctx, e) }
