package main

import (
	"context"
	"database/sql"

	"github.com/toolgen/toolgen/examples/existing/db"
	"github.com/toolgen/toolgen/examples/existing/shipping"
)

//go:generate go tool toolgen

// The queries, as sqlc wrote them.

// Finds the books whose title holds some text, in alphabetical order.
//
//tool:read
//tool:field arg.Text description A part of the title, in any case.
//tool:field arg.Limit description The most books to return.
//tool:field arg.Limit minimum 1
//tool:field arg.Limit maximum 50
//tool:field arg.Limit default 10
var _ = (*db.Queries).SearchBooks

// Looks up the title and the price of one book.
//
//tool:read
//tool:field id name book_id
//tool:param id As listed by search_books.
var _ = (*db.Queries).GetBook

// Returns the account of the customer who has signed in.
//
//tool:read
//tool:name my_account
//tool:field id inject currentCustomer
//tool:omit PasswordHash
var _ = (*db.Queries).GetCustomer

// Publishes the customer's rating of a book on its page.
//
//tool:write
//tool:field arg.CustomerID inject currentCustomer
//tool:field arg.BookID description As listed by search_books.
//tool:field arg.Stars description How much they liked it.
//tool:field arg.Stars minimum 1
//tool:field arg.Stars maximum 5
//tool:field arg.Comment description Their own words, if they gave any.
//tool:field arg.Comment maxLength 500
var _ = (*db.Queries).CreateReview

// No tool shows what the shop paid for a book.
//
//tool:omit CostCents
//tool:description A book in the catalogue.
type _ = db.Book

//tool:error
var _ = sql.ErrNoRows

// The gRPC client, as protoc wrote it. The descriptions come from shipping.proto.

//tool:read
//tool:field in.CustomerId inject currentCustomer
var _ = shipping.ShippingClient.ListParcels

//tool:write
//tool:approve
//tool:field in.CustomerId inject currentCustomer
//tool:field in.ParcelId required
//tool:field in.Destination required
var _ = shipping.ShippingClient.RedirectParcel

//tool:omit CarrierCostCents
type _ = shipping.Parcel

type customerKey struct{}

// currentCustomer returns who has signed in. The model can neither see nor set it.
func currentCustomer(ctx context.Context) (int64, bool) {
	id, ok := ctx.Value(customerKey{}).(int64)
	return id, ok
}
