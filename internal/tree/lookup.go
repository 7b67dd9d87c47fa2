package tree

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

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
func (s *Schema) DefaultValue() []byte { return s.defaultValue }

// FitsShape reports whether text matches the patterns and the format of s.
func (s *Schema) FitsShape(text string) bool {
	for _, pattern := range s.Patterns {
		if !pattern.Matches(text) {
			return false
		}
	}
	return s.format == nil || s.format(text)
}

// BoundsNumbers reports whether s has any keyword that restricts a number.
func (s *Schema) BoundsNumbers() bool { return s.bounded }

// IsSpelled reports whether token, a JSON string, is the name of p with no escape.
func (p *Property) IsSpelled(token []byte) bool {
	return p.verbatim && string(token[1:len(token)-1]) == p.Name
}

// Members returns the alternatives of s other than null. For an alternative that
// is a union itself, it has that union's members.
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
