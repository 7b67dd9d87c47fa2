package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/nearest"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
)

// A Registry is a set of tools, each with its [Options]. It is immutable, and
// safe for concurrent use. The zero value has no tools.
type Registry struct {
	entries []entry  // sorted by name
	policy  policy   // for a call that names no tool
	catalog *catalog // nil unless it comes from OnDemand

	fingerprint struct {
		sync.Once
		value string
	}
	definitions sync.Map // from schema.Format to schema.Definitions
}

// An entry is a tool of a registry.
type entry struct {
	*definition
	*policy
	onDemand bool // it is not advertised, and find_tools finds it
}

// Generated returns a registry of tools that the generator has checked and
// sorted by name, and keeps the slice. It is for generated code; other programs call [New].
func Generated(tools ...Tool) *Registry {
	r := &Registry{entries: make([]entry, len(tools))}
	definitions := make([]definition, len(tools))
	for i := range tools {
		definitions[i].Tool = &tools[i]
		r.entries[i] = entry{definition: &definitions[i], policy: &r.policy}
	}
	return r
}

// New returns a registry of hand-made tools, whose schemas are known only at run
// time. It fails if a schema has a keyword that would not be enforced.
func New(tools ...Tool) (*Registry, error) {
	r := Generated(slices.Clone(tools)...)
	for _, e := range r.entries {
		if err := e.check(); err != nil {
			return nil, err
		}
	}
	return Merge(r)
}

// Merge returns a registry with the tools of all the given ones. Each tool keeps
// its options, and calls of unknown tools get those of the first registry. It
// fails if two tools have one name.
func Merge(registries ...*Registry) (*Registry, error) {
	if len(registries) == 0 {
		return new(Registry), nil
	}
	var entries []entry
	onDemand := false
	for _, r := range registries {
		entries = append(entries, r.ownEntries()...)
		onDemand = onDemand || r.catalog != nil
	}
	var searched *catalog
	if onDemand {
		searched = newCatalog(entries)
	}
	return assemble(entries, registries[0].policy, searched)
}

// assemble returns a registry of the entries, with find_tools and call_tool if
// there is a catalog. It keeps the slice.
func assemble(entries []entry, fallback policy, searched *catalog) (*Registry, error) {
	r := &Registry{entries: entries, policy: fallback, catalog: searched}
	if searched != nil {
		r.addBuiltIns()
	}
	slices.SortFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	for i := 1; i < len(r.entries); i++ {
		if name := r.entries[i].Name; name == r.entries[i-1].Name {
			return nil, fmt.Errorf("two tools are named %s; give one another name, as with //tool:name", name)
		}
	}
	return r, nil
}

// ownEntries returns a copy of r's entries, without those that [assemble] adds.
func (r *Registry) ownEntries() []entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(e entry) bool { return e.builtIn })
}

// With returns a copy of r in which o applies to every tool. A zero field of o
// keeps the value that it had; Authorize and Middleware are added to those before.
func (r *Registry) With(o Options) *Registry {
	copied := &Registry{entries: slices.Clone(r.entries), policy: r.policy.with(o), catalog: r.catalog}
	updated := map[*policy]*policy{}
	for i, e := range r.entries {
		if updated[e.policy] == nil {
			updated[e.policy] = new(e.policy.with(o))
		}
		copied.entries[i].policy = updated[e.policy]
	}
	return copied
}

// Only returns the subset of r with the given names. It fails if r lacks one.
func (r *Registry) Only(names ...string) (*Registry, error) {
	if err := r.checkNames(names); err != nil {
		return nil, err
	}
	return r.Filter(func(t Tool) bool { return slices.Contains(names, t.Name) }), nil
}

// Tagged returns the subset of r that has any of the tags.
func (r *Registry) Tagged(tags ...string) *Registry {
	return r.Filter(func(t Tool) bool {
		return slices.ContainsFunc(t.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
	})
}

// Filter returns the subset of r for which keep returns true.
func (r *Registry) Filter(keep func(Tool) bool) *Registry {
	entries := slices.DeleteFunc(r.ownEntries(), func(e entry) bool { return !keep(*e.Tool) })
	subset, _ := assemble(entries, r.policy, r.catalog) // the names were distinct in r
	return subset
}

// Override returns a copy of r in which fn runs in place of the named tool. All
// that comes before still happens: validation, injection and approval.
func (r *Registry) Override(name string, fn Func) (*Registry, error) {
	copied := r.With(Options{})
	e := copied.find(name)
	if e == nil || e.builtIn {
		return nil, r.errUnknown(name)
	}
	e.definition = &definition{Tool: new(*e.Tool)}
	e.Func = fn
	return copied, nil
}

// Tools lists the tools that r advertises, sorted by name. The caller must not
// modify their slices.
func (r *Registry) Tools() []Tool {
	tools := make([]Tool, 0, len(r.entries))
	for _, e := range r.entries {
		if !e.onDemand {
			tools = append(tools, *e.Tool)
		}
	}
	return tools
}

// AllTools is like [Registry.Tools], but also lists those that [Registry.OnDemand]
// leaves to be found.
func (r *Registry) AllTools() []Tool {
	tools := make([]Tool, len(r.entries))
	for i, e := range r.entries {
		tools[i] = *e.Tool
	}
	return tools
}

// described lists the advertised tools as providers are told of them.
func (r *Registry) described() []tree.Tool {
	var tools []tree.Tool
	for _, e := range r.entries {
		if !e.onDemand {
			tools = append(tools, e.described())
		}
	}
	return tools
}

// Definitions returns the tool array that a provider takes: the bytes that
// "toolgen schema" prints. The caller must not modify them.
func (r *Registry) Definitions(f schema.Format) (schema.Definitions, error) {
	if known, ok := r.definitions.Load(f); ok {
		return known.(schema.Definitions), nil
	}
	definitions, err := tree.Render(r.described(), f)
	if err == nil {
		r.definitions.Store(f, definitions)
	}
	return definitions, err
}

// Fingerprint returns a short hash of all that a model reads of the tools. While
// it stays the same, so does their part of the prefix that providers cache.
func (r *Registry) Fingerprint() string {
	r.fingerprint.Do(func() { r.fingerprint.value = tree.Fingerprint(r.described()) })
	return r.fingerprint.value
}

func (r *Registry) find(name string) *entry {
	byName := func(e entry, name string) int { return strings.Compare(e.Name, name) }
	i, found := slices.BinarySearchFunc(r.entries, name, byName)
	if !found {
		return nil
	}
	return &r.entries[i]
}

// checkNames returns an error if r lacks a tool with one of the names.
func (r *Registry) checkNames(names []string) error {
	for _, name := range names {
		if r.find(name) == nil {
			return r.errUnknown(name)
		}
	}
	return nil
}

func (r *Registry) errUnknown(name string) error {
	names := make([]string, len(r.entries))
	for i, e := range r.entries {
		names[i] = e.Name
	}
	if meant := nearest.Name(name, names); meant != "" {
		return fmt.Errorf("there is no tool named %.70q; the nearest is %q", name, meant)
	}
	return fmt.Errorf("there is no tool named %.70q", name)
}
