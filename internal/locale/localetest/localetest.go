// Package localetest finds the English in what is meant to be Chinese.
package localetest

import (
	"slices"
	"strings"
	"testing"

	"teamtui/internal/lazy"
)

// Allowed are the words that Chinese keeps everywhere: the names of products, formats, units and keys.
const Allowed = "teamtui token tok git shell python mcp json html markdown mermaid id " +
	"ctrl alt shift enter tab esc space up down left right home end pgup pgdown pgdn"

var (
	// typed is what is written as it is typed: `code`, --flags, /commands, @roles, paths, settings_like_this, and words with a digit.
	typed = lazy.Regexp("`[^`\n]*`|(?:^|[^\\w])(?:--?|[/@$])[\\w-]+|[\\w~-]*(?:[./][\\w-]+|[/_\\d]\\w*)+|\\w*…|…\\w*")
	word  = lazy.Regexp(`[A-Za-z]{2,}`)
)

// English lists the other words of a text, but for those in also.
func English(text, also string) (found []string) {
	allowed := strings.Fields(strings.ToLower(Allowed + " " + also))
	for _, one := range word().FindAllString(typed().ReplaceAllString(text, " "), -1) {
		if !slices.Contains(allowed, strings.ToLower(one)) && !slices.Contains(found, one) {
			found = append(found, one)
		}
	}
	return found
}

// Check fails a test for each line with English in it, and for a text with no Chinese at all.
func Check(t testing.TB, what, text, also string) {
	t.Helper()
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= '一' && r <= '龥' }) {
		t.Errorf("%s has no Chinese: %q", what, text)
	}
	for line := range strings.Lines(text) {
		if found := English(line, also); len(found) > 0 {
			t.Errorf("%s has the English %q: %s", what, found, strings.Join(strings.Fields(line), " "))
		}
	}
}
