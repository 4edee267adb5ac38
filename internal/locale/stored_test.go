package locale

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestStoredTakesLinesApartAndKeepsWhatIsNotOurs(t *testing.T) {
	speak(t, "zh")
	for english, want := range map[string]string{
		"- tests is an absolute path; give a path relative to the workspace": "- tests 是绝对路径；请给出相对于工作区的路径",
		"tests: permission denied":                                "tests：没有权限",
		"### ✗ Check AC1: failed (exit 2)":                        "### ✗ 检查 AC1：失败（退出码 2）",
		"✓ **AC1** passed: a: b (check 1) (check 2)":              "✓ **AC1** 通过：a: b（检查 1）（检查 2）",
		"gone, as you allowed: a, b and 3 more":                   "经你允许已移除：a, b，另有 3 个",
		"A command of code.T2: exit 1":                            "“代码.T2”的命令：退出码 1",
		"The cell was interrupted. Nobody knows.":                 "单元格被中断了。Nobody knows.",
		"````text\nexit 1\n```\nexit 2\n````\nexit 3":             "````text\nexit 1\n```\nexit 2\n````\n退出码 3",
		"a provider's words: with a colon; and more. And the end": "a provider's words: with a colon; and more. And the end",
	} {
		if got := Stored(english); got != want {
			t.Errorf("%q became %q, want %q", english, got, want)
		}
	}
}

func TestErrorsOfTheSystemAndOfLibrariesAreExplained(t *testing.T) {
	speak(t, "zh")
	t.Chdir(t.TempDir())
	_, missing := os.ReadFile("甲")
	_, folder := os.ReadFile(".")
	for want, err := range map[string]error{
		"保存笔记本：打开 甲：没有这个文件或文件夹": fmt.Errorf("save the notebook: %w", missing),
		"读取 .：这是一个文件夹":          folder,
		"JSON 不完整":              json.Unmarshal([]byte("{"), new(any)),
	} {
		if got := Explain(err); got != want {
			t.Errorf("%q became %q", err, got)
		}
	}
}

func FuzzStored(f *testing.F) {
	f.Add("- Check 1 failed (exit 2): a; b. c")
	f.Add(strings.Repeat("a: b; c. ", 200))
	f.Fuzz(func(t *testing.T, text string) {
		speak(t, "zh")
		got := Stored(text)
		if strings.Contains(got, "%!") && !strings.Contains(text, "%") || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
