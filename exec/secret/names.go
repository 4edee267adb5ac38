package secret

import (
	"slices"
	"strings"
	"unicode"

	"teamtui/internal/lazy"
)

// certainty is how surely a name is that of a credential.
type certainty int

const (
	unlikely certainty = iota
	possible           // as "key" is, which a map or a cache has too
	certain
)

var wordForm = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[^\x00-\x7f]+`)

// words splits apiKey, API_KEY and "Api key" alike.
func words(name string) []string {
	parts := wordForm().FindAllString(name, -1)
	for i, part := range parts {
		parts[i] = strings.ToLower(part)
	}
	return parts
}

// NamesCredential reports whether a key or a column is named for a token, a key or a password.
func NamesCredential(name string) bool {
	level := certaintyOf(name)
	return level == certain || level == possible && hasSuffix(strings.ToLower(name), "key", "pass", "auth")
}

// mayName is the cheap test that most names, and most lines, fail.
func mayName(text string) bool {
	text = strings.ToLower(text)
	return containsAny(text, "key", "token", "pass", "secret", "pw", "auth", "cred", "pat") || namesInChinese(text)
}

func namesInChinese(text string) bool {
	return containsAny(text, "密码", "密钥", "令牌", "口令")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func certaintyOf(name string) certainty {
	if !mayName(name) {
		return unlikely
	} else if namesInChinese(name) {
		return certain
	}
	parts := slices.DeleteFunc(words(name), func(word string) bool { return unicode.IsDigit(rune(word[0])) })
	joined := strings.Join(parts, "")
	if isAboutCredential(parts[len(parts)-1]) && !hasSuffix(joined, "accesskeyid", "secretid") {
		return unlikely
	}
	level := unlikely
	for i, word := range parts {
		switch {
		case hasSuffix(word, "token", "password", "passwords", "passwd", "passphrase", "passcode", "secret", "secrets", "credential", "credentials"),
			word == "pw", word == "pwd" && name != "PWD", word == "authorization", word == "creds", word == "requirepass":
			return certain
		case hasSuffix(word, "key", "keys"):
			level = max(level, certaintyOfKey(strings.Join(parts[:i+1], "")))
		case word == "pass", word == "auth", word == "pat", word == "tokens":
			level = max(level, possible)
			if hasSuffix(joined, "dbpass", "smtppass", "mailpass", "adminpass", "userpass", "storepass", "keypass", "apitokens", "accesstokens") || hasSuffix(name, "_PASS", "_auth") {
				return certain
			}
		}
	}
	return level
}

// certaintyOfKey judges by what stands before the word "key".
func certaintyOfKey(name string) certainty {
	switch kind := strings.TrimSuffix(strings.TrimSuffix(name, "s"), "key"); {
	case hasSuffix(kind, "api", "secret", "access", "private", "auth", "signing", "encryption", "license", "licence", "master", "account", "app", "client", "ssh"):
		return certain
	case hasSuffix(kind, "cache", "restore", "sort", "primary", "foreign", "partition", "public", "publishable", "routing", "project", "hot", "mon", "tur", "hoc", "whis", "don", "joc"):
		return unlikely
	}
	return possible
}

// isAboutCredential knows the last words of names such as token_url, whose values are no secret.
func isAboutCredential(word string) bool {
	switch word {
	case "file", "path", "dir", "url", "uri", "endpoint", "host", "domain", "port", "name", "user", "username", "email", "id", "ids", "arn", "ref", "env", "var",
		"type", "kind", "mode", "method", "provider", "helper", "command", "format", "algorithm", "header", "prefix", "field", "label", "alias", "version",
		"length", "size", "count", "limit", "ttl", "timeout", "lifetime", "expiry", "expires", "expiration", "seconds", "minutes", "days", "at", "date", "enabled", "required", "policy":
		return true
	}
	return false
}
