package load

import (
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// An anypb.Any may hold any message that the program links. Only protojson can look
// inside one, and it knows nothing of directives. So an Any is refused if there is a
// message with a guard, and this file looks for one.
//
// It reads the syntax, because the packages that have types are those that some root
// of the run needs, and the answer must be the same whatever else is generated.

// protoimpl is imported by each file in which protoc-gen-go declares a message.
const protoimpl = "google.golang.org/protobuf/runtime/protoimpl"

// guardedMessage returns the name of a message that keeps some part of itself from the
// model or from logs, or "" if there is none.
func (c *converter) guardedMessage() string {
	for _, t := range c.blankTargets() {
		if isMessage(t) && c.isLostInAny(c.typeNotes(t).Set) {
			return display(t)
		}
	}
	for _, s := range c.linkedStructs() {
		if s.file.imports(protoimpl) && c.isLostInAny(s.allDirectives()) {
			return qualify(s.file.Name.Name, s.name)
		}
	}
	return ""
}

// isLostInAny reports whether protojson would bypass one of the directives.
func (c *converter) isLostInAny(directives directive.Set) bool {
	set := leaves(directives)
	return set.Has(c.guards()...) || set.Has(directive.Secret, directive.Convert)
}

// linkedStructs returns the structs of each dependency and companion of the root that
// may have a directive on a message.
func (b *builder) linkedStructs() (structs []structDecl) {
	for _, u := range b.deps {
		if u.annotated() {
			structs = append(structs, slices.Concat(u.structs, b.otherBuilds(u).structs)...)
		}
	}
	mayHoldDirective := func(file string) bool { return holds(file, directive.MayHold) }
	isOfInterest := func(dir *moduleDir) bool {
		return slices.Contains(dir.imports, protoimpl) && slices.ContainsFunc(dir.files, mayHoldDirective)
	}
	for _, c := range b.companions(isOfInterest) {
		structs = append(structs, c.structs...)
	}
	return structs
}
