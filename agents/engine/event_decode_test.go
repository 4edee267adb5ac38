package engine_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"teamtui/agents/engine"
)

var awkwardTexts = []string{"", "plain", "a\"b\\c\n\r\t\x00\x1b", "<&>\u2028", "中文😀", "\xff\xc3", `\ud83d`, strings.Repeat("long \"é\" ", 700)}

// fill gives most fields a value, and leaves the rest out as a stored event may.
func fill(v reflect.Value, random *rand.Rand, depth int) {
	if !v.CanSet() && v.Kind() != reflect.Struct || depth > 8 || depth > 0 && random.IntN(4) == 0 {
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte([]string{`null`, `{"a":["\"\u00e9\\",1e400]}`, `"text"`}[random.IntN(3)]))
	case kind == reflect.String:
		v.SetString(awkwardTexts[random.IntN(len(awkwardTexts))])
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case v.CanUint():
		v.SetUint(random.Uint64())
	case v.CanFloat():
		v.SetFloat(random.NormFloat64() / float64(1+random.IntN(1e9)))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random, depth+1)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random, depth+1)
		}
	case kind == reflect.Slice:
		length := random.IntN(4)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(v.Index(i), random, depth+1)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range random.IntN(4) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(key, random, depth+1)
			fill(value, random, depth+1)
			v.SetMapIndex(key, value)
		}
	}
}

func TestEveryEventDecodesAsTheStandardDecoderHasItAndOutlivesItsBytes(t *testing.T) {
	for name, known := range engine.EventTypes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, 2))
			var got, want []any
			for range 40 {
				value, standard := reflect.New(known), reflect.New(known)
				fill(value.Elem(), random, 0)
				_, data, err := engine.Encode(value.Elem().Interface().(engine.Event))
				if err != nil {
					t.Fatal(err)
				} else if err := json.Unmarshal(data, standard.Interface()); err != nil {
					t.Fatal(err)
				}
				event, err := engine.Decode(name, data)
				if err != nil {
					t.Fatalf("%v in %s", err, data)
				}
				clear(data) // as when the log's file is mapped anew
				got, want = append(got, event), append(want, standard.Elem().Interface())
			}
			for i := range got {
				if !reflect.DeepEqual(got[i], want[i]) {
					t.Fatalf("got  %+.40v\nwant %+.40v", got[i], want[i])
				}
			}
		})
	}
}
