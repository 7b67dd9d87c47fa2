package wire

import (
	"iter"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// This file lets an inspection look into what other goroutines may be changing. It
// never waits long for a lock, so it cannot deadlock.

// A tryLocker is a sync.Mutex or a sync.RWMutex.
type tryLocker interface {
	TryLock() bool
	Unlock()
}

// lockPatience is how long the search of a marshaler's value waits for one lock.
const lockPatience = time.Second

// withLocks calls read while it holds the locks of the struct v. It reports whether
// it could take each of them within the given time.
func (in *inspection) withLocks(v reflect.Value, patience time.Duration, read func()) bool {
	for declared, value := range v.Fields() {
		if !isLock(declared) || !reflect.Indirect(value).CanAddr() {
			continue
		}
		lock, ok := pointerTo(reflect.Indirect(value)).(tryLocker)
		if !ok || slices.Contains(in.held, lock) {
			continue
		}
		for deadline := time.Now().Add(patience); !lock.TryLock(); time.Sleep(50 * time.Microsecond) {
			if !time.Now().Before(deadline) {
				return false
			}
		}
		in.held = append(in.held, lock)
		defer func() {
			in.held = in.held[:len(in.held)-1]
			lock.Unlock()
		}()
	}
	read()
	return true
}

// stringFields returns copies of the string fields of a struct. Unlike a map, a string
// cannot crash the program if it is read without the right lock.
func stringFields(v reflect.Value) iter.Seq2[reflect.StructField, reflect.Value] {
	return func(yield func(reflect.StructField, reflect.Value) bool) {
		for declared, value := range v.Fields() {
			if value.Kind() != reflect.String {
				continue
			}
			if !yield(declared, reflect.ValueOf(value.String()).Convert(value.Type())) {
				return
			}
		}
	}
}

// sharedContents returns what v holds, if it is a sync.Map, an atomic.Value or an
// atomic.Pointer, and reports whether it is. Each part is an interface, or a pointer.
func sharedContents(v reflect.Value) (parts []reflect.Value, ok bool) {
	if !v.CanAddr() {
		return nil, false
	}
	switch shared := pointerTo(v).(type) {
	case *sync.Map:
		for key, value := range shared.Range {
			parts = append(parts, reflect.ValueOf(&key).Elem(), reflect.ValueOf(&value).Elem())
		}
		return parts, true
	case *atomic.Value:
		return []reflect.Value{reflect.ValueOf(new(shared.Load())).Elem()}, true
	default:
		if v.Type().PkgPath() != "sync/atomic" {
			return nil, false
		}
		if load := reflect.ValueOf(shared).MethodByName("Load"); load.IsValid() {
			return load.Call(nil), true
		}
		return nil, false
	}
}
