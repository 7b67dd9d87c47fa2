package tools

// ImportCatalogue loads a supplier's product list into the shop.
//
//tool:write
func ImportCatalogue(
	// The products on offer.
	items []Item,
) Receipt {
	return Receipt{len(items)}
}

// RecallUnits flags manufactured devices as faulty by serial number.
//
//tool:write
func RecallUnits(
	// The numbers stamped on the devices.
	//tool:uniqueItems
	serials []string,
) Receipt {
	return Receipt{len(serials)}
}

// A Filter is a condition on a mail message.
//
//tool:union op
type Filter interface{ depth() int }

// Contains matches a phrase.
type Contains struct {
	// The words to look for.
	Phrase string `json:"phrase"`
}

// Both matches a phrase and a further condition.
type Both struct {
	// The words to look for.
	Phrase string `json:"phrase"`
	// What must hold as well.
	Rest Filter `json:"rest"`
}

func (Contains) depth() int { return 1 }
func (b Both) depth() int   { return 1 + b.Rest.depth() }

// CountMail counts the archived messages that meet a nested condition.
//
//tool:read
func CountMail(
	// The condition that a message must meet.
	filter Filter,
) Receipt {
	return Receipt{filter.depth()}
}

// A Page is a result that may be far too long for a model.
type Page struct {
	Items  []Item `json:"items,omitempty"`
	Log    string `json:"log,omitempty"`
	Cursor string `json:"cursor"`
}

// ExportSales returns the ledger of past sales, with a cursor for the next page.
//
//tool:read
func (p *Page) ExportSales() *Page { return p }
