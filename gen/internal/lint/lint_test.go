package lint

import (
	"fmt"
	"go/token"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/toollist"
)

// TestGoTools covers what JSON cannot say, and the settings.
func TestGoTools(t *testing.T) {
	const invoices = "Lists unpaid invoices, oldest first."
	with := func(p Param) Tool {
		p.Description, p.Type = "Printed on the receipt.", "string"
		p.Go.Name, p.Go.Editable = p.Name, true
		return Tool{Name: "invoices", Description: invoices, Params: []Param{p}, Size: 400}
	}
	plain := with(Param{Name: "code"})
	injects := Tool{Name: "audit", Description: "Lists recent changes to prices.", Injected: []string{"shop"}}
	injectsID := injects
	injectsID.Injected = []string{"id"}
	shared := with(Param{Name: "user_id", Pos: token.Position{Line: 3}})
	sharing := injects
	sharing.Params = shared.Params
	off := []string{"identity-argument"}

	for _, c := range []struct {
		name    string
		tools   []Tool
		config  Config
		rule    string // of the only finding; "" for none
		message string
	}{
		{"clean", []Tool{plain, injects}, Config{}, "", ""},
		{"identity", []Tool{shared}, Config{}, "identity-argument", "//tool:inject"},
		{"shared field", []Tool{shared, sharing}, Config{}, "identity-argument", "//tool:nolint"},
		{"injected elsewhere", []Tool{with(Param{Name: "Shop"}), injects}, Config{}, "identity-argument", `"audit"`},
		{"id injected elsewhere", []Tool{with(Param{Name: "id"}), injectsID}, Config{}, "", ""},
		{"secret password", []Tool{with(Param{Name: "password", Keywords: Keywords{Secret: true}})}, Config{}, "", ""},
		{"typed user", []Tool{with(Param{Name: "user", Go: Declaration{Type: "*auth.User"}})}, Config{}, "identity-argument", "//tool:inject"},
		{"plain user", []Tool{with(Param{Name: "user", Go: Declaration{Type: "string"}})}, Config{}, "", ""},
		{"user as the subject", []Tool{{Name: "bill_user", Description: invoices, Params: with(Param{Name: "user", Go: Declaration{Type: "auth.User"}}).Params}}, Config{}, "", ""},
		{"nolint on package", []Tool{shared}, Config{Disable: off}, "", ""},
		{"nolint on tool", []Tool{{Name: "a", Nolint: []string{"missing-description"}}}, Config{}, "", ""},
		{"nolint on outer value", []Tool{with(Param{Name: "filter", Nolint: off, Params: shared.Params})}, Config{}, "", ""},
		{"constants", []Tool{with(Param{Name: "state", Go: Declaration{Constants: []string{"Open"}, Editable: true}})}, Config{}, "missing-enum", "//tool:enum"},
		{"at the budget", []Tool{plain, injects}, Config{MaxTokens: 100, MaxTools: 2}, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Check(c.tools, c.config)
			if c.rule == "" && len(got) == 0 {
				return
			}
			if len(got) != 1 || got[0].Rule != c.rule || !strings.Contains(got[0].Message, c.message) {
				t.Errorf("got %+v, want rule %q with %q", got, c.rule, c.message)
			}
		})
	}
}

func BenchmarkLint(b *testing.B) {
	verbs := []string{"get", "list", "search", "find", "delete"}
	for _, n := range []int{50, 500, 5000} {
		entries := make([]string, n)
		for i := range entries {
			entries[i] = fmt.Sprintf(`{"name":"%s_depot%d_orders","description":"Works on the open orders of depot %[2]d, newest first.",
				"inputSchema":{"type":"object","properties":{"state":{"type":"string","description":"One of open, held or sent."}}}}`,
				verbs[i%len(verbs)], i/len(verbs))
		}
		data := []byte("[" + strings.Join(entries, ",") + "]")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				list, err := toollist.Read("tools.json", data)
				if err != nil {
					b.Fatal(err)
				}
				Check(FromList(list), Config{})
			}
		})
	}
}
