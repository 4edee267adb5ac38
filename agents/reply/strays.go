package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// minStrayLines is the length from which code that defines nothing, such as a style sheet, counts as a file.
const minStrayLines = 5

var (
	// quotesCode is how a sentence shows code that is not being delivered.
	quotesCode = lazy.Regexp(`(?i)\b(?:examples?|e\.g|like|samples?|try|tried|you (?:can|could|may)|call(?:ed|ing)? it|use it|before|old|previous(?:ly)?|was|instead|alternative(?:ly)?|` +
		`would|verif\w+|tested|reproduc\w+|assum\w+|expects?|output|usage|how to|snippet|signatures?|interface)\b|示例|例如|比如|用法|使用|调用|输出|可以|原来|之前|修改前|验证|复现|假设|接口|片段`)
	fileLanguages = strings.Fields("toml dockerfile makefile")
	isFileOfData  = lazy.Regexp(`"(?:dependencies|devDependencies|scripts|compilerOptions)"\s*:|\A[^{]*\{\s*[\w-]+ *:[^{}]*\}`)
)

// noteUnnamed records an unmarked block that may have been meant as a file.
func (r *reader) noteUnnamed(b block) {
	body := r.body(b)
	isSource := looksLikeSource(b.lang, body)
	if isSource || isDiffLanguage(b.lang) {
		r.Unnamed++
	}
	isCode := slices.Contains(codeExtensions, extensionOf(b.lang)) || slices.Contains(fileLanguages, b.lang)
	isFile := isSource || isCode && strings.Count(body, "\n") >= minStrayLines || (b.lang == "json" || b.lang == "css") && isFileOfData().MatchString(body)
	if lead := r.text(r.above(b.open)); isFile && !quotesCode().MatchString(LastSentence(lead)) {
		r.Strays = append(r.Strays, body)
	}
}
