package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/toollist"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/loosen"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// A builder turns tools into methods, and holds the types that they share.
type builder struct {
	shapes      map[string]*decl // see [decl.shape]
	lastID      int
	methodNames model.Names
	reserved    words.Set // names that no method may have
}

// vetMethods have a signature that go vet insists on.
const vetMethods = `GobDecode GobEncode MarshalJSON MarshalXML UnmarshalJSON UnmarshalXML
	ReadByte ReadRune UnreadByte UnreadRune WriteByte`

// bracketed matches what the generator would take for a doc link, if a method had that name.
var bracketed = regexp.MustCompile(`\[\*?(?:Service\.)?([\pL\pN_]+)\]`)

func newBuilder(tools []toollist.Tool) *builder {
	b := &builder{shapes: map[string]*decl{}, methodNames: model.Names{}, reserved: words.NewSet(vetMethods)}
	var reserve func(*jsondoc.Value)
	reserve = func(v *jsondoc.Value) {
		if strings.Contains(v.Text, "[") {
			for _, link := range bracketed.FindAllStringSubmatch(v.Text, -1) {
				b.reserved[link[1]] = true
			}
		}
		for _, item := range v.Items {
			reserve(item)
		}
	}
	for _, tool := range tools {
		reserve(tool.Entry)
	}
	return b
}

// methods returns a method for each tool. An entry that only repeats another gets none.
func (b *builder) methods(tools []toollist.Tool) (methods []*method) {
	first := map[string]*toollist.Tool{}
	toolNames := model.Names{}
	for _, tool := range tools {
		toolNames[tool.Name] = true // so that a renamed tool takes no other's name
	}
	for i := range tools {
		m := &method{tool: &tools[i], toolName: tools[i].Name}
		earlier := first[m.tool.Name]
		switch {
		case earlier == nil:
			first[m.tool.Name] = m.tool
		case bytes.Equal(earlier.Entry.JSON(), m.tool.Entry.JSON()):
			continue
		case earlier.Namespace == m.tool.Namespace:
			m.leftOut = fmt.Sprintf("the tool on line %d has the same name", earlier.Pos.Line)
		default:
			m.toolName = freeName(m.tool.Namespace+"_"+m.tool.Name, toolNames)
			m.todo("renamed from %q to %s, as another group has a tool of that name", m.tool.Name, m.toolName)
		}
		if tree.CheckName(m.toolName) != nil {
			m.toolName = freeName(m.toolName, toolNames)
			m.todo("renamed from %q to %s, which every provider accepts", m.tool.Name, m.toolName)
		}
		if m.leftOut == "" {
			if err := b.fill(m); err != nil {
				m.leftOut = jsondoc.Escape(err.Error())
			}
		}
		methods = append(methods, m)
	}
	return methods
}

// freeName takes and returns a portable tool name that is close to name.
func freeName(name string, taken model.Names) string {
	free := loosen.Name(name)
	for i := 2; taken[free]; i++ {
		free = loosen.Name(fmt.Sprintf("%s_%d", name, i))
	}
	taken[free] = true
	return free
}

// fill gives m its name, its comment and its signature.
func (b *builder) fill(m *method) error {
	if unread, ok := errors.AsType[*jsondoc.Error](m.tool.Err); ok {
		return errors.New(unread.Message)
	}
	input, err := loosen.Input(m.tool.Input)
	if err != nil {
		return err
	}
	name := exported(m.toolName, "Tool")
	if b.reserved.Has(name) {
		name += "Tool"
	}
	m.name = b.methodNames.Claim(name)
	m.describe(cmp.Or(m.tool.Description, input.Schema.Description))
	m.addDirectives()
	b.newTyper(input, false).arguments(m, input.Schema)

	m.result = basicType("string") // a tool with no output schema answers with text
	if m.tool.Output == nil {
		return nil
	}
	output, err := loosen.Output(m.tool.Output)
	if err != nil {
		m.untypeResult(err.Error())
		return nil
	}
	m.result = b.newTyper(output, true).result(m, output.Schema)
	return nil
}

func (m *method) untypeResult(reason string) {
	m.result = basicType("any")
	m.todo("the output schema is left out: %s", reason)
}

// addDirectives states what the list says of the tool as a whole.
func (m *method) addDirectives() {
	tool, entry := m.tool, m.tool.Entry
	effect := "write"
	if tool.Effect == "read" || tool.Effect == "destructive" {
		effect = tool.Effect
	}
	m.add(effect, "")
	if words.SnakeCase(m.name) != m.toolName {
		m.add("name", m.toolName)
	}
	if title := oneLine(tool.Title); title != "" {
		m.add("title", title)
	}
	if tool.Idempotent && effect != "read" {
		m.add("idempotent", "")
	}
	if tool.Approval && effect != "destructive" {
		m.add("approve", "")
	}
	examples := entry.Get("input_examples")
	if tool.Generated() {
		m.addGuards(entry)
		examples = entry.Get("examples")
	}
	for _, example := range examples.Children() {
		m.add("example", jsondoc.Escape(string(example.JSON())))
	}
}

// addGuards states what only an entry of tools.gen.json says.
func (m *method) addGuards(entry *jsondoc.Value) {
	for _, flag := range []string{"untrusted", "poll"} {
		if entry.Get(flag).Is('t') {
			m.add(flag, "")
		}
	}
	if timeout := oneLine(entry.Get("timeout").Str()); timeout != "" {
		m.add("timeout", timeout)
	}
	for _, tag := range entry.Get("tags").Children() {
		m.add("tag", quoteUnlessPlain(tag.Text))
	}
	for _, request := range entry.Get("requests").Children() {
		m.add("request", oneLine(request.Text))
	}
	if entry.Get("approval").Str() == "conditional" {
		m.todo("every call needs approval, as the list does not hold the condition")
	}
	if injected := entry.Get("injected"); injected != nil {
		m.todo("the host injected %s; add each with //tool:inject", injected.JSON())
	}
}

// arguments gives m a struct for the properties of root.
func (t *typer) arguments(m *method, root *tree.Schema) {
	m.addLosses(t.losses[root])
	if root.Values != nil || root.Keys != nil {
		m.todo(`"additionalProperties" is left out: a key that is not listed is now refused`)
	}
	args := t.newDecl(structDecl)
	args.isArgs = true
	for _, f := range t.fields(root.Properties) {
		if fitsTag(f.key) {
			args.fields = append(args.fields, f)
			continue
		}
		f.name = fmt.Sprintf("arg%d", len(m.params)+1)
		f.directives = slices.Insert(f.directives, 0, line{"name", quoteUnlessPlain(f.key)})
		if f.optional && !f.has("default") {
			f.add("optional", "")
		}
		m.params = append(m.params, f)
	}
	if args.fields != nil {
		m.args = &goType{form: declared, decl: t.intern(args, ""), hint: hint{name: m.name + argsSuffix}}
	}
}

// result returns the type of m's result.
func (t *typer) result(m *method, root *tree.Schema) *goType {
	h := hint{name: m.name + resultSuffix}
	v := t.value(root, h, true)
	m.todos = append(m.todos, v.todos...)
	v.todos, v.directives = nil, slices.Concat(v.directives, v.ofElements)
	return t.withComment(v, h)
}
