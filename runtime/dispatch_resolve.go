package runtime

import (
	"cmp"
	"strings"
	"time"
)

// A target is a call whose tool has been looked up.
type target struct {
	Call                 // of the tool itself, however the model reached it
	tool     *definition // nil if there is none of that name
	registry *Registry
	*policy

	calledAs     string    // the name that the model used, if that is not the tool's
	repairs      []Problem // made on the way to the tool
	schemaUnseen bool      // the model may not have seen the tool's schema
}

// Resolve returns the call that c stands for, without checking its arguments.
// That is c itself, unless c goes through call_tool (see [Registry.OnDemand]) or
// its name has a prefix such as "functions.". Every other method resolves a call
// first, so only code that must know a call's tool beforehand needs this one.
func (r *Registry) Resolve(c Call) Call { return r.resolve(c).Call }

func (r *Registry) resolve(c Call) target {
	t := target{Call: c, registry: r, policy: &r.policy}
	e := r.find(c.Name)
	if e == nil {
		e = t.findWithoutPrefix()
	}
	if e != nil && e.definition == callToolDefinition && t.unwrapCallTool() {
		e = r.find(t.Name)
		if e == nil {
			e = t.findWithoutPrefix()
		}
	}
	if t.Name != c.Name {
		t.calledAs = c.Name
	}
	if e != nil {
		t.tool, t.policy = e.definition, e.policy
		t.schemaUnseen = t.schemaUnseen || e.onDemand
	}
	return t
}

// findWithoutPrefix repairs a name such as "functions.get_order", if it can.
func (t *target) findWithoutPrefix() *entry {
	e := t.registry.find(withoutNamespace(t.Name))
	if e != nil {
		t.Name = e.Name
		t.repairs = append(t.repairs, Problem{Message: "read the tool's name without its prefix"})
	}
	return e
}

// withoutNamespace drops the prefix under which a model's own prompt template lists
// tools. Any other prefix may name another server's tool, and stays.
func withoutNamespace(name string) string {
	i := strings.IndexAny(name, ".:/")
	if i < 0 {
		return name
	}
	switch name[:i] {
	case "functions", "function", "tools", "tool", "default_api":
		return name[i+1:]
	}
	return name
}

// readable reports whether there is a schema to read the arguments by, and whether
// they are small enough to be read.
func (t *target) readable() bool {
	return t.tool != nil && len(t.Args) <= t.maxArgBytes() && t.tool.parse() == nil
}

// identity returns a hash that calls share if their values are equal, however those are spelled.
func (t *target) identity() string {
	if t.readable() {
		if values := t.tool.input.Identity(t.Args); values != nil {
			return hash(t.Name, string(values))
		}
	}
	return hash(t.Name, string(t.Args))
}

func (t *target) isWrite() bool { return t.tool != nil && t.tool.Effect != Read }

// timeout returns how long the tool may take. It is negative if there is no limit.
func (t *target) timeout() time.Duration {
	return cmp.Or(t.tool.Timeout, t.options.Timeout, defaultTimeout)
}
