package rehearsal

import (
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

const (
	markForm       = "zq%dqz"
	shortestSecret = 12  // bytes; a shorter text turns up by chance
	secretsKept    = 200 // the latest, so that a long game costs no more for each frame
)

var mark = lazy.Regexp(`zq\d+qz`)

// knowledge follows who may know what: the free texts of each seat's moves, and what is told to only some.
// Only a tell passes either on, so to find one in a seat's ask or view before that is a leak.
// It cannot know that something which a world tells to all was meant to be secret.
type knowledge struct {
	knowers map[string][]string // by mark or secret
	secrets []string
}

func (k *knowledge) learn(text string, seats ...string) {
	if k.knowers == nil {
		k.knowers = map[string][]string{}
	}
	for _, seat := range seats {
		if !slices.Contains(k.knowers[text], seat) {
			k.knowers[text] = append(k.knowers[text], seat)
		}
	}
}

func (k *knowledge) follow(e Exchange) error {
	seats := e.Frame.SeatsAfter(e.Request)
	for seat, move := range e.Request.Actions {
		for _, found := range mark().FindAllString(string(move), -1) {
			k.learn(found, seat)
		}
	}
	for _, tell := range e.Frame.Tell {
		if text := strings.TrimSpace(tell.Text); !tell.To.All && len(text) >= shortestSecret && !slices.Contains(k.secrets, text) {
			k.secrets = append(k.secrets[max(len(k.secrets)-secretsKept, 0):], text)
		}
	}
	for _, tell := range e.Frame.Tell {
		hearers := slices.DeleteFunc(slices.Clone(seats), func(seat string) bool { return !tell.To.Has(seat) && seat != tell.From })
		for _, found := range k.within(tell.Text) {
			k.learn(found, hearers...)
		}
	}
	if e.Frame.Result != nil {
		return nil
	}
	return k.leakIn(e.Frame, seats)
}

func (k *knowledge) leakIn(frame world.Frame, seats []string) error {
	for _, ask := range frame.Ask {
		if secret := k.unknownTo(ask.Seat, ask.Prompt+"\n"+string(ask.Action)); secret != "" {
			return locale.Errorf("a leak: the ask of %s holds %q, which that seat was never told", ask.Seat, secret)
		}
	}
	for _, seat := range seats {
		for _, view := range frame.View.For(seat) {
			var rows []string
			for _, row := range view.Rows {
				rows = append(rows, row.Text())
			}
			if secret := k.unknownTo(seat, strings.Join(rows, "\n")); secret != "" {
				return locale.Errorf("a leak: the view for %s shows %q, which that seat was never told; give that view a `to`", seat, secret)
			}
		}
	}
	return nil
}

func (k *knowledge) within(text string) []string {
	found := mark().FindAllString(text, -1)
	for _, secret := range k.secrets {
		if strings.Contains(text, secret) {
			found = append(found, secret)
		}
	}
	return found
}

func (k *knowledge) unknownTo(seat, text string) string {
	for _, found := range k.within(text) {
		if !slices.Contains(k.knowers[found], seat) {
			return phrase.Clip(found, 60)
		}
	}
	return ""
}
