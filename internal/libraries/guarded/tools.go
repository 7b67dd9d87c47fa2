// Package guarded hides a field of a message that can have no generated writer, as it
// holds an Any.
package guarded

import "github.com/toolgen/toolgen/internal/libraries/messages/open"

//go:generate go tool toolgen

//tool:omit Card
type _ = open.Order

// Gives the order that the customer placed last.
//
//tool:read
func LastOrder() any { return &open.Order{Payment: &open.Order_Card{Card: "4242"}} }
