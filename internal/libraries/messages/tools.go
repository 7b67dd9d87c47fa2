// Package messages puts tools on protobuf messages.
//
//tool:nolint undescribed-parameter fixtures
//tool:nolint identity-argument fixtures
//tool:nolint overlapping-tools fixtures
//tool:nolint token-budget fixtures
package messages

import (
	"github.com/toolgen/toolgen/internal/libraries/messages/opaque"
	"github.com/toolgen/toolgen/internal/libraries/messages/open"
)

//go:generate go tool toolgen

// A Store holds the last order of each API.
type Store struct {
	open   *open.Order
	opaque *opaque.Order
}

// Keeps an order of the open API and gives it back.
//
//tool:write
func (s *Store) PutOpen(order *open.Order) *open.Order {
	s.open = order
	return order
}

// Keeps an order of the opaque API and gives it back.
//
//tool:write
func (s *Store) PutOpaque(order *opaque.Order) *opaque.Order {
	s.opaque = order
	return order
}

// Gives the last order of the open API in full.
//
//tool:read
func (s *Store) GetOpen() *open.Order { return s.open }

// Takes and gives a few fields of an order of the opaque API.
//
//tool:write
//tool:field order.Card pattern ^\d{4}$
//tool:field order.Lines.Count maximum 9
//tool:omit Payment Lines.Sku
func (s *Store) PutPart(
	//tool:only Card Payment.Cash Lines
	order *opaque.Order,
) *opaque.Order {
	s.opaque = order
	return order
}
