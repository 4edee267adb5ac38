package reply

import (
	"reflect"
	"testing"
)

func TestQuestionsAreReadHoweverTheyAreListed(t *testing.T) {
	want := []Question{{"Where?", []string{"A file", "SQLite"}, 1}, {"Colour?", []string{"e.g. red", "no"}, -1}}
	for name, section := range map[string]string{
		"as asked":   "1. Where?\n   - a) A file\n   - b) SQLite (default)\n2. Colour?\n   - a) e.g. red\n   - b) no",
		"no letters": "1) Where?\r\n\r\n* A file\r\n* SQLite [Default]\r\n\r\n2) Colour?\r\n* e.g. red\r\n* no\r\n",
		"no bullets": "**Q1: Where?**\nA. A file\nB. **SQLite** (the default)\nThat matters.\n### 2. Colour?\n(a) e.g. red\n(b) no",
		"in a line":  "1．Where? a) A file b) SQLite（默认）\n2．Colour?\n(a) e.g. red (b) no",
		"Chinese":    "1、Where?\n- a）A file\n- b）SQLite（默认）\n问题2：Colour?\n- A、e.g. red\n- B、no\n3、没有选项？",
	} {
		if got := Questions(section); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for _, choice := range []string{"JSON（默认，推荐）", "JSON (default, as today)", "Own file (default: ~/.dur)", "截断（推荐）"} {
		if got := Questions("1. Which?\n- a) Text\n- b) " + choice)[0]; got.Default != 1 || got.Choices[1] != choice {
			t.Errorf("%s: got %+v", choice, got)
		}
	}
	if got := Questions("None.\n- one\n- two"); len(got) > 0 {
		t.Errorf("a list without a question gives %+v", got)
	}
}
