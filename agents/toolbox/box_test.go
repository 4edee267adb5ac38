package toolbox_test

import (
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"teamtui/agents/toolbox"
	"teamtui/internal/settings"
)

const money = `def to_cents(amount):
    """Convert a price such as 1,234.50 to integer cents."""
    return round(float(amount.replace(",", "")) * 100)

def split_bill(total, people):
    """把账单金额平均分摊。"""
`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled takes file names and sources in turn.
func filled(t testing.TB, files ...string) *toolbox.Box {
	t.Helper()
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	box := toolbox.Open(settings.Dirs{Config: t.TempDir()})
	for ; len(files) > 0; files = files[2:] {
		_, err := box.Add(files[0], files[1], "", nil, false)
		must(t, err)
	}
	return box
}

func names(tools []toolbox.Tool, err error) string {
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, t := range tools {
		all = append(all, t.Name)
	}
	return strings.Join(all, " ")
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func TestPythonIsReadWithoutBeingRun(t *testing.T) {
	source, err := os.ReadFile("testdata/shapes.py")
	must(t, err)
	for _, saved := range []string{string(source), "\uFEFF" + strings.ReplaceAll(string(source), "\n", "\r\n")} {
		tools, err := filled(t, "shapes.py", saved).List()
		must(t, err)
		var got string
		for _, tool := range tools {
			got += tool.Signature + " | " + tool.Description + "\n"
		}
		equal(t, got, `async fetch(url: str, /, *, tries: int=3, **options) -> bytes | Download a page, trying again.
面积(半径=1) | 计算圆的面积。
class Ledger(currency='€') with add(amount), .total | Keeps accounts.
class Audited(currency='€') | A ledger with a trail.
class Point(x: float, y: float = 0) | A place.
`)
	}
}

func TestAddChoosesAndDescribesTools(t *testing.T) {
	const program = "def helper(): pass\ndef main():\n  'Go.'\nif __name__ == '__main__': main()\n"
	for _, c := range []struct{ file, source, description, names, want string }{
		{"a/My money.PY", money, "To pence.", "to_cents", "- `to_cents(amount)`: To pence.\n  `from toolbox.My_money import to_cents`\n"},
		{"2.py", "def a():\n 'Own.'\ndef b(): pass", "Given.", "", "- `a()`: Own.\n  `from toolbox.tool_2 import a`\n- `b()`: Given.\n  `from toolbox.tool_2 import b`\n"},
		{"x.py", "__all__ = ['a']\ndef a():\n 'Own.'\ndef b(): pass", "", "", "- `a()`: Own.\n  `from toolbox.x import a`\n"},
		{"x.py", "'Tidy up.'\n" + program, "", "", "- x.py: Tidy up.\n  `python3 -m toolbox.x`\n"},
		{"x.py", program, "Tidy up.", "", "- x.py: Tidy up.\n  `python3 -m toolbox.x`\n"},
		{"x y.sh", "# Count\n# rows.\n#\n# More.\nwc -l", "", "", "- x_y.sh: Count rows.\n  `bash toolbox/x_y.sh`\n"},
		{"x", "#!/usr/bin/env -S awk -f\r\n\r\n# 求和\r\n", "", "", "- x: 求和\n  `awk -f toolbox/x`\n"},
		{"x.js", "/**\n * Minify.\n */\nrun()", "", "", "- x.js: Minify.\n  `node toolbox/x.js`\n"},
	} {
		tools, err := filled(t).Add(c.file, c.source, c.description, strings.Fields(c.names), false)
		must(t, err)
		equal(t, toolbox.Offer(tools), c.want)
	}
}

func TestARefusalNamesTheCauseAndCreatesNothing(t *testing.T) {
	box := filled(t)
	for _, c := range []struct{ file, source, names, want string }{
		{"x.py", "x = 1\n\ndef f(:\n", "", "x.py:3: "},
		{"x.py", "def f(): pass", "", "no description for f; write a docstring, give --description"},
		{"x.py", money, "to_cent", `no top-level function or class "to_cent"`},
		{"x.sh", "#!/bin/sh\nls\n# Late.", "", "open it with a comment"},
		{"x.sh", "# shellcheck shell=sh\nls", "", "open it with a comment"},
		{"x.txt", "# Notes", "", "what runs it"},
		{"x.py", "\n", "", "is empty"},
		{"x.py", "# caf\xe9", "", "save it as UTF-8"},
		{"x.py", strings.Repeat("#", 1<<20+1), "", "1 MiB"},
		{"..", "ls", "", "no name"},
	} {
		_, err := box.Add(c.file, c.source, "", strings.Fields(c.names), false)
		refused(t, err, c.want)
	}
	refused(t, box.Remove("f"), "no tool")
	equal(t, names(box.Find("cents", 3)), "")
	if _, err := os.Stat(box.Path("")); err == nil || !box.Empty() {
		t.Error("the toolbox was created")
	}
}

func TestFindRanksAndLeavesOutTheIrrelevant(t *testing.T) {
	box := filled(t, "money.py", money, "io.py", "def load_data(path):\n 'Read a file.'\ndef chart(df):\n 'Plot each price over time.'")
	for query, want := range map[string]string{
		"sum the prices in cents":          "to_cents chart",
		"写一个分摊账单的工具":                       "split_bill",
		"write a python tool to read mail": "",
		"用load_data看prices":                "load_data chart to_cents",
		"read":                             "load_data",
		"":                                 "",
	} {
		equal(t, names(box.Find(query, 5)), want)
	}
	equal(t, names(box.Find("prices in cents", 1)), "to_cents")
}

func TestUsedFollowsImportsAndCommands(t *testing.T) {
	box := filled(t, "money.py", money,
		"bill.py", "from .money import to_cents\ndef due():\n 'Due.'\n from . import bill\n return to_cents('1,000.5')",
		"pay.sh", "# Pay.\n. \"$(dirname \"$0\")/lib.sh\"\n",
		"lib.sh", "# Shared.\npython3 -c 'from toolbox.bill import due; print(due())'\n")
	for text, want := range map[string]string{
		"from toolbox.money import to_cents":                             "money.py",
		"import os, toolbox.bill as b":                                   "bill.py money.py",
		"from toolbox import (\r\n  absent,  # bill\r\n  money as bill)": "money.py",
		"sh ./toolbox/pay.sh && ls":                                      "bill.py lib.sh money.py pay.sh",
		"import mytoolbox.money, a.toolbox.bill\n# import toolbox.money": "",
		"cat toolbox/.index.json toolbox/../toolbox.sh":                  "",
	} {
		files, err := box.Used(text)
		must(t, err)
		var got []string
		for _, f := range files {
			got = append(got, strings.TrimPrefix(f.Path, "toolbox/"))
		}
		equal(t, strings.Join(got, " "), want)
	}
	run := osexec.Command("sh", "toolbox/pay.sh")
	run.Dir = t.TempDir()
	files, err := box.Used(run.String())
	must(t, err)
	must(t, os.Mkdir(filepath.Join(run.Dir, "toolbox"), 0o700))
	for _, f := range files {
		must(t, os.WriteFile(filepath.Join(run.Dir, f.Path), []byte(f.Content), 0o600))
	}
	output, _ := run.CombinedOutput()
	equal(t, string(output), "100050\n")
}

func TestReplaceAndRemove(t *testing.T) {
	box := filled(t, "money.py", money, "old.py", "from . import money\ndef to_cents():\n 'Old.'")
	_, err := box.Add("money.py", money, "", nil, false)
	refused(t, err, "--replace")
	equal(t, names(box.Add("money.py", money+"def tip():\n 'Tip.'", "", nil, true)), "to_cents split_bill tip")
	refused(t, box.Remove("to_cents"), "money.py:to_cents, old.py:to_cents")
	must(t, box.Remove("money.py:to_cents"))
	equal(t, names(box.List()), "split_bill tip to_cents")
	must(t, box.Remove("money.py"))
	must(t, box.Remove("to_cents"))
	left, _ := filepath.Glob(box.Path("*"))
	equal(t, strings.Join(left, " "), box.Path("money.py")) // old.py needed it
	if !box.Empty() {
		t.Error("the toolbox is not empty")
	}
}

func TestEditsByHandCount(t *testing.T) {
	box := filled(t, "money.py", money, "x.sh", "# List.\nls")
	must(t, os.WriteFile(box.Path("money.py"), []byte("def broken("), 0o600))
	equal(t, names(box.List()), "x.sh")
	if faults, _ := box.Faults(); len(faults) != 1 || !strings.HasPrefix(faults[0], "money.py:1: ") {
		t.Errorf("the faults are %q", faults)
	}
	must(t, os.WriteFile(box.Path("money.py"), []byte("def vat():\n 'Add sales tax.'"), 0o600))
	must(t, os.Remove(box.Path("x.sh")))
	equal(t, names(box.Find("tax x.sh", 5)), "vat")
	for index, want := range map[string]string{"{": "damaged", `{"version":1,"files":{"a":null}}`: "damaged", `{"version":2}`: "upgrade"} {
		must(t, os.WriteFile(box.Path(".index.json"), []byte(index), 0o600))
		_, err := box.List()
		refused(t, err, want)
	}
}

func TestConcurrentAddsAreAllKept(t *testing.T) {
	dirs := settings.Dirs{Config: t.TempDir()}
	var adders sync.WaitGroup
	for i := range 20 {
		adders.Go(func() {
			if _, err := toolbox.Open(dirs).Add(fmt.Sprint(i, ".sh"), "# List.\nls", "", nil, false); err != nil {
				t.Error(err)
			}
		})
	}
	adders.Wait()
	if tools, err := toolbox.Open(dirs).List(); len(tools) != 20 {
		t.Errorf("%d tools are kept: %v", len(tools), err)
	}
}

// BenchmarkFind reads the index from disk each time. A file has 50 tools.
func BenchmarkFind(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			box := filled(b)
			for file := range size / 50 {
				var source strings.Builder
				for i := file * 50; i < (file+1)*50; i++ {
					fmt.Fprintf(&source, "def tool%d(frame, column: str):\n 'Compute the word%d of a table for each word%d, 按月份汇总。'\n", i, i%97, i%1009)
				}
				_, err := box.Add(fmt.Sprint("file", file, ".py"), source.String(), "", nil, false)
				must(b, err)
			}
			for b.Loop() {
				if tools, err := box.Find("plot word7 against word500 for the table of sales", 5); len(tools) != 5 {
					b.Fatal(tools, err)
				}
			}
		})
	}
}
