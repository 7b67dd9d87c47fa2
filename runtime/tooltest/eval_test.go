package tooltest_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

const (
	moneyBack = "Can I have my money back?"
	valid     = `{"cents":5}`
)

// desk returns tools that fail the test if they run. Only refund has a request.
func desk(t *testing.T, others ...string) *runtime.Registry {
	t.Helper()
	var tools []runtime.Tool
	for _, name := range append(others, "refund", "remind") {
		tool := runtime.Tool{
			Name: name, Description: "Serves a customer.", Effect: runtime.Read,
			Input: `{"type":"object","properties":{"cents":{"type":"integer","maximum":100}}}`,
			Func: func(context.Context, []byte) (any, error) {
				t.Errorf("%s ran", name)
				return nil, nil
			},
		}
		if name == "refund" {
			tool.Effect, tool.Requests = runtime.Destructive, []string{moneyBack}
		}
		tools = append(tools, tool)
	}
	registry, err := runtime.New(tools...)
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

func TestEval(t *testing.T) {
	onDemand, err := desk(t).OnDemand()
	if err != nil {
		t.Fatal(err)
	}
	denying := desk(t).With(runtime.Options{
		Authorize: func(context.Context, runtime.Invocation) error { return errors.New("nobody is signed in") },
	})
	search := tooltest.Call(runtime.FindTools, `{"query":"refund"}`)
	through := func(name, args string) tooltest.Step {
		return tooltest.Call(runtime.CallTool, fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, args))
	}
	both := tooltest.Calls(runtime.Call{Name: "remind"}, runtime.Call{Name: "refund", Args: []byte(valid)})
	type steps = []tooltest.Step
	const met = "-"

	for _, c := range []struct {
		name  string
		tools *runtime.Registry
		steps steps
		got   string
	}{
		{"right tool", desk(t), steps{tooltest.Call("refund", valid)}, met},
		{"among others", desk(t), steps{both}, met},
		{"not authorized", denying, steps{tooltest.Call("refund", valid)}, met},
		{"wrong tool", desk(t), steps{tooltest.Call("remind", valid)}, "remind"},
		{"invented tool", desk(t), steps{tooltest.Call("repay", valid)}, "repay"},
		{"no tool", desk(t), steps{tooltest.Say("No.")}, ""},
		{"empty turn", desk(t), steps{tooltest.Say("")}, ""},
		{"invalid arguments", desk(t), steps{tooltest.Call("refund", `{"cents":500}`)}, "refund"},
		{"own find_tools", desk(t, runtime.FindTools, runtime.CallTool), steps{search}, runtime.FindTools},
		{"found on demand", onDemand, steps{search, through("refund", valid)}, met},
		{"wrong on demand", onDemand, steps{through("remind", valid)}, "remind"},
		{"invalid on demand", onDemand, steps{search, through("refund", `{"cents":500}`)}, "refund"},
		{"endless search", onDemand, steps{search, search, search, search}, runtime.FindTools},
	} {
		t.Run(c.name, func(t *testing.T) {
			model := tooltest.Script(c.steps...)
			misses, err := tooltest.Eval(t.Context(), model, c.tools)
			var want []tooltest.Miss
			if c.got != met {
				want = []tooltest.Miss{{Request: moneyBack, Want: "refund", Got: c.got}}
			}
			if err != nil || !slices.Equal(misses, want) {
				t.Errorf("got %v, %v; want %v", misses, err, want)
			}
			requests := model.Requests()
			if len(requests) != len(c.steps) || requests[0].Messages[0].Text != moneyBack {
				t.Errorf("the model was asked %+v", requests)
			}
		})
	}
}

func TestEvalFails(t *testing.T) {
	down := errors.New("the provider is down")
	_, err := tooltest.Eval(t.Context(), tooltest.Script(tooltest.Fail(down)), desk(t))
	if !errors.Is(err, down) || !strings.Contains(err.Error(), moneyBack) {
		t.Errorf("with a failing model, got %v", err)
	}
	without := desk(t).Filter(func(tool runtime.Tool) bool { return tool.Name != "refund" })
	if _, err := tooltest.Eval(t.Context(), tooltest.Script(), without); err == nil {
		t.Error("with no requests, got no error")
	}
}

func ExampleMiss() {
	fmt.Println(tooltest.Miss{Request: "Where is my parcel?", Want: "order_status", Got: "list_orders"})
	// Output: "Where is my parcel?": want order_status, but the model called list_orders
}
