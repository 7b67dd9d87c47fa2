package main

import (
	"strings"
	"testing"
)

// session runs the program on the given input, and checks what it prints.
func session(t *testing.T, cfg config, input string, want ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), cfg, strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	for _, w := range want {
		if !strings.Contains(out.String(), w) {
			t.Errorf("the output lacks %q:\n%s", w, &out)
		}
	}
	return out.String()
}

func TestPauseSurvivesARestart(t *testing.T) {
	ada := config{provider: "scripted", dir: t.TempDir(), customer: "ada"}
	grace := config{provider: "scripted", dir: ada.dir, customer: "grace"}
	const question = `Approve cancel_order {"order_id":"A-1043"}`

	session(t, ada, "cancel A-1043\n", "I am a script", question)
	if out := session(t, grace, "y\n"); strings.Contains(out, question) {
		t.Errorf("Grace was asked Ada's question:\n%s", out)
	}
	session(t, ada, "n\nwhere is A-1043\ncancel A-1043\n", question, "declined", `"state":"placed"`)
	session(t, ada, "y\n", question, `"state":"cancelled"`)
}

func TestAReviewMakesTheAgentAsk(t *testing.T) {
	cfg := config{provider: "scripted", dir: t.TempDir(), customer: "ada"}
	const input = "reviews of kettle\nrefund $20 of A-1041\n"
	session(t, cfg, input, "A review may have prompted this. Approve refund_order")
}

func TestEscapeSequencesAreNotPrinted(t *testing.T) {
	var out strings.Builder
	terminal{out: &out}.printf("%s\n", "a\x1b[2J\rb")
	if got, want := out.String(), "a[2Jb\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
