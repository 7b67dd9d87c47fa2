// Package functions holds the code that docs/directives.md quotes for results and
// for blank declarations.
//
//tool:prefix shop_
//tool:use github.com/toolgen/toolgen/internal/manual/functions/shared
package functions

//go:generate go run ../../../cmd/toolgen

import (
	"iter"
	"net"
	"os"
	"slices"
)

// A Book is a title in the catalogue.
type Book struct {
	Title string `json:"title"`
	//tool:hide
	Cost int `json:"cost"`
}

var catalogue = []Book{{"Emma", 320}}

// ListBooks returns the first page of the catalogue, in alphabetical order.
//
//tool:read
func ListBooks() (books []Book, hasMore bool, err error) { return catalogue, false, nil }

// NewArrivals lists the titles that came in this week, newest first.
//
//tool:read
func NewArrivals() iter.Seq[Book] { return slices.Values(catalogue) }

// Dashboard sums up the state of the shop, with today's bestseller.
//
//tool:read
func Dashboard() map[string]any { return map[string]any{"bestseller": catalogue[0]} }

// Splits an address such as example.com:80 into its host and its port.
//
//tool:read
//tool:param hostport The address.
var _ = net.SplitHostPort

// Gives the value of one of the shop's settings, such as its opening hours.
//
//tool:read
//tool:name setting
//tool:param key The setting's name.
//tool:field key pattern ^SHOP_[A-Z_]+$
var _ = os.LookupEnv
