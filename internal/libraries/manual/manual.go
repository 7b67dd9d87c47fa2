// Package manual holds the Go code of docs/existing.md.
package manual

import (
	"context"
	"errors"

	"github.com/toolgen/toolgen/internal/libraries/manual/db"
)

//go:generate go tool toolgen

// Looks up one author, with their biography and their books.
//
//tool:read
//tool:param id As printed on the author's contract.
//tool:omit PasswordHash Books.Draft
var _ = (*db.Queries).GetAuthor

// Replaces the biography on an author's public page.
//
//tool:write
//tool:field arg.TeamID inject currentTeam
//tool:field arg.ID description As printed on the author's contract.
//tool:field arg.Bio description The new text, or null for none.
//tool:field arg.Bio maxLength 500
var _ = (*db.Queries).UpdateAuthor

func currentTeam(context.Context) int64 { return 1 }

//tool:omit PasswordHash
type _ = db.Author

// Money is an amount in US cents.
//
//tool:convert toCents fromCents
type Money struct{ dollars, cents int }

func toCents(m Money) int { return m.dollars*100 + m.cents }

func fromCents(n int) (Money, error) {
	if n < 0 {
		return Money{}, errors.New("it must not be negative")
	}
	return Money{n / 100, n % 100}, nil
}

//tool:convert toPointer fromPointer
type Maybe[T any] struct{ value *T }

func toPointer[T any](m Maybe[T]) *T   { return m.value }
func fromPointer[T any](p *T) Maybe[T] { return Maybe[T]{p} }

// Gives the sum of a restaurant bill and its tip, if there is one.
//
//tool:read
func Total(bill Money, tip Maybe[Money]) Money {
	sum := toCents(bill)
	if tip.value != nil {
		sum += toCents(*tip.value)
	}
	return Money{sum / 100, sum % 100}
}

// Gives the tip that is usual for a bill, if there is one.
//
//tool:read
func UsualTip(bill Money) Maybe[Money] { return Maybe[Money]{&Money{dollars: bill.dollars / 10}} }

type Signup struct {
	Email string   `json:"email" validate:"required,email" jsonschema:"where the invoice goes"`
	Seats int      `json:"seats" binding:"gte=1,lte=50" jsonschema:"description=How many people"`
	Teams []string `json:"teams" validate:"omitempty,max=3,dive,min=2" jsonschema:"those to join"`
}

// Opens a trial account for a new customer.
//
//tool:write
func Register(Signup) {}
