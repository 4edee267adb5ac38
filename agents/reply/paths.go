package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Web frameworks put routes into paths: app/(shop)/[id]/page.tsx, routes/+page.svelte, routes/($lang).$id.tsx.

var (
	pathCharacters = lazy.Regexp(`^[\pL\pN\pM_.~/\\@+\[\](){}$=%&-]+$`)
	// notPath finds a call or a remark, a shell variable, an assignment and a template's field.
	notPath = lazy.Regexp(`[^/.()\\{]\(|^\([^$/]*$|^\$[A-Z({]|^[^/\[]*=|^[^/]*\{[^$]|\{\{`)
	// labelledPath is "File:" with anything that could be a name in a file manager.
	labelledPath = lazy.Regexp(`(?i)^(?:(?:new |updated )?file(?: ?name)?|path|文件(?:名称?|路径)?|路径) ?: *(\S.*)$`)
	freeName     = lazy.Regexp(`^[\pL\pN\pM_.~/\\@+\[\](){}$=%&'#,（） -]+$`)
	inFolder     = lazy.Regexp(`^[a-z_.][\w.-]*/`)
	// startsPhrase finds words about a file, which are no part of its name.
	startsPhrase = lazy.Regexp(`(?i)^(?:the|an?|see|for|in|of|to|and|updated?|fixed|corrected|modified|revised|create|edit)\s|^(?:new|final|test|source|code)\s(?:.*\s)?(?:for|of|in|file)\s|^\p{Han}+ [\w./-]+$|^\(.*\) | - `)
)

// hasPathShape reports whether a word could be a path.
func hasPathShape(s string) bool {
	return pathCharacters().MatchString(s) && !notPath().MatchString(s) && isBalanced(s)
}

func isBalanced(s string) bool {
	return strings.Count(s, "(") == strings.Count(s, ")") && strings.Count(s, "{") == strings.Count(s, "}")
}

// isFreeName reports whether words that are offered as a path are one path, spaces and all.
func isFreeName(s string) bool {
	words := strings.Fields(s)
	if len(s) > maxLabel || !freeName().MatchString(s) || !hasKnownExtension(s) || !isBalanced(s) || strings.HasPrefix(s, "$") {
		return false
	}
	isOwnFile := func(word string) bool { return isFileName(strings.TrimSuffix(word, ",")) }
	return !slices.ContainsFunc(words[:len(words)-1], isOwnFile) && !startsPhrase().MatchString(s) && !isCommandLine(s)
}

// freePath returns a name with spaces or other signs of prose, where a line leaves no doubt that it is a path:
// after "File:", in a folder, or in backticks and unlike a command.
func freePath(line string) string {
	s := strings.NewReplacer("*", "", "`", "", `\_`, "_", "：", ":").Replace(line)
	s = strings.TrimRight(s[len(labelStart().FindString(s)):], ": ")
	m := labelledPath().FindStringSubmatch(s)
	if m != nil {
		s = m[1]
	}
	s = unwrap(s)
	isQuoted := s != "" && strings.Contains(line, "`"+s+"`") && (s[0] < 'a' || s[0] > 'z')
	if (m != nil || isQuoted || inFolder().MatchString(s)) && isFreeName(s) {
		return s
	}
	return ""
}

// unescaped drops the backslashes with which markdown keeps brackets from being a link.
func unescaped(line string) string {
	if !strings.Contains(line, `\]`) && !strings.Contains(line, `\)`) {
		return line
	}
	return strings.NewReplacer(`\[`, "[", `\]`, "]", `\(`, "(", `\)`, ")").Replace(line)
}
