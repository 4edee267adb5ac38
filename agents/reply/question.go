package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var (
	codeSpans = lazy.Regexp("(?s)```.*?```|\"\"\".*?\"\"\"|`[^`\n]*`")
	// A request in the form of a question wants work, unless the work is to explain.
	politeRequest  = lazy.Regexp(`(?i)^(please,? |(can|could|would|will) (you|we) (please )?|请你?|(你?能不能|你?能否|你?能|你?可以|可不可以)(帮我|帮忙)?|帮我)`)
	asksToBeTold   = lazy.Regexp(`(?i)^(what|why|how|where|when|which|who|explain|describe|summari[sz]e|tell me)\b|^(问|解释|说明一下|讲讲|讲一下|介绍|总结|告诉我|为什么|为何|什么|怎么|如何|哪)`)
	questionEnd    = lazy.Regexp(`[?？][*_)）"”]*(\s|$)|？|[吗呢]$`)
	sentenceEnd    = lazy.Regexp(`[.!]\s+|[。！\n]`)
	betweenClauses = lazy.Regexp(`[.!?,;:]\s+|[。！？，；：\n]|\s(?:and|then|so|but)\s`)
	asksForWork    = lazy.Regexp(`(?i)^((and|then|so|also|just) )*(fix|mend|add|change|make|update|remove|delete|write|implement|rename|refactor|correct|solve|repair)\b|^(并|然后|顺便|麻烦你?)?(修|改|加|添加|删|实现|解决|把)`)
	closingOffer   = lazy.Regexp(`(?i)^[*_\s]*((do you )?want me|would you like|(shall|should) i|(is there )?anything else|does (that|this) (help|answer)|你?需要我|要我|要不要|是否需要|还有)[^?？]*[?？][*_]*$`)
	heading        = lazy.Regexp(`(?m)^#+ .*$`)
)

// IsQuestion reports whether the human's words, in English or Chinese, want an answer rather than work.
func IsQuestion(words string) bool {
	words = strings.TrimSpace(codeSpans().ReplaceAllString(strings.ReplaceAll(words, "\r", ""), "code"))
	if slices.ContainsFunc(betweenClauses().Split(words, -1), wantsWork) {
		return false
	}
	if words, _, _ = strings.Cut(words, "\n\n"); politeRequest().MatchString(words) {
		return true
	}
	ends := questionEnd().FindAllStringIndex(words, -1)
	if len(ends) > 0 { // "Why does it crash? Fix it." wants work
		return ends[len(ends)-1][1] == len(words)
	}
	return asksToBeTold().MatchString(words) && !strings.HasPrefix(strings.ToLower(words), "when") && !sentenceEnd().MatchString(strings.TrimRight(words, "。"))
}

func wantsWork(clause string) bool {
	clause = strings.TrimLeft(clause, "-*… \t")
	if polite := politeRequest().FindString(clause); polite != "" {
		return !asksToBeTold().MatchString(clause[len(polite):])
	}
	return asksForWork().MatchString(clause)
}

// Asks reports whether a role's reply needs an answer. An offer of more help at its end needs none.
func Asks(text string) bool {
	text = strings.TrimSpace(heading().ReplaceAllString(codeSpans().ReplaceAllString(text, "code"), ""))
	if ends := sentenceEnd().FindAllStringIndex(text, -1); len(ends) > 0 {
		if last := ends[len(ends)-1][1]; closingOffer().MatchString(text[last:]) {
			text = text[:last]
		}
	}
	return questionEnd().MatchString(text)
}
