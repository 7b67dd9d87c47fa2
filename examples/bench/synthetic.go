package main

import (
	"fmt"
	"strings"
)

// A syntheticPackage fills the templates.
type syntheticPackage struct {
	Name  string
	Tools []syntheticTool
	Edit  int // changes a constant, and so the output of toolgen and of stringer
}

type syntheticTool struct {
	Func, Subject, Description, Effect string
	Digits                             int      // varies a pattern
	Fields                             []string // the arguments after the first
	Result                             string
}

// Ten actions on ten things in ten departments make 1,000 different tools.
var (
	actions = []struct{ verb, effect, description string }{
		{"Inspect", "read", "shows the present stage and postal address of one %s."},
		{"Trace", "read", "lists every past change to a %s, newest first, with its author."},
		{"Price", "read", "estimates next quarter's cost of a %s, taxes included."},
		{"Verify", "read", "checks a %s against the compliance rules and names each breach."},
		{"Annotate", "write", "pins a remark to a %s for colleagues to see."},
		{"Relocate", "write", "moves a %s to another branch office."},
		{"Renew", "write", "extends an expiring %s by a further term."},
		{"Escalate", "write", "hands a stalled %s to the manager on duty."},
		{"Duplicate", "write", "copies a %s into a fresh draft, without attachments."},
		{"Shred", "destructive", "erases a %s and its backups for good."},
	}
	things      = strings.Fields("Contract Invoice Permit Warranty Booking Claim Lease Budget Licence Voucher")
	departments = strings.Fields("Fleet Catering Payroll Laboratory Warehouse Marketing Security Library Travel Clinic")
)

// Each tool takes a run of one to six of these.
var fields = []string{
	field("The most entries to return.", "Limit int", "minimum 1", "maximum 100", "default 20"),
	field("Only records that have come this far.", "Stage *Stage"),
	field("Why this is needed, in a sentence.", "Reason string", "maxLength 200"),
	field("The branch office concerned.", "Office Place"),
	field("Words under which colleagues can find it.", "Labels []string", "maxItems 10", "uniqueItems"),
	field("When the work has to be finished.", "Due time.Time"),
	field("The ceiling on spending, in euros.", "Amount float64", "exclusiveMinimum 0"),
	field("Where to send a confirmation.", "Notify string", "format email"),
	field("How soon someone should look at it.", "Urgency string", "enum low normal high"),
	field("Whether linked records are covered too.", "Cascade bool", "default false"),
	field("Free-form values for the accounts department.", "Extras map[string]string", "optional"),
}

var results = []string{
	"Record Record `json:\"record\"`",
	"Records []Record `json:\"records\"`\n\tCursor string `json:\"cursor,omitempty\"`",
	"Total float64 `json:\"total\"`\n\tNotes []string `json:\"notes\"`",
}

func field(comment, declaration string, directives ...string) string {
	lines := []string{"// " + comment}
	for _, d := range directives {
		lines = append(lines, "//tool:"+d)
	}
	key := strings.ToLower(strings.Fields(declaration)[0])
	return strings.Join(append(lines, fmt.Sprintf("%s `json:%q`", declaration, key)), "\n\t")
}

// synthesize returns a package of n of the 1,000 tools, starting at first.
func synthesize(name string, first, n int) *syntheticPackage {
	p := &syntheticPackage{Name: name}
	for i := first; i < first+n; i++ {
		action, thing, department := actions[i%10], things[i/10%10], departments[i/100]
		subject := strings.ToLower(department + " " + thing)
		tool := syntheticTool{
			Func:        action.verb + department + thing,
			Subject:     subject,
			Description: fmt.Sprintf(action.description, subject),
			Effect:      action.effect,
			Digits:      5 + i%13,
			Result:      results[i%7%len(results)],
		}
		for j := range 1 + i%6 {
			tool.Fields = append(tool.Fields, fields[(i+j)%len(fields)])
		}
		p.Tools = append(p.Tools, tool)
	}
	return p
}
