package verdict

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func TestVerdictOfAnEarlierReleaseKeepsItsFailures(t *testing.T) {
	var got Verdict
	err := json.Unmarshal([]byte(`{"status":"failed","tests":2,"why":"1 failed","failures":["a"],"partial":true}`), &got)
	want := Verdict{Status: Failed, Passes: 2, Why: "1 failed", Tests: []Test{{Name: "a", Status: Failed}}, Partial: true}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCompareTellsOldFailuresFromNew(t *testing.T) {
	before := Verdict{Status: Failed, Tests: []Test{{Name: "a", Status: Failed}, {Name: "b", Status: Passed}}}
	after := Verdict{Status: Failed, Tests: []Test{{Name: "a", Status: Failed}, {Name: "b", Status: Failed}}}
	if old, fresh, sure := Compare(before, after); !slices.Equal(old, []string{"a"}) || !slices.Equal(fresh, []string{"b"}) || !sure {
		t.Errorf("got %q, %q, %v", old, fresh, sure)
	}
	after.Partial = true
	for _, doubtful := range []Verdict{after, {Status: Failed}, {Status: NoTests}} {
		if _, _, sure := Compare(before, doubtful); sure {
			t.Errorf("sure of %+v", doubtful)
		}
	}
}
