package world

import (
	"reflect"
	"strings"
	"testing"
)

func TestABadFrameIsNamedByItsCause(t *testing.T) {
	const ask = `{"seat": "a", "action": {"type": "object"}}`
	for line, cause := range map[string]string{
		"\uFEFF" + `{"state": 0, "ask": [` + ask + `], "tell": [{"to": "b", "text": "x"}]}` + "\r": "",
		`{"result": {"text": "over"}}`: "",
		`debug: 3`:                     "no JSON object",
		`{"state": 1, "asks": []}`:     `unknown key "asks"`,
		`{"state": 1, "tell": "hi"}`:   "`tell` has the wrong form",
		`{"tell": []}`:                 "no `state`",
		`{"state": 1, "tell": [{"to": ["c"], "text": "x"}]}`:                                                 `the seat "c"`,
		`{"state": 1, "result": {"scores": {"c": 1}}}`:                                                       `the seat "c"`,
		`{"state": 1, "ask": [` + ask + `,` + ask + `]}`:                                                     "asks a twice",
		`{"state": 1, "ask": [{"seat": "a"}]}`:                                                               "JSON Schema",
		`{"state": 1, "ask": [{"seat": "a", "action": {"type": "integer"}}]}`:                                "a move is an object",
		`{"state": 1, "ask": [{"seat": "a", "action": {"type": "object", "$ref": "http://127.0.0.1:1/s"}}]}`: "JSON Schema",
		`{"state": 1, "ask": [{"seat": "a", "action": {"type": "object", "required": ["n"]}}]}`:              "legal `default`",
	} {
		frame, err := Decode([]byte(line))
		if err == nil {
			err = frame.Check(Request{Seats: []string{"a", "b"}})
		}
		if (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestAViewMayBeWrittenInAnyForm(t *testing.T) {
	want := Views{{To: All(), Rows: []Row{{{Text: "ab"}}, {{Text: "c"}}}}}
	for _, view := range []string{`"ab\nc"`, `["ab", "c"]`, `[["ab"], [{"text": "c"}]]`, `[{"text": "ab"}, "c"]`, `{"rows": ["ab", "c"]}`, `[{"to": "all", "rows": ["ab", "c"]}]`, string(JSON(want))} {
		if frame, err := Decode([]byte(`{"view": ` + view + `}`)); err != nil || !reflect.DeepEqual(frame.View, want) {
			t.Errorf("%s gives %+v, %v", view, frame.View, err)
		}
	}
}
