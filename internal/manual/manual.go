// Package manual holds the annotated code that the docs quote, so that it is
// compiled, generated and linted like any other.
package manual

//go:generate go run ../../cmd/toolgen

import (
	"context"
	"database/sql"
	"errors"
	"math/big"

	"github.com/toolgen/toolgen/runtime"
)

// Search is the arguments of SearchIssues.
type Search struct {
	// Words that the title must hold.
	//tool:minLength 1
	Text string `json:"text"`
	// Labels that must all be present.
	//tool:maxItems 5
	//tool:pattern ^[a-z-]+$
	Labels []string `json:"labels,omitempty"`
	// The most issues to return.
	//tool:minimum 1
	//tool:maximum 100
	//tool:default 20
	Limit    int       `json:"limit"`
	Priority *Priority `json:"priority,omitempty"`
}

// SearchIssues finds the open issues that match every given filter, newest first.
//
//tool:read
func SearchIssues(ctx context.Context, s Search) ([]Issue, error) {
	return []Issue{{Title: s.Text}}, ctx.Err()
}

// Issue is a report in the tracker.
type Issue struct {
	Title string `json:"title"`
	//tool:hide
	SpamScore float64 `json:"spam_score"`
}

// Priority is how soon to act.
//
//tool:enum
type Priority int

const (
	PriorityLow  Priority = iota // Within the month.
	PriorityHigh                 // Today.
)

// User is the person who has signed in.
//
//tool:inject CurrentUser
type User struct{ ID string }

// CurrentUser returns the user of a request.
func CurrentUser(ctx context.Context) (User, bool) {
	user, ok := ctx.Value(User{}).(User)
	return user, ok
}

// RefundOrder pays part of an order's price back to the card that was charged.
//
//tool:write
//tool:approve overLimit
//tool:param cents The amount, in US cents.
func RefundOrder(user User, cents int) error { return sql.ErrNoRows }

func overLimit(user User, cents int) bool { return cents > 100_00 }

//tool:error
var _ = sql.ErrNoRows

// Shape is a plane figure.
//
//tool:union kind
type Shape interface{ area() float64 }

type Square struct {
	Side float64 `json:"side"` // In metres.
}

type RightTriangle struct {
	Legs [2]float64 `json:"legs"` // The two shorter sides, in metres.
}

func (s Square) area() float64        { return s.Side * s.Side }
func (t RightTriangle) area() float64 { return t.Legs[0] * t.Legs[1] / 2 }

// CountTiles works out how many one-metre tiles cover a floor.
//
//tool:read
func CountTiles(floor Shape) *big.Int { return big.NewInt(int64(floor.area())) }

// Booking is a change to a hotel booking.
type Booking struct {
	// The number to call on arrival, or null to forget it.
	Phone runtime.Nullable[string] `json:"phone"`
	// The first and the last night, as days of the month.
	From, To int
}

func (b Booking) Validate() error {
	if b.From > b.To {
		return errors.New("the first night must not be after the last")
	}
	return nil
}

// ChangeBooking moves the guest's stay to other nights, and can update their phone number.
//
//tool:write
func ChangeBooking(user User, b Booking) {}
