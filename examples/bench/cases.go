package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/examples/bench/tools"
)

// A verdict is what the schema makes of a case's arguments.
type verdict int

const (
	valid      verdict = iota
	repairable         // toolgen repairs them, and other validators refuse them
	invalid
)

// A testCase is one call from a model.
type testCase struct {
	name    string
	tool    string
	args    string
	verdict verdict
	peer    function // the tool, as the peers register it
}

var sizes = []testCase{
	{"small", tools.ToolOrderStatus, `{"order_id":"A-1042"}`, valid, peer(tools.OrderStatus)},
	{"medium", tools.ToolBookShipment, shipment, valid, peer(bookShipment)},
	{"large", tools.ToolDraftInvoice, `{"email":"accounts@example.com","items":[` + join(200, item) + `]}`, valid, peer(tools.DraftInvoice)},
	{"text", tools.ToolSaveDocument, document(64 << 10), valid, peer(tools.SaveDocument)},
}

var shapes = []testCase{
	{"tag first", tools.ToolRecordScript, script(`{"type":%q,%s}`), valid, peer(recordScript)},
	{"tag last", tools.ToolRecordScript, script(`{%[2]s,"type":%[1]q}`), valid, peer(recordScript)},
	{"maps", tools.ToolSubmitStocktake, stocktake(), valid, peer(tools.SubmitStocktake)},
	{"deep", tools.ToolPlanBook, `{"root":` + section(30) + `}`, valid, peer(tools.PlanBook)},
	{"repaired", tools.ToolBookShipment, nearMisses.Replace(shipment), repairable, peer(bookShipment)},
	{"invalid", tools.ToolBookShipment, mistakes.Replace(shipment), invalid, peer(bookShipment)},
}

const shipment = `{"order_id":"A-1042","email":"maria.keller@example.com","service":"express",` +
	`"parcels":3,"weight_kg":12.75,"insured":true,"pickup":"2027-03-15",` +
	`"labels":["fragile","this side up","keep dry"],` +
	`"to":{"street":"Königstraße 28","city":"Stuttgart","country":"DE"},` +
	`"note":"Ring the bell marked \"Keller\" twice. If nobody answers, leave the parcels with the bakery next door before noon."}`

var (
	nearMisses = strings.NewReplacer(`"order_id"`, `"orderId"`, `"express"`, `"Express"`, `:3,`, `:"3",`, `true`, `"true"`)
	mistakes   = strings.NewReplacer(`A-1042`, `1042`, `express`, `fast`, `12.75`, `127.5`, `"note"`, `"notes"`)
)

// bookShipment applies the default that most peers ignore.
func bookShipment(s tools.Shipment) tools.Shipment {
	s.Currency = cmp.Or(s.Currency, "EUR")
	return tools.BookShipment(s)
}

// A flatScript is a [tools.Script] for the peers, which cannot decode into an
// interface. One struct with every member's fields is their fastest way.
type flatScript struct {
	Steps []struct {
		Type     string `json:"type"`
		URL      string `json:"url,omitempty"`
		Selector string `json:"selector,omitempty"`
		Text     string `json:"text,omitempty"`
		Pixels   int    `json:"pixels,omitempty"`
	} `json:"steps"`
}

func recordScript(s flatScript) flatScript { return s }

// join returns n elements with commas between them.
func join(n int, element func(i int) string) string {
	elements := make([]string, n)
	for i := range elements {
		elements[i] = element(i)
	}
	return strings.Join(elements, ",")
}

func newItem(i int) tools.Item {
	titles := []string{"Cast iron frying pan, 28 cm", "Crème brûlée torch with gas", `Chef's knife, 8" steel blade`, "Linen tea towels, set of four"}
	return tools.Item{
		SKU:      fmt.Sprintf("KTC-%05d", i%100_000),
		Title:    titles[i%len(titles)],
		Quantity: 1 + i%24,
		Price:    float64(199+i*137%20_000) / 100,
		Tax:      []string{"full", "reduced", "zero"}[i%3],
	}
}

func item(i int) string { return encode(newItem(i)) }

// document returns arguments of about size bytes, with an escape in every 30 or so.
func document(size int) string {
	const paragraph = `## Restoring a backup\n\nStop the service first, or the restore fails with \"database is locked\".\n` +
		`Snapshots are kept for 30 days in the Zürich region — ask the on-call engineer for older ones.\n\n` +
		`\trestore --from D:\\backups\\latest --verify\n\nThen compare the row counts with last night's report.\n\n`
	return `{"text":"` + strings.Repeat(paragraph, (size-len(`{"text":""}`))/len(paragraph)) + `"}`
}

// script returns 30 steps, each laid out from its tag and its other fields.
func script(layout string) string {
	steps := [][2]string{
		{"visit", `"url":"https://shop.example.com/checkout?step=2"`},
		{"fill", `"selector":"form#address input[name=city]","text":"Stuttgart"`},
		{"scroll", `"pixels":640`},
	}
	return `{"steps":[` + join(30, func(i int) string { return fmt.Sprintf(layout, steps[i%3][0], steps[i%3][1]) }) + `]}`
}

// stocktake returns 5 warehouses of 20 products.
func stocktake() string {
	level := func(i int) string { return fmt.Sprintf(`%q:{"on_hand":%d,"bin":"C-%02d"}`, newItem(i).SKU, i*37, i) }
	warehouse := func(i int) string { return fmt.Sprintf(`"depot-%d":{%s}`, i, join(20, level)) }
	return `{"levels":{` + join(5, warehouse) + `}}`
}

// section returns a chain of sections, each of which is two levels of JSON.
func section(depth int) string {
	if depth == 1 {
		return `{"heading":"Conclusion"}`
	}
	return fmt.Sprintf(`{"heading":"Part %d","children":[%s]}`, depth, section(depth-1))
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // only this program's own plain data is encoded
	}
	return string(data)
}
