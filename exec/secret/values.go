package secret

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// breaks counts the changes that words seldom have: between letter and digit, and from small letter to capital.
func breaks(text string) (n int) {
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) || isLower(a) && isUpper(b) {
			n++
		}
	}
	return n
}

// looksRandom lies between names in camel case, with a break in six characters, and hex or base64, with one in two.
func looksRandom(text string) bool {
	n := breaks(text)
	return n >= 3 && 5*n >= len(text)
}

var plainForm = lazy.Regexp(`^(?:[A-Z]?[a-z]|[0-9 ._/:@,-])*$`)

// isPlain reports words, numbers, versions, hosts and paths.
func isPlain(text string) bool { return 8*breaks(text) <= len(text) && plainForm().MatchString(text) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// isWords is isPlain without numbers.
func isWords(text string) bool { return isPlain(text) && !hasDigit(text) }

var (
	// referenceForm is a variable, a template, a call, a format, a path or a blank, where a value could stand.
	referenceForm = lazy.Regexp(`\$\{|\$\(|\{\{|<%|#\{|\[secret:|^\$(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d)$|^%(?:\w+%|\(\w+\)s|[a-z])$|^\{.*\}$|^<.*>$|^\[.*\]$|` +
		`^(?:~|\.\.?|/[a-z]+)/[\w./-]*$|^[\w./-]+\.(?:pem|key|json|txt|p12|jks)$|^(?:process\.env|os\.environ|env)[.(\[]|^[A-Za-z_]+\.[A-Za-z_.]+\(|^[xX*.#_…•-]+$`)
	// simpleForm is one word, or a number.
	simpleForm = lazy.Regexp(`^(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,14}|[0-9.:-]{1,11})$`)
	nameForm   = lazy.Regexp(`^(?:[A-Z_]+|[a-z][A-Za-z_.-]*)$`)
)

// isPlaceholder reports what stands for a value, or for the lack of one.
func isPlaceholder(value string) bool {
	switch lower := strings.ToLower(value); lower {
	case "true", "false", "yes", "off", "null", "nil", "none", "undefined", "auto", "default", "required", "optional", "enabled", "disabled",
		"read", "write", "inherit", "include", "same-origin", "string", "str", "todo", "redacted", "placeholder", "changeme", "change_me", "change-me", "x-oauth-basic":
		return true
	default:
		return len(value) < shortestValue || hasPrefix(lower, "your_", "your-", "your ") || referenceForm().MatchString(value)
	}
}

// isCommon reports a value made of the words that examples use, such as test-password.
func isCommon(value string) bool {
	return !slices.ContainsFunc(words(value), func(word string) bool {
		switch word {
		case "my", "a", "the", "some", "not", "super", "top", "test", "testing", "dev", "development", "local", "demo", "example", "sample", "dummy", "fake",
			"user", "username", "name", "admin", "root", "guest", "postgres", "mysql", "redis", "db", "foo", "bar", "baz", "api", "access",
			"secret", "token", "key", "password", "passwd", "pass", "pwd", "pw", "here", "123", "1234":
			return false
		}
		return true
	})
}

// isDistinctive reports a value that ordinary text does not hold by chance, as it may hold postgres or GITHUB_TOKEN.
func isDistinctive(value string) bool {
	if len(value) < gramSize || simpleForm().MatchString(value) || isCommon(value) {
		return false
	}
	return !nameForm().MatchString(value) || !NamesCredential(value)
}
