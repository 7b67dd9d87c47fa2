// Package defaults must not generate.
package defaults

import "github.com/toolgen/toolgen/internal/libraries/messages/open"

// Charges the customer for an order.
//
//tool:write
//tool:field order only Payment
//tool:field order.Card default 1234
func Pay(order *open.Order) {}
