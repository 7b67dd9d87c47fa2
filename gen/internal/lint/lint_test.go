package lint

import (
	"fmt"
	"go/token"
	"strings"
	"testing"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/toollist"
)

// TestGoTools covers what JSON cannot say, and the settings.
func TestGoTools(t *testing.T) {
	const invoices = "Lists unpaid invoices, oldest first."
	with := func(p Param) Tool {
		p.Description, p.Type = "Printed on the receipt.", "string"
		p.Go.Name, p.Go.Editable, p.Go.OwnLine = p.Name, true, true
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

	user := func(goType string) Tool { return with(Param{Name: "user", Go: Declaration{Type: goType}}) }
	billUser := user("auth.User")
	billUser.Name = "bill_user"
	password := with(Param{Name: "password", Keywords: Keywords{Secret: true}})
	filter := with(Param{Name: "filter", Nolint: off, Params: shared.Params})
	state := with(Param{Name: "state", Go: Declaration{Constants: []string{"Open"}}})
	large := injects
	large.OutputSize = 200
	const identity = "identity-argument"

	for _, c := range []struct {
		name    string
		tools   []Tool
		config  Config
		rule    string // of the only finding; "" for none
		message string
	}{
		{"clean", []Tool{plain, injects}, Config{}, "", ""},
		{"identity", []Tool{shared}, Config{}, identity, "//tool:inject"},
		{"shared field", []Tool{shared, sharing}, Config{}, identity, "//tool:nolint"},
		{"injected elsewhere", []Tool{with(Param{Name: "Shop"}), injects}, Config{}, identity, `"audit"`},
		{"id injected elsewhere", []Tool{with(Param{Name: "id"}), injectsID}, Config{}, "", ""},
		{"secret password", []Tool{password}, Config{}, "", ""},
		{"typed user", []Tool{user("*auth.User")}, Config{}, identity, "//tool:inject"},
		{"plain user", []Tool{user("string")}, Config{}, "", ""},
		{"user as the subject", []Tool{billUser}, Config{}, "", ""},
		{"nolint on package", []Tool{shared}, Config{Disable: off}, "", ""},
		{"nolint on tool", []Tool{{Name: "a", Nolint: []string{"missing-description"}}}, Config{}, "", ""},
		{"nolint on outer value", []Tool{filter}, Config{}, "", ""},
		{"constants", []Tool{state}, Config{}, "missing-enum", "//tool:enum"},
		{"at the budget", []Tool{plain, injects}, Config{MaxTokens: 100, MaxTools: 2}, "", ""},
		{"output over the budget", []Tool{plain, large}, Config{MaxTokens: 100}, "token-budget", "50 in output"},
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
			entries[i] = fmt.Sprintf(`{"name":"%s_depot%d_orders",
				"description":"Works on the open orders of depot %[2]d, newest first.",
				"inputSchema":{"type":"object","properties":{
					"state":{"type":"string","description":"One of open, held or sent."}}}}`,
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

// FuzzCheck holds the rules to any name and description, as a third party's list may have them.
func FuzzCheck(f *testing.F) {
	f.Add("math.get_all_by_id", "Use this tool to get 1-5 `x_y` things.\n\nArgs: a", "Max 5, default: 'a'. (asc, desc)")
	f.Add(".", "[x] \u0301", "-0 to 1e9")
	f.Add("", "获取 el la", "between 5 and")
	f.Fuzz(func(t *testing.T, name, description, aboutValue string) {
		var params []Param
		for _, kind := range []string{"string", "integer", "number", "boolean"} {
			params = append(params, Param{Name: name, Keywords: Keywords{Type: kind, Description: aboutValue}})
		}
		tools := []Tool{
			{Name: name, Description: description, Effect: "read", Params: params, Results: params},
			{Name: aboutValue, Description: name, Effect: "read", Params: params},
		}
		for _, finding := range Check(tools, Config{Enable: []string{"missing-usage"}}) {
			if strings.ContainsFunc(finding.Message, unicode.IsControl) {
				t.Errorf("the message has a control character: %q", finding.Message)
			}
		}
	})
}
