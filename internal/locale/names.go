package locale

import "strings"

// Name translates a word that programs and models know in English: a built-in step, role, heading, choice or tool.
// It also takes a task's step, such as code.T1, and several names with ", " between them. Any other word stays.
func Name(name string) string {
	if !speaksChinese.Load() {
		return name
	}
	names, isKnown := strings.Split(name, ", "), false
	for i, one := range names {
		base, _, _ := strings.Cut(one, ".")
		if translation, found := chinese().names[base]; found {
			names[i], isKnown = translation+one[len(base):], true
		}
	}
	if !isKnown {
		return name
	}
	return strings.Join(names, "、")
}

// Typed gives a name as it is typed, followed by its translation if it has one.
func Typed(name string) string {
	if translated := Name(name); translated != name {
		return name + " " + translated
	}
	return name
}

// List translates the count that ends a text from phrase.Listed, and keeps the items.
func List(listed string) string {
	rest, isCut := strings.CutSuffix(listed, " more")
	at := strings.LastIndex(rest, " and ")
	if !isCut || at < 0 || !isNumber(rest[at+len(" and "):]) {
		return listed
	}
	return F("%s and %d more", rest[:at], verbatim(rest[at+len(" and "):]))
}

// Fence translates the words with which a reply says what a block is for, as in "sh check AC1". Languages and paths stay.
func Fence(info string) string {
	words := strings.Split(info, " ")
	for i, word := range words {
		switch key, _, _ := strings.Cut(word, "="); key {
		case "text", "files", "path", "run", "check", "serve", "cell":
			words[i] = Name(key) + word[len(key):]
		}
	}
	return strings.Join(words, " ")
}
