package reply

import (
	"slices"
	"testing"
)

func TestFindingsInTheFormsThatModelsWrite(t *testing.T) {
	paths := []string{"src/clock.py", "my notes/读我.md", "Makefile"}
	padded := Finding{"src/clock.py", 2, "Minutes are not padded.", "python3 t.py", 0}
	for section, want := range map[string][]Finding{
		"None.":        nil,
		"- None found": nil,
		"无":            nil,
		"1. src/clock.py:2: Minutes are not padded.\n   ```sh\n   python3 t.py\n   ```\n2. Makefile:10 - `all` is gone.": {padded, {"Makefile", 10, "`all` is gone.", "", 0}},
		"- **`clock.py:2`** — Minutes are not padded.\n```bash\n$ python3 t.py\n```":                                     {padded},
		"### F1. ./src/clock.py, line 2\nMinutes are not padded.\n\n- Command: `python3 t.py`":                           {padded},
		"src/clock.py:2-4 Minutes are not padded.\r\n```\r\npython3 t.py\r\n```\r\nother.go:7: It leaks.":                {padded, {"other.go", 7, "It leaks.", "", 0}},
		"1. clock.py:2 Minutes are not padded.\n- Command:\n```sh\npython3 t.py\n```":                                    {padded},
		"- my notes/读我.md 第 3 行：写错了\n  - 还有一处":                                                                           {{"my notes/读我.md", 3, "写错了\n- 还有一处", "", 0}},
		"- os.path is wrong in clock.py:\n  ```python\n  - 1\n  ```":                                                     {{"src/clock.py", 0, "os.path is wrong in clock.py:\n```python\n- 1\n```", "", 0}},
		"- None of the callers in src/clock.py:9 checks it":                                                              {{"src/clock.py", 9, "None of the callers in src/clock.py:9 checks it", "", 0}},
		"1. Makefile:1: It may crash 2 times.\n   [Crash 12]\n2. 会崩溃【崩溃 3】":                                              {{"Makefile", 1, "It may crash 2 times.", "", 12}, {"", 0, "会崩溃", "", 3}},
		"- It is slow.\n```sh\nsleep": {{"", 0, "It is slow.\n```sh\nsleep", "", 0}},
	} {
		if got := Findings(section, paths); !slices.Equal(got, want) {
			t.Errorf("%q\n got %#v\nwant %#v", section, got, want)
		}
	}
}
