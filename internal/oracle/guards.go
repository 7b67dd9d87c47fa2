package oracle

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// marker is put in every hidden field of a result, and must never reach a model.
const marker = "NEVER-SHOWN"

// Wrapped is the tag of a tool that returns its arguments in a [Wrapper].
const Wrapped = "wrapped"

// A Wrapper has a marshaler that knows nothing of directives.
//
//tool:schema {}
type Wrapper[T any] struct{ value T }

// Wrap returns value in a Wrapper.
func Wrap[T any](value T) Wrapper[T] { return Wrapper[T]{value} }

// MarshalJSON writes all that encoding/json would.
func (w Wrapper[T]) MarshalJSON() ([]byte, error) { return json.Marshal(&w.value) }

// A guarded is what mark puts in an any.
type guarded struct {
	//tool:hide
	Hidden string
}

// mark sets each field named Hidden within v to the marker, and puts a guarded value
// in each any that is nil. It returns how many markers it has set.
func mark(v reflect.Value) (marks int) {
	// markCopy serves where a part has no address.
	markCopy := func(part reflect.Value) reflect.Value {
		copied := reflect.New(part.Type()).Elem()
		copied.Set(part)
		marks += mark(copied)
		return copied
	}
	switch v.Kind() {
	case reflect.Interface:
		if v.IsNil() && v.NumMethod() == 0 {
			v.Set(reflect.ValueOf(guarded{}))
		}
		if !v.IsNil() {
			v.Set(markCopy(v.Elem()))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			marks += mark(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			marks += mark(v.Index(i))
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			v.SetMapIndex(key, markCopy(v.MapIndex(key)))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name == "Hidden" {
				value.SetString(marker)
				marks++
			} else if field.IsExported() {
				marks += mark(value)
			}
		}
	}
	return marks
}

// checkGuards returns an error if content, which is what the tool made of e, holds the
// marker, or if the same value fares otherwise where its type is known only at run time.
func (t *Tool) checkGuards(args string, e *echo, content string) error {
	if strings.Contains(content, marker) {
		return fmt.Errorf("a hidden field is in %s", content)
	}
	if t.wrapped {
		return nil
	}
	if got := t.callOverridden(args, []any{e.args}); got.Content != "["+content+"]" {
		return fmt.Errorf("written as %s, but inside an any as %s (%v)", content, got.Content, got.Err)
	}
	switch got := t.callOverridden(args, Wrap(e.args)); {
	case strings.Contains(got.Content, marker):
		return fmt.Errorf("a hidden field is in the wrapped %s", got.Content)
	case got.Err != nil && e.marks == 0:
		return fmt.Errorf("a wrapper with nothing to hide is withheld: %w", got.Err.Cause)
	}
	return nil
}

// callOverridden makes a call that returns the given result in place of the tool's.
func (t *Tool) callOverridden(args string, result any) runtime.Result {
	ctx := context.WithValue(context.Background(), echoKey{}, &echo{args: result})
	return t.overridden.Call(ctx, runtime.Call{Name: t.Name, Args: []byte(args)})
}

func returnEchoed(ctx context.Context, _ []byte) (any, error) {
	return ctx.Value(echoKey{}).(*echo).args, nil
}
