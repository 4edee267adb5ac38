package secret

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// findByForm finds the secrets that nobody had to name. No span holds a line end.
func findByForm(text string) []span {
	spans := append(findPrivateKeys(text), findByRules(text)...)
	for _, login := range findLogins(text) {
		if !isCommon(text[login.start:login.end]) {
			spans = append(spans, login.span)
		}
	}
	return spans
}

// Start gives where the first secret of a text starts, by its form or its key alone, or -1.
func Start(text string) int {
	spans := findByForm(text)
	for _, match := range keyForm().FindAllStringSubmatchIndex(text, -1) {
		if NamesCredential(text[match[2]:match[3]]) {
			spans = append(spans, span{start: match[1]})
		}
	}
	if len(spans) == 0 {
		return -1
	}
	return slices.MinFunc(spans, func(a, b span) int { return a.start - b.start }).start
}

var keyForm = lazy.Regexp(`([\pL\d_ .-]+)\\?["']?\s*[:=]\s*`)

// login is the secret part of an address, and the user before it.
type login struct {
	span
	user string
}

// loginForm takes the last @ before the host, since people leave one in a password unescaped.
var (
	loginForm = lazy.Regexp("^://([^\\s/:\"'`<>\\\\?#]*)(?::([^\\s/\"'`<>\\\\]+))?@[\\w\\[$%{]")
	portForm  = lazy.Regexp(`^\d+[?#,;]`)
)

func findLogins(text string) (logins []login) {
	const longestLogin = 4 << 10
	for at := range occurrences(text, "://") {
		address, _, _ := strings.Cut(text[at:min(at+longestLogin, len(text))], " ")
		if !strings.Contains(address, "@") {
			continue
		}
		match := loginForm().FindStringSubmatchIndex(address)
		if match == nil {
			continue
		}
		user, password := text[at+match[2]:at+match[3]], ""
		if match[4] >= 0 {
			password = text[at+match[4] : at+match[5]]
		}
		hasPassword := !isPlaceholder(password) && !portForm().MatchString(password)
		if hasPassword {
			logins = append(logins, login{span{start: at + match[4], end: at + match[5]}, user})
		}
		// Forges take a token in the user's place.
		mayBeToken := len(user) >= gramSize && !isPlaceholder(user) && !isPlain(user) && !strings.Contains(user, "%")
		if mayBeToken && (!hasPassword || looksRandom(user)) {
			logins = append(logins, login{span{start: at + match[2], end: at + match[3]}, "//"})
		}
	}
	return logins
}

func occurrences(text, part string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			i := strings.Index(text[from:], part)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// base64Form passes over the letter of an escaped line end, as a key in JSON has.
var base64Form = lazy.Regexp(`(?:\\+[nr])*([A-Za-z0-9+/]+=*)`)

// findPrivateKeys finds the lines of a PEM block by either of its ends, since the other may be cut off.
// It leaves what stands between them, such as line numbers or the code that reads such a block.
func findPrivateKeys(text string) (spans []span) {
	const dashes, longestKey = "-----", 16 << 10
	for at := range occurrences(text, "PRIVATE KEY") {
		from := max(at-longestKey, 0)
		opening := strings.LastIndex(text[from:at], dashes)
		rest, isMarker := strings.CutPrefix(strings.TrimPrefix(text[at+len("PRIVATE KEY"):], " BLOCK"), dashes)
		if opening < 0 || !isMarker {
			continue
		}
		start, end := len(text)-len(rest), from+opening
		if strings.HasPrefix(text[end:], dashes+"END") {
			start = from + max(strings.LastIndex(text[from:end], dashes), 0)
		} else {
			body, _, _ := strings.Cut(rest[:min(len(rest), longestKey)], dashes)
			end = start + len(body)
		}
		spans = append(spans, base64Lines(text, start, end)...)
	}
	return spans
}

func base64Lines(text string, start, end int) (spans []span) {
	const shortestLine, widestGap = 40, 12
	for _, match := range base64Form().FindAllStringSubmatchIndex(text[start:end], -1) {
		s := span{start: start + match[2], end: start + match[3]}
		line := text[s.start:s.end]
		followsLine := len(spans) > 0 && s.start-spans[len(spans)-1].end <= widestGap
		isLast := followsLine && (strings.HasSuffix(line, "=") || len(line)%4 == 0 && !isPlain(line))
		if isLast || len(line) >= shortestLine && (followsLine || looksRandom(line) || strings.Contains(line, "AAAA")) {
			spans = append(spans, s)
		}
	}
	return spans
}
