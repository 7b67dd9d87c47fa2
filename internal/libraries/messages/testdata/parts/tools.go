// Package parts must not generate.
package parts

import (
	"github.com/toolgen/toolgen/internal/libraries/messages/opaque"
	"github.com/toolgen/toolgen/internal/libraries/messages/open"
)

//tool:omit Card
type _ = open.Order_Card

//tool:omit Sku
type _ = opaque.Line_builder

// Gives the order that the customer placed last, and its first line.
//
//tool:read
func LastOrder() (order *open.Order, first *opaque.Line) { return nil, nil }
