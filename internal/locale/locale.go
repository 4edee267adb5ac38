// Package locale words the interface in the human's language: English, or Simplified Chinese.
// The English text is the key, and is shown where there is no translation.
//
// Only what a human reads is translated, and only as it is shown. Text for models, JSON
// output and stored data stay English. So T, F and Count belong where text is drawn or
// printed, and never at package level, which runs before Use. Errorf may be called anywhere.
//
// Translations are in zh/, a file for each area, and README.md has the glossary.
// The package's test compares them with the source, and lists what is missing.
package locale

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"teamtui/internal/phrase"
)

var speaksChinese atomic.Bool

// Use sets the language by a name such as en, zh-CN or 中文 or, given "", by the locale.
// A name that it refuses leaves the language to the locale too.
func Use(language string) error {
	chinese, known := identify(language)
	if !known {
		chinese = localeIsChinese()
	}
	speaksChinese.Store(chinese)
	if !known && language != "" {
		return Errorf("the interface does not speak %q: write en for English or zh for Simplified Chinese, or remove the setting to follow the locale", language)
	}
	return nil
}

// IsChinese reports whether the interface is.
func IsChinese() bool { return speaksChinese.Load() }

// localeIsChinese reads the environment in gettext's order.
func localeIsChinese() bool {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if locale == "C" || locale == "POSIX" {
		return false
	}
	for _, name := range append(strings.Split(os.Getenv("LANGUAGE"), ":"), locale) {
		if chinese, known := identify(name); known {
			return chinese
		}
	}
	return false
}

func identify(name string) (chinese, known bool) {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_.@ ", r) })
	has := func(words ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
	}
	traditional := has("hant", "traditional", "tw", "hk", "mo") && !has("hans")
	chinese = has("zh", "chinese", "中文", "简体中文", "简体", "汉语") && !traditional
	return chinese, chinese || has("en", "english", "英文", "英语")
}

func lookUp(english string) (string, bool) {
	if !speaksChinese.Load() {
		return "", false
	}
	translation, found := chinese().texts[english]
	return translation, found
}

// T translates a text.
func T(text string) string {
	translation, _ := lookUp(text)
	return cmp.Or(translation, text)
}

// F is fmt.Sprintf with a translated format, which may reorder the arguments as in %[2]s.
func F(format string, args ...any) string {
	if translation, found := lookUp(format); found {
		return fmt.Sprintf(translation, args...)
	}
	return fmt.Sprintf(format, args...)
}

// Count gives a number with its noun, as in "1 test" and "2 tests". Its key is the plural, "%d tests".
func Count(n int, noun string) string {
	if translation, found := lookUp(countKey(noun)); found {
		return fmt.Sprintf(translation, n)
	}
	return phrase.Count(n, noun)
}

func countKey(noun string) string { return "%d " + noun + "s" }
