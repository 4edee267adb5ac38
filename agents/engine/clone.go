package engine

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// Step works on a copy of the state. A copy gets its own slices and maps, and its own of whatever
// a map points to. Other pointers, and the elements of slices, are shared and never changed.
//
// A field that grows with the session is tagged clone:"shared", so that a step costs the same
// however long the session is. It may be appended to, and must be owned before any other change.

// sharing is what one state knows of the storage that it shares with others.
type sharing struct {
	owned []any // pointers to the shared fields that it has copied
	// Appends may reuse a list's spare capacity, so only one child of a state may do so.
	hasHeir atomic.Bool
}

// successor returns a copy to change, and a function that gives it up unseen.
func (s *State) successor() (next *State, giveUp func()) {
	if !s.sharing.hasHeir.CompareAndSwap(false, true) {
		return s.clone(false), func() {}
	}
	return s.clone(true), func() { s.sharing.hasHeir.Store(false) }
}

func (s *State) clone(reusesCapacity bool) *State {
	c := *s
	c.sharing = &sharing{}
	detach(reflect.ValueOf(&c).Elem(), reusesCapacity)
	return &c
}

// detach turns a shallow copy into one that can be changed.
func detach(v reflect.Value, reusesCapacity bool) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range fieldsOf(v.Type()) {
			switch value := v.Field(field.index); {
			case !field.isShared:
				detach(value, reusesCapacity)
			case value.Kind() == reflect.Slice && !reusesCapacity:
				value.SetCap(value.Len())
			}
		}
	case reflect.Slice:
		if v.SetCap(v.Len()); v.Len() > 0 {
			v.Grow(1) // which moves it
		}
	case reflect.Map:
		if !v.IsNil() {
			v.Set(cloneMap(v, reusesCapacity))
		}
	}
}

func cloneMap(old reflect.Value, reusesCapacity bool) reflect.Value {
	clone := reflect.MakeMapWithSize(old.Type(), old.Len())
	for key, value := range old.Seq2() {
		if value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		if value.Kind() == reflect.Pointer {
			fresh := reflect.New(value.Type().Elem())
			fresh.Elem().Set(value.Elem())
			detach(fresh.Elem(), reusesCapacity)
			value = fresh
		}
		clone.SetMapIndex(key, value)
	}
	return clone
}

type field struct {
	index    int
	isShared bool
}

var knownFields sync.Map // of []field, by reflect.Type

// fieldsOf lists the fields of a struct that can hold storage. They must be exported.
func fieldsOf(t reflect.Type) []field {
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		if kind := f.Type.Kind(); kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Map {
			fields = append(fields, field{f.Index[0], f.Tag.Get("clone") == "shared"})
		}
	}
	knownFields.Store(t, fields)
	return fields
}

// own makes a shared field of s safe to change, and returns it.
func own[T any](s *State, field *T, clone func(T) T) T {
	if !slices.Contains(s.sharing.owned, any(field)) {
		*field, s.sharing.owned = clone(*field), append(s.sharing.owned, field)
	}
	return *field
}
