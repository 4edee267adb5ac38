package keymap

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"teamtui/internal/locale"
)

var (
	modifiers = []string{"ctrl", "alt", "shift", "super"} // in the order in which Bubble Tea names them
	named     = []string{"enter", "tab", "esc", "space", "backspace", "delete", "insert", "up", "down", "left", "right", "home", "end", "pgup", "pgdown"}

	modifierSpellings = map[string]string{
		"c": "ctrl", "ctl": "ctrl", "control": "ctrl", "a": "alt", "m": "alt", "meta": "alt", "opt": "alt", "option": "alt",
		"s": "shift", "cmd": "super", "command": "super", "win": "super",
	}
	keySpellings = map[string]string{
		"return": "enter", "ret": "enter", "cr": "enter", "escape": "esc", "spc": "space", "bs": "backspace", "del": "delete", "ins": "insert",
		"pageup": "pgup", "pagedown": "pgdown", "pgdn": "pgdown", "↑": "up", "↓": "down", "←": "left", "→": "right", "plus": "+", "minus": "-",
	}
	// twins are sent by most terminals as the same byte as another key.
	twins = map[string]string{"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+[": "esc", "ctrl+/": "ctrl+_"}
)

// parse reads a key as people write it: Ctrl-R, ctrl+r, <c-r> or ^R. Only a letter on its own keeps its case.
func parse(written string) (string, error) {
	held, key := split(written)
	if utf8.RuneCountInString(key) > 1 || len(held) > 0 {
		key = strings.ToLower(key)
	}
	if len(key) > 1 {
		key = strings.NewReplacer(" ", "", "_", "", "-", "").Replace(key)
	}
	key = cmp.Or(keySpellings[key], key)
	if !isPrintable(key) && !slices.Contains(named, key) && !isFunctionKey(key) {
		return "", locale.Errorf("%q is not a key; write one such as x, ctrl+r, alt+enter or f2, or a list such as [x, f2]", written)
	}
	if slices.Equal(held, []string{"shift"}) && utf8.RuneCountInString(key) == 1 {
		if strings.ToUpper(key) == key {
			return "", locale.Errorf("%q depends on the keyboard; write the sign that it types", written)
		}
		return strings.ToUpper(key), nil
	}
	held = slices.DeleteFunc(slices.Clone(modifiers), func(modifier string) bool { return !slices.Contains(held, modifier) })
	key = strings.Join(append(held, key), "+")
	if twin := twins[key]; twin != "" {
		return "", locale.Errorf("terminals send %s as %s; write that, or choose another key", key, twin)
	}
	return key, nil
}

// split parts the modifiers from the key.
func split(written string) (held []string, key string) {
	key = cmp.Or(strings.TrimSpace(written), strings.Replace(written, " ", "space", 1))
	if len(key) > 2 && key[0] == '<' && key[len(key)-1] == '>' {
		key = key[1 : len(key)-1]
	}
	if len(key) == 2 && key[0] == '^' {
		return []string{"ctrl"}, key[1:]
	}
	for {
		at := strings.IndexAny(key, "+-")
		if at <= 0 {
			return held, key
		}
		word := strings.ToLower(strings.TrimSpace(key[:at]))
		if word = cmp.Or(modifierSpellings[word], word); !slices.Contains(modifiers, word) {
			return held, key
		}
		held, key = append(held, word), strings.TrimSpace(key[at+1:])
	}
}

func isFunctionKey(key string) bool {
	n, _ := strconv.Atoi(strings.TrimPrefix(key, "f"))
	return n >= 1 && n <= 24 && key == "f"+strconv.Itoa(n)
}

func isPrintable(key string) bool {
	letter, size := utf8.DecodeRuneInString(key)
	return key == "space" || size > 0 && size == len(key) && unicode.IsPrint(letter)
}

// Short gives a key as lists and hints show it.
func Short(key string) string {
	return cmp.Or(map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}[key], key)
}

// InProse gives a key as a sentence names it, such as Ctrl-S.
func InProse(key string) string {
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	words, key := split(key)
	words = append(words, key)
	for i, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		words[i] = string(unicode.ToUpper(first)) + word[size:]
	}
	return strings.Join(words, "-")
}
