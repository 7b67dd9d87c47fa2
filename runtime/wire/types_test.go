package wire

import (
	"reflect"
	"testing"
)

// Two packages may each put a directive on one type, and register them in either order.
func TestOneGuardDoesNotUndoAnother(t *testing.T) {
	type card struct{ Number string }
	goType := reflect.TypeFor[card]()
	name := goType.PkgPath() + ".card"
	converted, secret := Guard{Type: name, Converted: true}, Guard{Type: name, AllSecret: true}
	for _, types := range []*Types{NewTypes(converted, secret), NewTypes(secret, converted)} {
		if got := types.guardOf(goType); !got.Converted || !got.AllSecret {
			t.Errorf("%+v add up to %+v", types.guards, got)
		}
	}
}
