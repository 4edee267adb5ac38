package reply

import (
	"strings"

	"teamtui/internal/lazy"
)

// The parts of a remark that stands in for code. They are narrow because
// "the other fields stay the same" is an ordinary comment.
const (
	dots     = `(?:\.{3,}|…+|。。。)`
	earlier  = `(?:(?:keep|all|the|your) )*(?:rest of|remainder of|remaining|existing|previous|original|unchanged|other)`
	codeNoun = `(?:code|implementation|methods?|functions?|class(?:es)?|imports|logic|tests|styles|routes)`
	asBefore = `(?:(?:remains?|stays?|is|are|goes|go|kept) )?(?:(?:the )?same(?: as before)?|unchanged|as before|as is|omitted|here)`
)

var (
	elision = lazy.Regexp(`(?i)^(?:` + strings.Join([]string{
		dots + `.*(?:\b(?:rest|existing|unchanged|remaining|same|previous|omitted|other|more|as before|code)\b|其余|其他|其它|省略|不变|原有|现有|同上).*`,
		earlier + ` (?:\S+ ){0,3}` + codeNoun + `(?: ` + asBefore + `| ?` + dots + `)`,
		`(?:the |keep )?(?:rest of(?: the| your)?|existing|unchanged|previous) (?:code|implementation)`,
		`(?:the )?(?:rest(?: of (?:the |this )?(?:file|module|script|document|readme|content))?|everything else|code) ` + asBefore,
		`(?:the )?rest of (?:the )?(?:file|class|module) ?` + dots,
		`same as before|.*\b(?:omitted|truncated) for brevity\b.*`,
		`(?:其余|其他|其它|剩余|以下|以上|原有|现有|之前)的?(?:.{0,8}(?:代码|部分|内容|方法|函数|逻辑|实现))?(?:均|都)?(?:保持)?(?:不变|省略|同上|略)`,
		`(?:原有|现有|其余)的?代码|(?:此处|这里)省略.*|省略.{0,8}(?:代码|部分|方法|函数|实现)|代码(?:不变|同上|省略)`,
	}, "|") + `)[ .。…]*$`)
	onlyDots    = lazy.Regexp(`^` + dots + `+$`)
	placeholder = lazy.Regexp(`(?i)^(?:replace .{0,30}\bwith (?:the|your) (?:actual|specific|real|own) (?:implementation|code|logic)|` +
		`(?:your (?:code|implementation)(?: goes)?|(?:code|implementation) goes) here)[ .]*$`)
	echoedForm = lazy.Regexp(`(?i)^(?:CODE|<?(?:the )?(?:whole|entire|full|complete) file(?: content)?>?|<(?:code|content)>)$`)
	codeLike   = lazy.Regexp(`[=,:;'"]|^\.\.\.  |^[(\[]\.\.\.\w+[)\]]|\w\(`)
	emptyBody  = lazy.Regexp(`^(?:\.\.\.|pass)\s+(#.*)$`)
	patchLine  = lazy.Regexp(`(?m)^(?:<{7} (?:SEARCH|ORIGINAL)|>{7} (?:REPLACE|UPDATED))\s*$|\A(?:--- .*\n\+\+\+ .*\n)?@@ -\d`)
)

// gaps returns the first line that stands for code left out, and the first
// that stands for code never written. In a document a bare "# ..." is taken to
// be part of an example.
func gaps(content string, document bool) (elided, unwritten string) {
	if whole := strings.TrimSpace(content); echoedForm().MatchString(whole) {
		return "", whole
	}
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		said, comment := remark(line)
		switch {
		case said == "":
		case comment && !document && placeholder().MatchString(said):
			return elided, line
		case elided == "" && (elision().MatchString(said) || comment && !document && onlyDots().MatchString(said)):
			elided = line
		}
	}
	return elided, ""
}

// remark returns the words of a line that is a comment, an aside in brackets,
// or text after an ellipsis.
func remark(line string) (said string, comment bool) {
	if line == "" || len(line) > maxLabel {
		return "", false
	}
	if m := emptyBody().FindStringSubmatch(line); m != nil {
		line = m[1]
	}
	if m := commentLine().FindStringSubmatch(line); m != nil {
		return strings.Trim(m[1], "()[]（）"), true
	}
	for _, start := range []string{"... ", "…", "(", "[", "（", "其余", "其他"} {
		// Spread syntax and doctest lines also start with dots, but hold code.
		if strings.HasPrefix(line, start) && !codeLike().MatchString(line) {
			return strings.Trim(line, "()[]（）"), false
		}
	}
	return "", false
}

func isPatch(lang, name, content string) bool {
	ext := extension(name)
	head, _, _ := strings.Cut(content[:min(len(content), maxLabel)], "@@")
	patchesItself := strings.Contains(head, name) && newPage(content).startsPatch(0) // a test's data may be a patch of another file
	return ext != "diff" && ext != "patch" && (lang == "diff" || patchesItself || !isDocument(name) && patchLine().MatchString(content))
}
