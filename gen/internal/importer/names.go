package importer

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

const (
	argsSuffix   = "Args"
	resultSuffix = "Result"
)

// A use is one place where a declared type stands.
type use struct {
	hint
	method *method // the first that leads there
	owner  *decl   // nil in a method's signature
}

// ownerName returns what may stand before a type's name to tell it from others.
func (u use) ownerName() string {
	if u.owner == nil || u.owner.name == "" {
		return u.method.name
	}
	return cmp.Or(strings.TrimSuffix(u.owner.name, argsSuffix), u.method.name)
}

// declarations returns the types that methods need, each before its parts, and notes where they are used.
func declarations(methods []*method) (decls []*decl) {
	seen := map[*decl]bool{}
	var visit func(types []*goType, m *method, owner *decl)
	visit = func(types []*goType, m *method, owner *decl) {
		for _, t := range types {
			t.eachUse(func(t *goType) {
				d, u := t.decl, use{t.hint, m, owner}
				if seen[d] {
					d.uses = append(d.uses, u)
					return
				}
				seen[d], d.uses = true, []use{u}
				decls = append(decls, d)
				visit(d.types(), m, d)
			})
		}
	}
	for _, m := range methods {
		visit(m.types(), m, nil)
	}
	return decls
}

// vague names say too little to stand alone in a package.
var vague = words.NewSet(`Action Args Content Data Detail Event Field Filter Format Item Key Kind Level Method Mode
	Name Operation Option Options Params Result State Status Type Value`)

// assignNames names the types that methods need, and their constants. It returns
// the types in the order of the source.
//
// A type is called after the key that holds it, as in Side. Where several want
// one name, the most used has it. The others, and those with a vague name, have
// their owners' name before it, as in ListIssuesState.
func assignNames(methods []*method) []*decl {
	decls := declarations(methods)
	wanted := make([]hint, len(decls))
	rivals := map[string][]*decl{}
	for i, d := range decls {
		d.name, wanted[i] = "", d.wantedName()
		rivals[wanted[i].name] = append(rivals[wanted[i].name], d)
	}
	favourite := map[string]*decl{}
	for name, list := range rivals {
		slices.SortStableFunc(list, func(a, b *decl) int { return len(b.uses) - len(a.uses) })
		if len(list) == 1 || len(list[0].uses) > len(list[1].uses) {
			favourite[name] = list[0]
		}
	}

	taken := model.Names{"Service": true, "Tools": true}
	for i, d := range decls {
		candidates := d.candidates(wanted[i], favourite[wanted[i].name] == d)
		free := slices.IndexFunc(candidates, func(name string) bool { return !taken[name] })
		d.name = taken.Claim(candidates[max(free, 0)])
	}
	for _, d := range decls { // after every type, which has the better claim
		d.constants = nil
		for _, value := range d.values {
			d.constants = append(d.constants, taken.Claim(d.name+camelCase(value)))
		}
	}
	return decls
}

// wantedName returns the name that suits every use of d.
func (d *decl) wantedName() hint {
	var names []string
	for _, u := range d.uses {
		if u.published {
			return u.hint
		}
		names = append(names, u.name)
	}
	want := d.uses[0].hint
	// All that AddNoteResult has in common with another tool's result says nothing.
	if common := commonWords(names); !d.isArgs && common != "" && common != resultSuffix {
		want.name = common
	}
	return want
}

// candidates returns names for d, the best first. Only the favourite among the types
// that want a name may have it with no owner's name before it.
func (d *decl) candidates(want hint, favourite bool) (names []string) {
	var owners []string
	for _, u := range d.uses {
		isOwnPart := u.owner != nil && (u.owner == d || u.owner.union == d)
		if !isOwnPart {
			owners = append(owners, u.ownerName())
		}
	}
	owners = slices.Compact(owners)
	common, listed := commonWords(owners), listedNames(owners)
	if d.isArgs {
		if verbs.Has(common) {
			common = ""
		}
		return qualified(argsSuffix, common, d.fieldNames(), listed, owners[0])
	}
	isVague := vague.Has(want.name) || len(want.name) <= len("ID")
	needsOwner := isVague && !want.published && common != ""
	if favourite && !want.qualified && !needsOwner {
		names = []string{want.name}
	}
	if !favourite && verbs.Has(common) && listed != "" {
		common = ""
	}
	names = append(names, qualified(want.name, common, listed, owners[0])...)
	return append(names, names[len(names)-1]+"Value")
}

// verbs are common to many tools that have little to do with one another.
var verbs = words.NewSet("Add Create Delete Get List Read Remove Search Set Update Write")

// fieldNames returns a name such as OwnerRepo for a struct of few fields, or "".
func (d *decl) fieldNames() (name string) {
	const few = 3
	if len(d.fields) > few {
		return ""
	}
	for _, f := range d.fields {
		name += f.name
	}
	return name
}

// qualified returns name after each owner that is not "", with no word twice in a row.
func qualified(name string, owners ...string) (names []string) {
	for _, owner := range owners {
		switch last := camelCase(lastWord(owner)); {
		case owner == "":
		case name == last:
			names = append(names, owner+"Value")
		case startsWithWord(name, owner):
			names = append(names, name)
		case startsWithWord(name, last):
			names = append(names, owner+strings.TrimPrefix(name, last))
		default:
			names = append(names, owner+name)
		}
	}
	return names
}

func startsWithWord(name, word string) bool {
	rest, ok := strings.CutPrefix(name, word)
	return ok && token.IsExported(rest)
}

// commonWords returns an exported name of the words that all the names have, or "".
func commonWords(names []string) string {
	if !slices.ContainsFunc(names, func(name string) bool { return name != names[0] }) {
		return names[0]
	}
	var common []string
	for _, word := range words.Split(names[0]) {
		if !slices.Contains(common, word) {
			common = append(common, word)
		}
	}
	for _, name := range names[1:] {
		own := words.Split(name)
		common = slices.DeleteFunc(common, func(word string) bool { return !slices.Contains(own, word) })
	}
	if name := camelCase(strings.Join(common, "_")); len(common) > 0 && token.IsExported(name) {
		return name
	}
	return ""
}

// listedNames returns a name such as ListBranchesOrTags for two short names, or "".
func listedNames(names []string) string {
	const longest = 32
	if len(names) != 2 {
		return ""
	}
	first, second := words.Split(names[0]), words.Split(names[1])
	for len(first) > 1 && len(second) > 1 && first[0] == second[0] {
		first, second = first[1:], second[1:]
	}
	if name := names[0] + "Or" + camelCase(strings.Join(second, "_")); len(name) <= longest {
		return name
	}
	return ""
}

func lastWord(name string) string {
	all := words.Split(name)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1]
}
