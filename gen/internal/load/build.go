package load

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A builder makes the model of one package.
type builder struct {
	*program
	root  *unit
	diags diag.List

	used      map[*unit]bool    // the editable packages whose declarations the tools depend on
	blanks    map[string]note   // blank declarations, by the type that they annotate
	toolNames map[string]string // by Go name, for doc links
	receivers map[*types.TypeName]*model.Receiver
	constants map[*types.Package]map[*types.TypeName][]*types.Const

	arguments, results converter
}

// build makes the model of root, which depends on the annotated packages.
func (p *program) build(root *unit, annotated []*unit) Result {
	b := &builder{
		program:   p,
		root:      root,
		used:      map[*unit]bool{root: true},
		blanks:    map[string]note{},
		toolNames: map[string]string{},
		receivers: map[*types.TypeName]*model.Receiver{},
		constants: map[*types.Package]map[*types.TypeName][]*types.Const{},
	}
	b.arguments, b.results = newConverter(b, reading), newConverter(b, writing)
	pkg := &model.Package{Path: root.ID, Dir: root.Dir, Registry: "Tools", Nolint: root.clause.Nolint()}
	others := p.otherFiles(root, &b.diags)

	if len(root.tools) > 0 {
		for _, u := range annotated {
			p.check(u)
		}
		pkg.Name = root.types.Name()
		b.readBlanks()
		b.declareNames(pkg, others)
		b.addTools(pkg)
		for _, u := range annotated {
			b.addErrors(pkg, u)
			addGuarded(pkg, u)
		}
		b.addBlankSecrets(pkg)
	}
	var nolints directive.Set
	for u := range b.used {
		b.diags = append(b.diags, u.diags...)
		nolints = append(nolints, u.nolints...)
	}
	return Result{pkg, b.diags, nolints}
}

func (b *builder) addTools(pkg *model.Package) {
	var funcs []*types.Func
	var decls []toolDecl
	methods := map[string][]string{}
	for _, decl := range b.root.tools {
		fn, ok := b.root.defs[decl.name].(*types.Func)
		if !ok || !b.callable(fn, decl) {
			continue
		}
		funcs, decls = append(funcs, fn), append(decls, decl)
		if receiver := receiverOf(fn); receiver != nil {
			b.toolNames[receiver.Obj().Name()+"."+fn.Name()] = decl.toolName()
			methods[fn.Name()] = append(methods[fn.Name()], decl.toolName())
		} else {
			b.toolNames[fn.Name()] = decl.toolName()
		}
	}
	// People write [CancelOrder] for a method too.
	for method, names := range methods {
		if len(names) == 1 && b.root.types.Scope().Lookup(method) == nil {
			b.toolNames[method] = names[0]
		}
	}

	first := map[string]*model.Tool{}
	for i, fn := range funcs {
		tool := b.tool(fn, decls[i])
		if other := first[tool.Name]; other != nil {
			b.diags.Conflict(tool.Pos, other.Pos, "%s and %s are both named %s; give one of them a //tool:name", other.Func.Name, fn.Name(), tool.Name)
		}
		first[tool.Name] = tool
		pkg.Tools = append(pkg.Tools, tool)
	}
	slices.SortStableFunc(pkg.Tools, func(a, b *model.Tool) int { return cmp.Compare(a.Name, b.Name) })
	pkg.Receivers = slices.SortedFunc(maps.Values(b.receivers), func(a, b *model.Receiver) int { return cmp.Compare(a.Name, b.Name) })
}

// predeclared are the names of the language that generated code relies on.
var predeclared = []string{"bool", "error", "false", "len", "nil", "string", "true"}

// declareNames records the names that generated code must avoid.
func (b *builder) declareNames(pkg *model.Package, others []*file) {
	if d := b.root.clause.Get(directive.Registry); d != nil {
		pkg.Registry = d.Text
	}
	pkg.Declared, pkg.Imported = model.Names{}, model.Names{}
	for _, f := range slices.Concat(b.root.files, others) {
		if f.Name.Name != pkg.Name {
			continue
		}
		for _, spec := range f.Imports {
			pkg.Imported[f.importName(spec)] = true
			if imported := f.unit.Imports[importPath(spec)]; imported != nil && f.importName(spec) == "." {
				if dotted := b.units[imported.ID].types; dotted != nil {
					for _, name := range dotted.Scope().Names() {
						pkg.Imported[name] = true
					}
				}
			}
		}
		for _, name := range f.topLevel() {
			pkg.Declared[name.Name] = true
			if name.Name == pkg.Registry {
				b.diags.Add(b.position(name.Pos()), "%s is also the name of the generated function; rename one, as with //tool:registry NewTools above the package clause", name.Name)
			} else if slices.Contains(predeclared, name.Name) {
				b.diags.Add(b.position(name.Pos()), "%s hides Go's own %[1]s, which generated code needs; rename it", name.Name)
			}
		}
	}
}
