package tools

// A Step is one action in a web browser.
//
//tool:union type
type Step interface{ step() }

// Visit opens a page.
type Visit struct {
	// The page to open.
	//tool:format uri
	URL string `json:"url"`
}

// Fill types into a form field.
type Fill struct {
	// The CSS path of the input.
	//tool:minLength 1
	Selector string `json:"selector"`
	// The characters to enter.
	Text string `json:"text"`
}

// Scroll moves down the page.
type Scroll struct {
	// How far to move.
	//tool:minimum 1
	Pixels int `json:"pixels"`
}

func (Visit) step()  {}
func (Fill) step()   {}
func (Scroll) step() {}

// A Script is a list of unions.
type Script struct {
	// The actions, in the order in which they happen.
	Steps []Step `json:"steps"`
}

// RecordScript saves a sequence of browser actions as a regression test.
//
//tool:write
func RecordScript(s Script) Script { return s }

// A Level is the stock of one product.
type Level struct {
	// How many are on the shelf.
	//tool:minimum 0
	OnHand int `json:"on_hand"`
	// The shelf, such as C-12.
	//tool:pattern ^[A-Z]-\d{2}$
	Bin string `json:"bin"`
}

// A Stocktake is a map of maps.
type Stocktake struct {
	// The counts, by warehouse and then by catalogue code.
	Levels map[string]map[string]Level `json:"levels"`
}

// SubmitStocktake records the shelf counts of the yearly warehouse inventory.
//
//tool:write
func SubmitStocktake(s Stocktake) Stocktake { return s }

// A Section is a heading and the sections below it.
type Section struct {
	// The title shown in the table of contents.
	//tool:minLength 1
	Heading string `json:"heading"`
	// The subsections, in reading order.
	Children []Section `json:"children,omitempty"`
}

// An Outline is a recursive value.
type Outline struct {
	// The outermost section.
	Root Section `json:"root"`
}

// PlanBook lays out the nested chapters of a manuscript.
//
//tool:write
func PlanBook(o Outline) Outline { return o }
