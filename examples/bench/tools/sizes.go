// Package tools holds the functions that the benchmarks call. They do next to
// nothing, so that what is timed is the dispatch around them.
package tools

//go:generate go tool toolgen

// An Order names one order.
type Order struct {
	// The ID printed on the receipt, such as A-1042.
	//tool:pattern ^A-\d{4}$
	OrderID string `json:"order_id"`
}

// A Status says how far an order has come.
type Status struct {
	OrderID string `json:"order_id"`
	State   string `json:"state"`
}

// OrderStatus looks up the shipping state of an order by its receipt ID.
//
//tool:read
func OrderStatus(o Order) Status { return Status{o.OrderID, "shipped"} }

// A Service is a speed of delivery.
//
//tool:enum
type Service string

// The speeds on offer.
const (
	Standard  Service = "standard"
	Express   Service = "express"
	Overnight Service = "overnight"
)

// An Address is where a parcel goes.
type Address struct {
	// The house number and road.
	//tool:maxLength 100
	Street string `json:"street"`
	// The town or municipality.
	//tool:minLength 1
	City string `json:"city"`
	// The ISO 3166 code, such as DE.
	//tool:pattern ^[A-Z]{2}$
	Country string `json:"country"`
}

// A Shipment has ten fields of mixed kinds.
type Shipment struct {
	// The ID printed on the receipt, such as A-1042.
	//tool:pattern ^A-\d{4}$
	OrderID string `json:"order_id"`
	// Where to send the tracking link.
	//tool:format email
	Email string `json:"email"`
	// How fast the parcels travel.
	Service Service `json:"service"`
	// How many boxes the courier collects.
	//tool:minimum 1
	//tool:maximum 20
	Parcels int `json:"parcels"`
	// The mass of all boxes together, in kilograms.
	//tool:exclusiveMinimum 0
	//tool:maximum 70
	WeightKg float64 `json:"weight_kg"`
	// Whether loss and damage are covered.
	Insured bool `json:"insured"`
	// The day on which the courier collects.
	//tool:format date
	Pickup string `json:"pickup"`
	// Handling stickers for each box.
	//tool:maxItems 8
	//tool:uniqueItems
	Labels []string `json:"labels"`
	// Where the parcels go.
	To Address `json:"to"`
	// What the driver should know at the door.
	//tool:maxLength 500
	Note string `json:"note"`
	// The money in which postage is charged.
	//tool:enum EUR GBP USD
	//tool:default EUR
	Currency string `json:"currency"`
}

// BookShipment books a courier to collect parcels and carry them to an address.
//
//tool:write
func BookShipment(s Shipment) Shipment { return s }

// An Item is one line of an invoice.
type Item struct {
	// The catalogue code, such as KTC-00042.
	//tool:pattern ^[A-Z]{3}-\d{5}$
	SKU string `json:"sku"`
	// The product as the customer knows it.
	//tool:minLength 1
	//tool:maxLength 80
	Title string `json:"title"`
	// How many were sold.
	//tool:minimum 1
	//tool:maximum 1000
	Quantity int `json:"quantity"`
	// The cost of one, before tax.
	//tool:minimum 0
	Price float64 `json:"price"`
	// The VAT band.
	//tool:enum full reduced zero
	Tax string `json:"tax"`
}

// An Invoice is a list of items sold.
type Invoice struct {
	// Where to send the bill.
	//tool:format email
	Email string `json:"email"`
	// What was sold, one product a line.
	//tool:minItems 1
	Items []Item `json:"items"`
}

// DraftInvoice prepares an unsent bill for the products that a customer bought.
//
//tool:write
func DraftInvoice(in Invoice) Invoice { return in }

// A Document is one long text.
type Document struct {
	// The whole page, in Markdown.
	//tool:minLength 1
	Text string `json:"text"`
}

// A Receipt says how much arrived.
type Receipt struct {
	Size int `json:"size"`
}

// SaveDocument stores a Markdown page in the team's wiki.
//
//tool:write
func SaveDocument(d Document) Receipt { return Receipt{len(d.Text)} }
