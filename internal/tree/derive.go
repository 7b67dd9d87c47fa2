package tree

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/formats"
)

// derived holds what Parse works out once, so that no call has to.
type derived struct {
	names        *nameIndex
	tag          string
	members      []*Schema
	nullable     bool
	defaultValue []byte
	format       func(string) bool // nil if there is none
	bounded      bool              // some keyword restricts numbers

	exclusive bool // AnyOf was written as "oneOf"
	progress  progress
}

// progress says how far a node has been derived.
type progress uint8

const (
	notStarted progress = iota
	started
	finished
)

// derive fills the derived fields of every node, and refuses a tree that a
// reader could not follow.
func derive(root *Schema) error {
	for s := range root.All() {
		if err := s.derive(); err != nil {
			return err
		}
		if err := s.checkKeys(); err != nil {
			return err
		}
	}
	return nil
}

// derive first derives the nodes that judge the same value as s does: its
// definition or its alternatives. Those must not lead back to s.
func (s *Schema) derive() error {
	switch s.progress {
	case finished:
		return nil
	case started:
		return errors.New("$ref leads in a circle with no object or array in it")
	}
	s.progress = started
	defer func() { s.progress = finished }()

	if s.Default != "" {
		s.defaultValue = []byte(s.Default)
	}
	switch {
	case s.Ref != nil:
		err := s.Ref.Schema.derive()
		s.nullable = s.Ref.Schema.nullable
		return err
	case s.AnyOf != nil:
		if err := s.deriveMembers(); err != nil {
			return err
		}
		return s.deriveTag()
	}
	s.nullable = s.Type == Null || s.Type == Any
	anyBound := cmp.Or(s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum, s.MultipleOf)
	s.bounded = anyBound != nil || s.Enum != nil
	if format, enforced := formats.Lookup(s.Format); enforced {
		s.format = format.Fits
	}
	for i := range s.Properties {
		p := &s.Properties[i]
		p.verbatim = !strings.Contains(p.Name, `\`)
	}
	if names := s.ownNames(); names != nil {
		s.names = &nameIndex{list: names}
	}
	return nil
}

// ownNames returns the values of the enum, or else the names of the properties.
func (s *Schema) ownNames() []string {
	if s.Enum == nil {
		names := slices.Grow([]string(nil), len(s.Properties))
		for _, p := range s.Properties {
			names = append(names, p.Name)
		}
		return names
	}
	if s.Type != Integer && s.Type != Numeric {
		return s.Enum
	}
	names := make([]string, len(s.Enum))
	for i, text := range s.Enum {
		n, _ := ParseLiteral(text) // the parser has checked it
		names[i] = n.Plain()
	}
	return names
}

// checkKeys refuses a schema for keys that is not that of a string.
func (s *Schema) checkKeys() error {
	if s.Keys == nil {
		return nil
	}
	if err := s.Keys.derive(); err != nil {
		return err
	}
	if target, _, _ := s.Keys.Resolve(); target.Type != String && !target.IsAny() {
		return errors.New("toolgen enforces propertyNames only as the schema of a string")
	}
	return nil
}

// deriveMembers sorts the alternatives of s into null and the rest.
func (s *Schema) deriveMembers() error {
	for _, alternative := range s.AnyOf {
		if err := alternative.derive(); err != nil {
			return err
		}
		if s.exclusive && s.nullable && alternative.nullable {
			return errors.New("two alternatives of oneOf take null; write anyOf, or let only one take it")
		}
		s.nullable = s.nullable || alternative.nullable

		target, _, secret := alternative.Resolve()
		switch {
		case target.Type == Null:
		case target.AnyOf == nil:
			s.members = append(s.members, alternative)
		default:
			s.addMembers(target.members, secret)
		}
	}
	return nil
}

// addMembers takes over the members of a union that is one of the alternatives of s.
func (s *Schema) addMembers(members []*Schema, secret bool) {
	for _, member := range members {
		if secret {
			member = &Schema{AnyOf: []*Schema{member}, Secret: true, derived: derived{members: []*Schema{member}}}
		}
		s.members = append(s.members, member)
	}
}

// deriveTag finds how the members of s are told apart. One look at a value
// must settle it: trying each member in turn takes exponential time.
func (s *Schema) deriveTag() error {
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
	return errors.New("the alternatives must differ in type, " +
		"or be objects that share a required key with a different fixed string in each")
}

// tagsOf returns the fixed string that each object requires under key, or nil
// if they are not all there and different.
func tagsOf(objects []*Schema, key string) []string {
	var tags []string
	taken := map[string]bool{}
	for _, object := range objects {
		i := slices.IndexFunc(object.Properties, func(p Property) bool { return p.Name == key && p.Required })
		if i < 0 || object.Type != Object {
			return nil
		}
		tag := object.Properties[i].Schema
		if tag.Type != String || len(tag.Enum) != 1 || taken[tag.Enum[0]] {
			return nil
		}
		taken[tag.Enum[0]] = true
		tags = append(tags, tag.Enum[0])
	}
	return tags
}
