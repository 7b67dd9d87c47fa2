package load

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A builder makes the model of one package.
type builder struct {
	*program
	root  *unit
	deps  []*unit // the root, and those of its dependencies that are read from source
	diags diag.List

	used       map[*unit]bool             // the editable packages whose mistakes count
	blankUnits []*unit                    // see blankSources
	blanks     map[string]note            // blank declarations, by the type that they annotate
	toolNames  map[string]string          // by Go name, for doc links
	receivers  map[string]*model.Receiver // by their type
	constants  map[*types.Package]map[*types.TypeName][]*types.Const

	arguments, results converter
}

// build makes the model of root. Of the packages that it depends on, deps are those
// that are read from source.
func (p *program) build(root *unit, deps []*unit) Result {
	b := &builder{
		program:   p,
		root:      root,
		deps:      deps,
		used:      map[*unit]bool{root: true},
		blanks:    map[string]note{},
		toolNames: map[string]string{},
		receivers: map[string]*model.Receiver{},
		constants: map[*types.Package]map[*types.TypeName][]*types.Const{},
	}
	b.arguments, b.results = newConverter(b, reading), newConverter(b, writing)
	pkg := &model.Package{Path: root.ID, Dir: root.Dir, Registry: root.registryName(), Nolint: root.clause.Nolint()}

	leftOut := slices.Concat(p.testFiles(root), p.otherBuilds(root).files)
	b.checkNoTools(leftOut)
	if root.generates() {
		b.fill(pkg, slices.Concat(root.files, leftOut))
	}

	var nolints directive.Set
	for u := range b.used {
		b.diags = append(b.diags, u.diags...)
		nolints = append(nolints, u.nolints...)
	}
	return Result{pkg, b.diags, nolints}
}

// fill adds to pkg all that is generated for it. The files are the root's, of any build.
func (b *builder) fill(pkg *model.Package, files []*file) {
	annotated := slices.DeleteFunc(slices.Clone(b.deps), func(u *unit) bool { return !u.annotated() })
	for _, u := range annotated {
		b.check(u)
		// Any of its types may turn up inside an any, so a mistyped guard always counts.
		if u.editable() {
			b.used[u] = true
			b.checkPackageWide(u)
		}
	}
	pkg.Name = b.root.types.Name()
	b.readBlanks()
	b.declareNames(pkg, files)
	b.addTools(pkg)
	b.addOutputs(pkg)
	for _, u := range annotated {
		b.addErrors(pkg, u)
	}
	b.addGuards(pkg, annotated)
	b.addWriters(pkg, annotated)
}
