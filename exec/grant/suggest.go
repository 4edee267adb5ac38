package grant

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxSuggestions = 3
	maxLine        = 2000

	loopback = `(?:localhost|127\.0\.0\.1|\[?::1\]?|0\.0\.0\.0)`
	variable = `["'\x60]?([A-Z][A-Z0-9_]{2,})["'\x60]?`
	// refusal includes what the landlock level answers, which forbids the attempt itself.
	refusal = `(?i:refused|permission denied|EACCES|connect to|connect call failed|can't reach)`
)

// A clue is a line that matches both expressions. The first group of value, if
// it has one, is the grant's value. A line counts for its first clue alone: a
// failed look-up, say, also names the refused port of the name server.
type clue struct {
	kind           Kind
	failure, value *regexp.Regexp
	// usual stands in for a port that the message leaves out.
	usual string
}

var clues = sync.OnceValue(func() []clue {
	when := func(kind Kind, failure, value, usual string) clue {
		return clue{kind, regexp.MustCompile(failure), regexp.MustCompile(value), usual}
	}
	return []clue{
		when(Network, `(?i)failure in name resolution|could not resolve (?:host|proxy)|network is unreachable|ENETUNREACH|EAI_AGAIN|`+
			`failed to lookup address|dial tcp: lookup .*(?:refused|denied)|listen (?:tcp.*permission denied|EACCES)|determine a usable wildcard IP`, ``, ""),
		when(Port, refusal, `(?:^|[^\w.:-])`+loopback+`(?:\x60?:\x60?|["')]*,? \(?port[ =]|', )(\d+)`, ""),
		when(Port, `connection to server at`, `"`+loopback+`".*, port (\d+) failed: (?:could not create socket|Connection refused|Permission denied)`, ""),
		when(Port, `OperationalError: connection is bad: no error details`, ``, "5432"), // psycopg, when it may open no socket
		when(Port, `Can't connect to`, `server on '`+loopback+`'`, "3306"),
		when(Socket, `(?i)on socket|through socket|dial unix|unix socket|connect (?:ENOENT|EACCES)|connecting to /|redis at /`,
			`(?:^|[\s"'])(/[\w./@+-]*[\w])`, ""),
		when(Variable, `KeyError`, `KeyError: '([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)'`, ""),
		when(Variable, `(?i)not set|not found|not defined|missing|required|must be set|set the|unbound`,
			`(?i:env(?:ironment)? var(?:iable)?(?: not found)?):? `+variable+`|`+
				variable+`(?: (?i:env(?:ironment)? var)| (?:is not|must be) set| not found\. Declare it|: unbound variable)`, ""),
	}
})

var (
	// serviceSockets start the names of the only sockets suggested. Any other could
	// be one that acts for the user, as Docker's and the SSH agent's do.
	serviceSockets = []string{".s.pgsql.", "mysql", "mariadb", "redis", "valkey", "mongodb", "memcached"}
	// keyWords are the parts of a name that mark the key of a model or an account.
	keyWords = []string{"KEY", "APIKEY", "TOKEN", "PAT", "AUTH", "CREDENTIALS", "SOCK", "TEAMTUI", "DOCKER", "AWS", "DBUS", "DISPLAY"}
	// controlPorts are those of SSH, Docker, the kubelet and debuggers, which run code outside the sandbox.
	controlPorts = []string{"22", "2375", "2376", "6443", "9222", "9229", "10250"}
)

// Suggest returns up to three grants that would unblock a command, given its
// output. The output is untrusted, so it never leads to a folder, to a key or to
// a service that acts for the user.
func Suggest(output string) []Grant {
	var grants []Grant
	add := func(kind Kind, value string) {
		if g, err := Parse(string(kind) + " " + value); err == nil && isHarmless(g) && !slices.Contains(grants, g) {
			grants = append(grants, g)
		}
	}
	previous := ""
	for line := range strings.Lines(output) {
		line = line[:min(len(line), maxLine)]
		for _, clue := range clues() {
			if !clue.failure.MatchString(line) {
				continue
			}
			if match := clue.value.FindStringSubmatch(line); match != nil {
				add(clue.kind, strings.Join(match[1:], "")+clue.usual)
				break
			}
		}
		// Python names the call that was refused only in the traceback above.
		if strings.HasPrefix(line, "PermissionError: [Errno 13]") && (strings.Contains(previous, "socket") || strings.Contains(previous, ".bind(")) {
			add(Network, "")
		}
		if strings.Trim(line, " ~^\r\n") != "" {
			previous = line
		}
	}
	return grants[:min(len(grants), maxSuggestions)]
}

func isHarmless(g Grant) bool {
	switch g.Kind {
	case Port:
		return !slices.Contains(controlPorts, g.Value)
	case Socket:
		name := strings.ToLower(filepath.Base(g.Value))
		isHidden := strings.Contains(filepath.Dir(g.Value), "/.")
		return !isHidden && slices.ContainsFunc(serviceSockets, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	case Variable:
		// Django's and Flask's own key signs cookies, and opens no account.
		isSigningKey := slices.Contains([]string{"SECRET_KEY", "DJANGO_SECRET_KEY", "FLASK_SECRET_KEY"}, g.Value)
		return isSigningKey || !slices.ContainsFunc(strings.Split(g.Value, "_"), func(word string) bool { return slices.Contains(keyWords, word) })
	}
	return true
}
