// Package wrapper must not generate.
package wrapper

import "github.com/toolgen/toolgen/internal/libraries/messages/open"

//tool:omit Card
type _ = open.Order_Card

// Gives the order that the customer placed last.
//
//tool:read
//tool:only Payment
func LastOrder() *open.Order { return nil }
