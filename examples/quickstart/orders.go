package main

import (
	"context"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// OrderStatus looks up where one of the user's parcels is.
//
//tool:read
func OrderStatus(
	//tool:inject currentUser
	user string,
	// The ID printed on the receipt, such as A-1042.
	//tool:pattern ^A-\d{4}$
	orderID string,
) (Status, error) {
	return findOrder(user, orderID)
}

func findOrder(user, id string) (Status, error) {
	status, ok := orders[user][id]
	if !ok {
		return Status{}, runtime.Errorf("you have no order %s", id)
	}
	return status, nil
}

// Status is how far an order has come.
type Status struct {
	State   string `json:"state"`
	Arrives string `json:"arrives,omitempty"`
}

var orders = map[string]map[string]Status{
	"ada":   {"A-1042": {State: "shipped", Arrives: "Friday"}},
	"grace": {"A-2001": {State: "packed"}},
}

type userKey struct{}

// currentUser returns who the host has signed in. The model has no say in it.
func currentUser(ctx context.Context) (string, bool) {
	user, ok := ctx.Value(userKey{}).(string)
	return user, ok
}
