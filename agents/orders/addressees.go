package orders

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/engine"
	"teamtui/internal/phrase"
)

// addressees splits the leading @roles from a message. The whole team is the one role "".
func addressees(s *engine.State, message string, namesFiles bool) (roles []string, text string, err error) {
	for text = message; ; {
		role, rest, err := addressee(s, text, namesFiles || len(roles) > 0)
		if err != nil {
			return nil, "", err
		} else if role == "" {
			break
		}
		text = rest
		if !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	if len(roles) == 0 {
		roles = []string{""}
	}
	return roles, text, nil
}

// addressee splits a leading @role from a message.
func addressee(s *engine.State, message string, namesFiles bool) (role, text string, err error) {
	role, text = Addressee(s.RolesBut(""), message)
	if role == "" && !namesFiles && strings.IndexAny(message, "@＠") == 0 { // indented, it is a decorator in pasted code
		return "", "", fmt.Errorf("no role or file is called %s; the team has @%s", strings.Fields(message)[0], strings.Join(s.RolesBut(""), ", @"))
	}
	if text == "" {
		return "", "", errors.New("the message is empty; say what you want")
	}
	return role, text, nil
}

// Addressee splits a leading @name from a message, if it is one of some names. The longest wins.
func Addressee(names []string, message string) (found, text string) {
	text = message
	bare := strings.TrimSpace(message)
	rest := strings.TrimLeft(bare, "@＠")
	for _, name := range names {
		matches := rest != bare && len(rest) >= len(name) && strings.EqualFold(rest[:len(name)], name)
		if matches && !startsWithWord(rest[len(name):]) && len(name) > len(found) {
			found, text = name, phrase.Trim(strings.TrimPrefix(strings.TrimLeft(rest[len(name):], ":,：，"), " "))
		}
	}
	return found, text
}

func startsWithWord(text string) bool {
	return text != "" && text[0] < unicode.MaxASCII && (unicode.IsLetter(rune(text[0])) || unicode.IsDigit(rune(text[0])) || strings.ContainsAny(text[:1], "/._-"))
}
