package model

// A Conversion turns a Go value into the value that crosses the wire, or back.
// Like the Type that has it, it is for one direction.
//
// Its code is Go source in which $v is a pointer to the Go value, $m the value
// on the wire and $err an error variable. ${import/path.Name} is a name from
// another package, and any other ${name} is one of Names.
type Conversion struct {
	// Code is the statements that set *$v from $m, for an argument. For a result
	// it is those that declare $m.
	Code string

	// Fails is set if Code also sets $err or, for a result, declares it.
	Fails bool

	// IsNull is the condition under which a result is null, if it can be.
	IsNull string

	Names map[string]Spelling
}

// An Access is the way to a field of a protobuf message that is not a plain Go
// field: one of the opaque API, or a member of a oneof.
type Access struct {
	Go Spelling // the type of the value

	// The methods of the opaque API. Has is "" if zero stands for absent.
	Get, Set, Has string

	Oneof *Oneof // nil if it is in none

	// Wrapper is the struct that holds a member of a oneof, in the open API.
	Wrapper Spelling
}

// A Oneof is a set of fields of which a protobuf message has at most one.
type Oneof struct {
	Name string // in Go
	Has  string // the method that tells whether it has one, in the opaque API
}

// Rivals returns the keys of t's fields that are in the same oneof as f, with
// f's own. It returns nil if f has no rival.
func (t *Type) Rivals(f *Field) []string {
	access := f.Access()
	if access == nil || access.Oneof == nil {
		return nil
	}
	var keys []string
	for i := range t.Fields {
		if other := t.Fields[i].Access(); other != nil && other.Oneof == access.Oneof {
			keys = append(keys, t.Fields[i].Key)
		}
	}
	if len(keys) < 2 {
		return nil
	}
	return keys
}
