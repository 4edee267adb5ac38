package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Quote makes a path one shell word that no program takes for an option.
func Quote(file string) string {
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "+") || strings.HasPrefix(file, "@") {
		file = "./" + file
	}
	word, _ := syntax.Quote(file, syntax.LangBash) // only NUL fails, which no path holds
	return word
}

// Literal makes any text one word in single quotes, which a container's plain sh reads too.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
