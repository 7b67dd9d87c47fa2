package runtime

import "encoding/json"

// A Nullable is an optional argument that tells absent, null and a value apart,
// for an update that can clear a field. The zero value is absent.
//
// In a result, a Nullable field that is not Set is left out.
type Nullable[T any] struct {
	Value T    // meaningful if Set is true and Null is false
	Set   bool // the key was sent
	Null  bool // its value was null
}

// IsZero reports whether n is absent, for the omitzero option of encoding/json.
func (n Nullable[T]) IsZero() bool { return !n.Set }

// MarshalJSON returns n.Value as JSON, or null if there is none.
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	if !n.Set || n.Null {
		return []byte("null"), nil
	}
	return json.Marshal(&n.Value)
}

// UnmarshalJSON sets n to null or to a value.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	if *n = (Nullable[T]{Set: true, Null: string(data) == "null"}); n.Null {
		return nil
	}
	return json.Unmarshal(data, &n.Value)
}
