package tooltest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// A Miss is a request for which a model did not call the right tool properly.
type Miss struct {
	Request string // the text of a //tool:request
	Want    string // the tool that it stands on
	Got     string // the tool that was called: "" for none, and Want if its arguments were invalid
}

// String says what went wrong, in one line.
func (m Miss) String() string {
	switch m.Got {
	case "":
		return fmt.Sprintf("%q: want %s, but the model called no tool", m.Request, m.Want)
	case m.Want:
		return fmt.Sprintf("%q: the model called %s with invalid arguments", m.Request, m.Want)
	}
	return fmt.Sprintf("%q: want %s, but the model called %s", m.Request, m.Want, m.Got)
}

// maxSearches is how many turns a model may spend on find_tools for one request.
const maxSearches = 3

// Eval finds out whether a model can tell the tools apart. It puts each
// //tool:request to the model for one turn, in a conversation of its own with all
// of the tools on offer, and returns those that missed, in the order of the tools.
//
// A request is met if the turn has a valid call of its tool. No tool runs, so it does
// not matter whether the call would be authorized or approved. If the tools are
// on demand (see [runtime.Registry.OnDemand]), the model may search for them first.
//
// Eval fails if no tool has a request. If the model fails, it returns the misses
// so far with the error.
func Eval(ctx context.Context, model runtime.Model, tools *runtime.Registry) ([]Miss, error) {
	all := tools.AllTools()
	if !slices.ContainsFunc(all, func(t runtime.Tool) bool { return len(t.Requests) > 0 }) {
		return nil, errors.New("no tool has a //tool:request to put to the model")
	}
	var misses []Miss
	for _, tool := range all {
		for _, request := range tool.Requests {
			calls, err := choose(ctx, model, tools, request)
			if err != nil {
				return misses, fmt.Errorf("request %q: %w", request, err)
			}
			if got, met := judge(ctx, tools, tool.Name, calls); !met {
				misses = append(misses, Miss{Request: request, Want: tool.Name, Got: got})
			}
		}
	}
	return misses, nil
}

// choose returns the calls that the model makes for a request.
func choose(ctx context.Context, model runtime.Model, tools *runtime.Registry, request string) ([]runtime.Call, error) {
	c := &chooser{model: model, tools: tools}
	loop := runtime.Loop{Model: c, Tools: tools}
	if _, err := loop.Run(ctx, new(runtime.Conversation), request); !errors.Is(err, errChosen) {
		return nil, err
	}
	return c.calls, nil
}

var errChosen = errors.New("the model has chosen")

// A chooser is a model that ends the run at the first turn that does anything but
// search. The loop never sees that turn's calls, and so cannot run them.
type chooser struct {
	model runtime.Model
	tools *runtime.Registry
	calls []runtime.Call // of that turn, resolved
}

func (c *chooser) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	reply, err := c.model.Generate(ctx, req)
	if err != nil {
		return reply, err
	}
	c.calls = nil
	onlySearches := len(reply.Calls) > 0 && isOnDemand(c.tools)
	for _, call := range reply.Calls {
		call = c.tools.Resolve(call)
		c.calls = append(c.calls, call)
		onlySearches = onlySearches && call.Name == runtime.FindTools
	}
	if onlySearches && reply.Stop == runtime.StopDone && req.Turn < maxSearches {
		return reply, nil
	}
	return runtime.Reply{}, errChosen
}

// isOnDemand reports whether find_tools is the runtime's, and not a tool of that
// name which Eval must not run. Only then is call_tool resolved.
func isOnDemand(tools *runtime.Registry) bool {
	search := runtime.Call{Name: runtime.CallTool, Args: []byte(`{"name":"` + runtime.FindTools + `"}`)}
	return tools.Resolve(search).Name == runtime.FindTools
}

// judge reports whether calls has a valid call of the tool want. If not, it
// returns the tool that the model took for it.
func judge(ctx context.Context, tools *runtime.Registry, want string, calls []runtime.Call) (got string, met bool) {
	for _, call := range calls {
		if call.Name != want {
			continue
		}
		got = want
		if err := tools.Check(ctx, call).Err; err == nil || err.Code != runtime.CodeInvalidArguments {
			return want, true
		}
	}
	if got == "" && len(calls) > 0 {
		got = calls[0].Name
	}
	return got, false
}
