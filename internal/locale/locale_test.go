package locale

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func speak(t *testing.T, language string) {
	t.Cleanup(func() { speaksChinese.Store(false) })
	if err := Use(language); err != nil {
		t.Fatal(err)
	}
}

func TestTheSettingBeatsTheLocale(t *testing.T) {
	const english, inChinese = "2 files", "2 个文件"
	for _, c := range []struct{ setting, environment, want string }{
		{"", "", english},
		{"", "LANG=zh_CN.UTF-8", inChinese},
		{"", "LANG=zh_SG.utf8", inChinese},
		{"", "LANG=zh_TW.UTF-8", english},
		{"", "LANG=de_DE.UTF-8", english},
		{"", "LANG=bo_CN.UTF-8", english},
		{"", "LANG=zh_CN.UTF-8 LC_MESSAGES=en_US.UTF-8", english},
		{"", "LC_MESSAGES=en_US.UTF-8 LC_ALL=zh_CN.UTF-8", inChinese},
		{"", "LANG=en_US.UTF-8 LANGUAGE=fr:zh_CN:en", inChinese},
		{"", "LANG=zh_CN.UTF-8 LANGUAGE=en_GB:zh", english},
		{"", "LC_ALL=C LANGUAGE=zh_CN", english},
		{"English", "LANG=zh_CN.UTF-8", english},
		{"en-US", "LANG=zh_CN.UTF-8", english},
		{"zh", "LC_ALL=C", inChinese},
		{"zh-Hans-HK", "", inChinese},
		{"zh_CN.UTF-8", "", inChinese},
		{" Simplified Chinese", "", inChinese},
		{"中文", "", inChinese},
	} {
		for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"} {
			t.Setenv(name, "")
		}
		for variable := range strings.FieldsSeq(c.environment) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		if speak(t, c.setting); Count(2, "file") != c.want {
			t.Errorf("%q with %q gives %q", c.setting, c.environment, Count(2, "file"))
		}
	}
}

func TestErrorsStayEnglishUntilExplained(t *testing.T) {
	refusal := Use("klingon")
	err := errors.Join(fmt.Errorf("config.yaml: %w", refusal), Errorf("%s: %w", "a.py", fs.ErrNotExist), Errorf("again: %w", refusal))
	speak(t, "zh")
	if !errors.Is(err, fs.ErrNotExist) || !errors.Is(err, refusal) || strings.Count(err.Error(), `does not speak "klingon"`) != 2 {
		t.Errorf("the error itself is %q", err)
	}
	if got := Explain(err); !strings.HasPrefix(got, "config.yaml: 界面") || strings.Count(got, `不支持语言 "klingon"`) != 2 || !strings.Contains(got, "\na.py: ") {
		t.Errorf("explained as %q", got)
	}
	if speak(t, "en"); Explain(err) != err.Error() {
		t.Errorf("explained in English as %q", Explain(err))
	}
}

func TestStoredNoticesAreTranslatedLineByLine(t *testing.T) {
	speak(t, "zh")
	for english, want := range map[string]string{
		"2 of 3 checks passed on the current files.":         "基于当前文件，3 项检查中有 2 项通过。",
		"1 file restored.\n\nwords of another release":       "已恢复 1 个文件。\n\nwords of another release",
		"Rewound. 1 file restored.":                          "已回退。已恢复 1 个文件。",
		"It will be saved as 2 files.":                       "将保存为 2 files。",
		"It will be saved as 100%d.md.":                      "将保存为 100%d.md。",
		"some of 3 checks passed on the current files.":      "some of 3 checks passed on the current files.",
		"This MCP tool runs outside the sandbox, or inside.": "This MCP tool runs outside the sandbox, or inside.",
	} {
		if got := Stored(english); got != want {
			t.Errorf("%q became %q", english, got)
		}
	}
}

func TestTextWithoutATranslationStaysEnglish(t *testing.T) {
	speak(t, "zh")
	if got := T("100% new") + F(", %d times", 2) + ", " + Count(1, "walrus"); got != "100% new, 2 times, 1 walrus" {
		t.Error(got)
	}
}
