package clone

import (
	"reflect"
	"testing"
)

type leaf struct{ Names []string }

type tree struct {
	Own    leaf
	ByName map[string]*leaf
	Parts  map[int]any
	Log    []int `clone:"shared"`
}

func newTree() *tree {
	return &tree{leaf{[]string{"a"}}, map[string]*leaf{"x": {[]string{"b"}}}, map[int]any{1: &leaf{[]string{"c"}}}, append(make([]int, 0, 9), 1)}
}

func TestChangingCopiesLeavesTheOriginalAndEachOtherAlone(t *testing.T) {
	original := newTree()
	heir, fork := Of(original, true), Of(original, false)
	for i, c := range []*tree{heir, fork} {
		c.Own.Names[0], c.ByName["x"].Names[0], c.Parts[1].(*leaf).Names[0], c.ByName["y"] = "changed", "changed", "changed", nil
		c.Log = append(c.Log, i+2)
	}
	if !reflect.DeepEqual(original, newTree()) || heir.Log[1] != 2 || fork.Log[1] != 3 {
		t.Errorf("the original is %+v, and the copies have %v and %v", original, heir.Log, fork.Log)
	}
	if &heir.Log[0] != &original.Log[0] {
		t.Error("a shared list was copied")
	}
}
