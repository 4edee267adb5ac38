// Package clone copies a struct as far as is needed to change it, with no list of fields to keep.
//
// A copy gets its own slices and maps, and its own of whatever a map points to. Other pointers, and the
// elements of slices, stay shared. So does a field that is tagged clone:"shared", which costs nothing
// however large it is: it may be appended to, and must be copied before any other change.
package clone

import (
	"reflect"
	"sync"
)

// Of returns a copy. With reusesCapacity, appends to its shared slices may use
// the original's spare capacity, which at most one copy that is kept may do.
func Of[T any](original *T, reusesCapacity bool) *T {
	c := *original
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
