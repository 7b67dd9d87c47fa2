package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/runtime"
)

// A terminal is where the customer types and reads.
type terminal struct {
	in  *bufio.Scanner
	out io.Writer
}

// cautions are what to know before approving, beyond the call itself.
var cautions = map[runtime.Reason]string{
	runtime.ReasonRepeat:  "This may have been done already. ",
	runtime.ReasonTainted: "A review may have prompted this. ",
}

// chat carries a conversation on until the input ends. It may be left at any
// point, even at a question: the next chat goes on from what was saved.
func (t terminal) chat(ctx context.Context, loop *runtime.Loop, c *runtime.Conversation) error {
	loop.OnEvent = t.show
	var outcome runtime.Outcome
	var err error
	if len(c.Entries) > 0 {
		t.printf("  [going on with a saved conversation]\n")
		outcome, err = loop.Resume(ctx, c)
	}
	for {
		switch {
		case errors.Is(err, runtime.ErrNeedsApproval):
			call := outcome.Pending[0]
			for _, reason := range c.Reasons(call.ID) {
				t.printf("%s", cautions[reason])
			}
			answer, ok := t.ask(fmt.Sprintf("Approve %s %s? [y/N] ", call.Name, call.Args))
			if !ok {
				return t.in.Err()
			}
			decision := runtime.Decision{CallID: call.ID, Approve: strings.EqualFold(answer, "y"), By: subject(ctx)}
			outcome, err = loop.Resume(ctx, c, decision)
			continue
		case errors.Is(err, runtime.ErrBusy):
			return err
		case err != nil:
			t.printf("\n  [stopped: %v]\n", err)
		case outcome.Turns > 0:
			t.printf("\n  [%s]\n", tokens(outcome.Usage))
		}
		prompt, ok := t.ask("> ")
		for ok && prompt == "" {
			prompt, ok = t.ask("> ")
		}
		if !ok {
			return t.in.Err()
		}
		outcome, err = loop.Run(ctx, c, prompt, today())
	}
}

func tokens(u runtime.Usage) string {
	if u.CacheUnreported {
		return fmt.Sprintf("tokens: %d in, %d out", u.Input, u.Output)
	}
	return fmt.Sprintf("tokens: %d in, of which %d from the cache, %d out", u.Input, u.CacheRead, u.Output)
}

func (t terminal) ask(question string) (answer string, ok bool) {
	t.printf("%s", question)
	ok = t.in.Scan()
	return strings.TrimSpace(t.in.Text()), ok
}

func (t terminal) show(e runtime.Event) {
	switch e.Kind {
	case runtime.EventText:
		t.printf("%s", e.Text)
	case runtime.EventCallStart:
		t.printf("  [%s %s]\n", e.Tool, e.Text)
	case runtime.EventWarning:
		t.printf("  [%s]\n", e.Text)
	}
}

// printf drops control characters, since a model may repeat what a stranger wrote,
// and an escape sequence could redraw the question of an approval.
func (t terminal) printf(format string, args ...any) {
	fmt.Fprint(t.out, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, fmt.Sprintf(format, args...)))
}
