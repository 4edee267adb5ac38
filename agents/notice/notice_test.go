package notice

import (
	"encoding/json"
	"strings"
	"testing"

	"teamtui/internal/locale"
)

var (
	kept  = Define("kept", "Kept %v; `teamtui memory` lists them.")
	saved = Define("saved", "It will be saved as %s.")
	later = Define("later", "%v gets this when its turn comes.")
)

func TestANoticeIsStoredWithoutItsWordsAndShownInEitherLanguage(t *testing.T) {
	data, err := json.Marshal(Join("\n", kept.With(Count(2, "lesson")), Notice{}, saved.With("Engineer"), later.With("Engineer"), List([]string{"stopped", "100%d"})))
	if err != nil || strings.Contains(string(data), "Kept") {
		t.Fatalf("%v: %s", err, data)
	}
	var n Notice
	if err := json.Unmarshal(data, &n); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = locale.Use("en") })
	if err := locale.Use("zh"); err != nil {
		t.Fatal(err)
	}
	if got := n.String(); got != "Kept 2 lessons; `teamtui memory` lists them.\nIt will be saved as Engineer.\nEngineer gets this when its turn comes.\n- stopped\n- 100%d" {
		t.Errorf("in English it is %q", got)
	}
	if got := n.Local(); got != "已保存 2 条经验，可用 `teamtui memory` 查看。\n将保存为 Engineer。\n工程师会在轮到它时收到这条消息。\n- stopped\n- 100%d" {
		t.Errorf("in Chinese it is %q", got)
	}
}

func TestWhatOtherReleasesStoredIsStillShown(t *testing.T) {
	for stored, want := range map[string]string{`"You stopped this turn."`: "You stopped this turn.", `{"code":"of_next_year","args":["a","b"]}`: "of_next_year: a, b"} {
		var n Notice
		if err := json.Unmarshal([]byte(stored), &n); err != nil || n.String() != want {
			t.Errorf("%s gives %q, %v", stored, n, err)
		}
	}
}
