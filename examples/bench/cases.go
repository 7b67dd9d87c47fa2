package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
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
	{"large", tools.ToolDraftInvoice, invoice(200), valid, peer(tools.DraftInvoice)},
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

// inputs are of the other kinds that models send.
var inputs = []testCase{
	{"none", tools.ToolOfficeZone, `{}`, valid, peer(officeZone)},
	{"search", tools.ToolSearchTickets, ticketQuery, valid, peer(tools.SearchTickets)},
	{"indented", tools.ToolDraftInvoice, indented(invoice(8)), valid, peer(tools.DraftInvoice)},
	{"formats", tools.ToolMoveEvents, `{"events":[` + join(25, event) + `]}`, valid, peer(tools.MoveEvents)},
	{"numbers", tools.ToolPlotSeries, `{"values":[` + join(500, reading) + `]}`, valid, peer(tools.PlotSeries)},
	{"any", tools.ToolFireWebhook, `{"hook":"crm","body":` + invoice(20) + `}`, valid, peer(tools.FireWebhook)},
	{"escapes", tools.ToolSaveDocument, escapedDocument(), valid, peer(tools.SaveDocument)},
	{"base64", tools.ToolUploadImage, upload(24 << 10), valid, peer(tools.UploadImage)},
}

const ticketQuery = `{"limit": 10, "state": "open", "text": "damaged parcel", "queue": "billing/refunds", ` +
	`"since": "2027-01-01T00:00:00Z"}`

func officeZone(struct{}) tools.Clock { return tools.OfficeZone() }

const shipment = `{"order_id":"A-1042","email":"maria.keller@example.com","service":"express",` +
	`"parcels":3,"weight_kg":12.75,"insured":true,"pickup":"2027-03-15",` +
	`"labels":["fragile","this side up","keep dry"],` +
	`"to":{"street":"Königstraße 28","city":"Stuttgart","country":"DE"},` +
	`"note":"Ring the bell marked \"Keller\" twice. If nobody answers, leave the parcels with the bakery next door before noon."}`

var (
	nearMisses = strings.NewReplacer(`"order_id"`, `"orderId"`, `"express"`, `"Express"`,
		`:3,`, `:"3",`, `true`, `"true"`)
	mistakes = strings.NewReplacer(`A-1042`, `1042`, `express`, `fast`, `12.75`, `127.5`, `"note"`, `"notes"`)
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
	titles := []string{
		"Cast iron frying pan, 28 cm", "Crème brûlée torch with gas",
		`Chef's knife, 8" steel blade`, "Linen tea towels, set of four",
	}
	return tools.Item{
		SKU:      fmt.Sprintf("KTC-%05d", i%100_000),
		Title:    titles[i%len(titles)],
		Quantity: 1 + i%24,
		Price:    float64(199+i*137%20_000) / 100,
		Tax:      []string{"full", "reduced", "zero"}[i%3],
	}
}

func item(i int) string { return encode(newItem(i)) }

func invoice(items int) string {
	return `{"email":"accounts@example.com","items":[` + join(items, item) + `]}`
}

// indented returns value over many lines, with its keys in alphabetical order.
func indented(value string) string {
	var decoded any
	_ = json.Unmarshal([]byte(value), &decoded) // it is this program's own
	text, _ := json.MarshalIndent(decoded, "", "  ")
	return string(text)
}

func event(i int) string {
	return fmt.Sprintf(`{"id":"3f2b8c1e-7a4d-4e9b-a6c5-%012x","start":"2027-03-%02dT09:30:00+01:00",`+
		`"link":"https://meet.example.com/room/%d?lang=en"}`, i*7919, 1+i, i)
}

func reading(i int) string { return encode(20 * math.Sin(float64(i))) }

// escapedDocument returns Japanese text as Python's json.dumps writes it.
func escapedDocument() string {
	const line = "復元の前にサービスを停止してください。バックアップは30日間保存されます。\n"
	return `{"text":` + strconv.QuoteToASCII(strings.Repeat(line, 40)) + `}`
}

func upload(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return encode(tools.Upload{Name: "logo.png", Data: data})
}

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
	step := func(i int) string { return fmt.Sprintf(layout, steps[i%3][0], steps[i%3][1]) }
	return `{"steps":[` + join(30, step) + `]}`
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
