package main

import "context"

// A Customer is whoever has signed in. No schema has it, so the model can neither
// see nor set a parameter of this type.
//
//tool:inject signedIn
type Customer string

type customerKey struct{}

// signIn is for the host to call, once it knows who is there.
func signIn(ctx context.Context, c Customer) context.Context {
	return context.WithValue(ctx, customerKey{}, c)
}

func signedIn(ctx context.Context) (Customer, bool) {
	c, _ := ctx.Value(customerKey{}).(Customer)
	return c, c != ""
}

// subject names whose conversation this is.
func subject(ctx context.Context) string {
	c, _ := signedIn(ctx)
	return string(c)
}
