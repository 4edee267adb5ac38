package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"teamtui/internal/lazy"
)

// wordText is a word without its quotes. Each expansion reads as "$".
func wordText(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(wordText(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

// Words returns a command's words without their quotes, and without programs such as sudo that only start it.
func Words(command *syntax.CallExpr) (words []string) {
	for _, arg := range command.Args {
		words = append(words, wordText(arg.Parts))
	}
	return unwrap(words)
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func operands(args []string) []string { return slices.DeleteFunc(slices.Clone(args), isFlag) }

var (
	wrappers = strings.Fields("sudo env exec time timeout nice nohup stdbuf xargs xvfb-run command")
	// wrapperArgument is an option, an assignment or a duration.
	wrapperArgument = lazy.Regexp(`^(?:-|\w+=|[\d.]+[smh]?$)`)
)

// unwrap removes the programs, such as sudo and timeout, that only start another.
func unwrap(words []string) []string {
	for len(words) > 1 && slices.Contains(wrappers, path.Base(words[0])) && words[1] != "-v" {
		for words = words[1:]; len(words) > 1 && wrapperArgument().MatchString(words[0]); words = words[1:] {
			if words[0] == "-u" {
				words = words[1:] // the user of sudo, or a variable that env unsets
			}
		}
	}
	return words
}
