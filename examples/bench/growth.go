package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
	"github.com/toolgen/toolgen/examples/bench/tools"
)

// A growthCase is a call that can be made at any size.
type growthCase struct {
	name    string
	size    int
	prepare func(size int) call
}

// itemSize is no less than the mean length of an item and its comma.
const itemSize = 102

var growth = []growthCase{
	{"4 MiB argument, items", 4 << 20, func(size int) call {
		return bareCall(nil, tools.ToolImportCatalogue, `{"items":[`+join(size/itemSize, item)+`]}`)
	}},
	{"4 MiB argument, text", 4 << 20, func(size int) call {
		return bareCall(nil, tools.ToolSaveDocument, document(size))
	}},
	{"uniqueItems, 100,000 strings", 100_000, func(size int) call {
		serial := func(i int) string { return fmt.Sprintf(`"SN-%08d"`, i*7919%1_000_003) }
		return bareCall(nil, tools.ToolRecallUnits, `{"serials":[`+join(size, serial)+`]}`)
	}},
	{"90 nested unions of 1 KB, tag last", 90, func(size int) call {
		phrase := `{"phrase":"` + strings.Repeat("quarterly report ", 60) + `",`
		innermost := phrase + `"op":"contains"}`
		filter := strings.Repeat(phrase+`"rest":`, size-1) + innermost + strings.Repeat(`,"op":"both"}`, size-1)
		return bareCall(nil, tools.ToolCountMail, `{"filter":`+filter+`}`)
	}},
	{"50 MB result trimmed, items", 50e6, func(size int) call {
		page := &tools.Page{Items: make([]tools.Item, size/itemSize), Cursor: "next"}
		for i := range page.Items {
			page.Items[i] = newItem(i)
		}
		return bareCall(page, tools.ToolExportSales, `{}`)
	}},
	{"50 MB result trimmed, text", 50e6, func(size int) call {
		const line = "2027-03-15 09:41:07 sold 3 × KTC-00042 at till 7\n"
		page := &tools.Page{Log: strings.Repeat(line, size/len(line)), Cursor: "next"}
		return bareCall(page, tools.ToolExportSales, `{}`)
	}},
}

func bareCall(page *tools.Page, tool, args string) call {
	return registryCall(tools.Tools(page).With(bareOptions), tool, args)
}

func growthSection(rounds int) error {
	heading("Growth", "One call with timeout and log off, at the size named and at a tenth of it. "+
		"Linear growth is 10×.")
	table("Call", "A tenth, ms", "Full, ms", "Full, MB allocated", "Growth")
	ctx := context.Background()
	for _, c := range growth {
		var jobs []measure.Job
		for _, size := range []int{c.size / 10, c.size} {
			call := c.prepare(size)
			if _, err := call(ctx); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			jobs = append(jobs, measure.Func(func() { call(ctx) }))
		}
		samples, err := measure.Interleave(rounds, jobs...)
		if err != nil {
			return err
		}
		tenth, full := samples[0], samples[1]
		row(c.name, millis(tenth.CPU), millis(full.CPU), megabytes(full.Bytes), times(ratio(full.CPU, tenth.CPU)))
	}
	return nil
}
