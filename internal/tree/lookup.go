package tree

import (
	"errors"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

// derived holds what Parse works out once, so that no call has to.
type derived struct {
	names    *nameIndex
	tag      string
	members  []*Schema
	nullable bool
	fallback []byte // Default
}

// Resolve follows references, and alternatives that leave no choice but null.
// It returns the schema that judges every other value, and reports whether
// null is allowed and whether any node on the way is secret.
//
// Like the other methods that serve a reader, it needs a schema from [Parse].
func (s *Schema) Resolve() (target *Schema, nullable, secret bool) {
	for {
		nullable, secret = nullable || s.nullable, secret || s.Secret
		switch {
		case s.Ref != nil:
			s = s.Ref.Schema
		case len(s.members) == 1:
			s = s.members[0]
		default:
			return s, nullable, secret
		}
	}
}

// DefaultValue returns s.Default without copying it. The caller must not change it.
func (s *Schema) DefaultValue() []byte { return s.fallback }

// Members returns the alternatives of s other than null.
func (s *Schema) Members() []*Schema { return s.members }

// Tag returns the key whose value selects one of the members, or "" if their
// types tell them apart.
func (s *Schema) Tag() string { return s.tag }

// Names returns what a value of s is chosen from, in order: the keys of an
// object, the values of an enum (numbers as [Number.Plain] spells them), or
// the tags of the members.
func (s *Schema) Names() []string {
	if s.names == nil {
		return nil
	}
	return s.names.list
}

// Find returns the index of name in [Schema.Names], or -1.
func (s *Schema) Find(name []byte) int {
	const scanned = 12 // up to here, comparing each beats hashing
	if list := s.Names(); len(list) <= scanned {
		for i, known := range list {
			if known == string(name) {
				return i
			}
		}
		return -1
	}
	s.names.once.Do(s.names.build)
	return s.names.exact[string(name)] - 1
}

// FindFolded returns the index of the one name that matches when case, "_"
// and "-" are ignored, or -1 if none or several do.
func (s *Schema) FindFolded(name []byte) int {
	if s.names == nil {
		return -1
	}
	s.names.once.Do(s.names.build)
	return s.names.folded[string(AppendFolded(make([]byte, 0, 64), name))] - 1
}

// AppendFolded appends name to dst in lower case and without "_" and "-".
func AppendFolded(dst, name []byte) []byte {
	for _, r := range string(name) {
		if r != '_' && r != '-' {
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
	}
	return dst
}

// A nameIndex maps names to their position in list plus one, so that zero
// stands for no match.
type nameIndex struct {
	list          []string
	once          sync.Once
	exact, folded map[string]int
}

func (x *nameIndex) build() {
	x.exact, x.folded = map[string]int{}, map[string]int{}
	for i, name := range x.list {
		x.exact[name] = i + 1
		folded := string(AppendFolded(nil, []byte(name)))
		// A name of punctuation alone, such as "-", must not match "".
		if _, taken := x.folded[folded]; taken || folded == "" {
			x.folded[folded] = 0
		} else {
			x.folded[folded] = i + 1
		}
	}
}

// deriveOwn fills what depends on no other node's derived fields.
func (s *Schema) deriveOwn() {
	s.nullable = s.Type == Null || s.IsAny()
	s.fallback = []byte(s.Default)
	for _, member := range s.AnyOf {
		if member.Type == Null {
			s.nullable = true
		} else {
			s.members = append(s.members, member)
		}
	}
	names := slices.Clone(s.Enum)
	if s.Type == Integer || s.Type == Numeric {
		for i, text := range names {
			n, _ := ParseLiteral(text) // the parser has checked it
			names[i] = n.Plain()
		}
	}
	for _, p := range s.Properties {
		names = append(names, p.Name)
	}
	if names != nil {
		s.names = &nameIndex{list: names}
	}
}

// deriveChoice finds how the members of s are told apart. One look at a value
// must settle it: trying each member in turn takes exponential time.
func (s *Schema) deriveChoice() error {
	if len(s.members) < 2 {
		return nil
	}
	targets := make([]*Schema, len(s.members))
	kinds := map[Type]bool{}
	for i, member := range s.members {
		targets[i], _, _ = member.Resolve()
		if kind := targets[i].Type; kind == Integer {
			kinds[Numeric] = true
		} else {
			kinds[kind] = true
		}
	}
	if len(kinds) == len(targets) && !kinds[Any] {
		return nil
	}
	for _, p := range targets[0].Properties {
		if tags := tagsOf(targets, p.Name); tags != nil {
			s.tag, s.names = p.Name, &nameIndex{list: tags}
			return nil
		}
	}
	return errors.New("the alternatives must differ in type, or be objects that share a required key with a different fixed string in each")
}

// tagsOf returns the fixed string that each object requires under key, or nil
// if they are not all there and different.
func tagsOf(objects []*Schema, key string) []string {
	var tags []string
	for _, object := range objects {
		i := slices.IndexFunc(object.Properties, func(p Property) bool { return p.Name == key && p.Required })
		if i < 0 || object.Type != Object {
			return nil
		}
		tag := object.Properties[i].Schema
		if tag.Type != String || len(tag.Enum) != 1 || slices.Contains(tags, tag.Enum[0]) {
			return nil
		}
		tags = append(tags, tag.Enum[0])
	}
	return tags
}
