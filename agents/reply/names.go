package reply

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// maxLabel is the length in bytes above which a line is not a label or a marker.
const maxLabel = 400

var (
	codeExtensions = strings.Fields(`py pyi pyw js mjs cjs jsx ts tsx go rs c h cc cpp hpp cs java kt kts swift rb php lua pl r
		dart scala ex exs hs zig vue svelte html htm css scss less sql`)
	scriptExtensions = strings.Fields("sh bash zsh bat cmd ps1")
	otherExtensions  = strings.Fields(`md markdown mdx rst txt json jsonl yaml yml toml ini cfg conf xml svg csv tsv mod sum lock
		properties gradle cmake mk proto graphql tf j2 jinja tmpl ejs tex service diff patch log in example typed`)
	shellLanguages  = strings.Fields("sh bash shell zsh console terminal shell-session cmd powershell")
	outputLanguages = strings.Fields("text txt plain plaintext output log tree pycon")

	plainName    = lazy.Regexp(`^(?:Makefile|Dockerfile(?:\.\w+)?|Gemfile|Procfile|Rakefile|Pipfile|LICENSE|README)$`)
	specialPath  = lazy.Regexp(`^(?:\.\./|\.\w+/|~/|/(?:etc|tmp|usr|var|home|root)/).*[^/]$|/.*\.[a-z]\w*$`)
	dotFile      = lazy.Regexp(`^\.[a-z][\w.-]+$`)
	productName  = lazy.Regexp(`^(?:Node|Vue|Next|Nuxt|React|Express|Three|D3)\.js$`)
	templateWord = lazy.Regexp(`^(?:FILE_?NAME|FILE_?PATH|<(?:file_?name|path)>)$`)

	placeholderPath = lazy.Regexp(`^(?:|\.\.\.|…|PATH|FILE|(?i:file_?name|file_?path)(?:\.ext)?|FILENAME\.\w+|文件名|文件路径|<.*>|\{.*\})$|(?:^|/)path/to/`)
)

func extension(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
}

func isMarkdown(lang string) bool { return lang == "markdown" || lang == "md" }

// isDocument reports whether a file may well hold fences of its own.
func isDocument(name string) bool {
	ext, base := extension(name), strings.ToUpper(path.Base(name))
	return isMarkdown(ext) || ext == "mdx" || ext == "rst" || base == "README" || base == "README.TXT"
}

func hasKnownExtension(name string) bool {
	ext := extension(name)
	return slices.Contains(codeExtensions, ext) || slices.Contains(scriptExtensions, ext) || slices.Contains(otherExtensions, ext)
}

// isFileName tells a path from a word, a dotted name such as os.path, or a route.
func isFileName(s string) bool {
	if len(s) > maxLabel || !hasPathShape(s) || productName().MatchString(s) {
		return false
	}
	base := path.Base(s)
	if hasKnownExtension(base) {
		return base != path.Ext(base)
	}
	return plainName().MatchString(base) || dotFile().MatchString(base) || specialPath().MatchString(s)
}

// unwrap removes the quotes, bold and backticks around a name.
func unwrap(s string) string {
	s = strings.Trim(s, " \t*`\"'“”‘’「」《》【】")
	if len(s) > 4 && strings.HasPrefix(s, "__") && strings.HasSuffix(s, "__") {
		return s[2 : len(s)-2]
	}
	return s
}

var (
	labelMarkup = strings.NewReplacer("*", "", "`", "", `\_`, "_", "：", ":", "（", "(", "）", ")")
	labelStart  = lazy.Regexp(`^[#\s\p{So}\x{FE0F}]*(?:[-+•=]+\s+|\d+[.)]\s+|[\d一二三四五六七八九十]+、\s*)?[\s\p{So}\x{FE0F}]*`)
	labelWord   = lazy.Regexp(`(?i)^(?:(?:(?:new|updated|fixed|corrected|final|test|source|file|name|filename|path|code)\b|文件(?:名称?|路径)?|路径|代码|测试文件)(?:\s*:\s*|\s+))+`)
	// fileLabel is the form that the prompts ask for, so its path may have any extension or none.
	fileLabel   = lazy.Regexp(`^File: +(\S*[^\s./])$`)
	labelTitle  = lazy.Regexp(`^(?:[^\s:]+ ?){1,3}:\s*(\S+)$|^(?:[^\s(]+ ?){1,4}\((\S+)\)$`)
	labelRemark = lazy.Regexp(`^(\S+?)(?:\s+\(.*\)|\([^()]*\)|\s+[-–—=]+(?:\s.*)?)$`)
	// notDelivery marks a line as being about a file, or about part of one.
	notDelivery = lazy.Regexp(`(?i)\b(?:review|bugs?|issues?|findings?|errors?|output|usage|run|snippet|excerpt|partial|diff|lines?|append|add to|continued|changes)\b|审查|评审|问题|输出|用法|运行|片段|部分|追加|第.{1,6}行`)
)

// labelPath returns the path of a line that does nothing but name a file.
func labelPath(line string) string {
	if line == "" || len(line) > maxLabel || strings.Contains(line, "```") {
		return ""
	}
	line = unescaped(line)
	s := labelMarkup.Replace(line)
	s = strings.TrimRight(s[len(labelStart().FindString(s)):], ": ")
	if templateWord().MatchString(s) {
		return s
	}
	if name := unwrap(s); isFileName(name) {
		return name
	}
	if name := freePath(line); name != "" {
		return name
	}
	if m := fileLabel().FindStringSubmatch(s); m != nil && hasPathShape(m[1]) {
		return m[1]
	}
	s = s[len(labelWord().FindString(s)):]
	names := []string{s}
	if m := labelRemark().FindStringSubmatch(s); m != nil {
		names = append(names, m[1])
	}
	if m := labelTitle().FindStringSubmatch(s); m != nil && (line[0] == '#' || strings.Contains(line, "**")) {
		names = append(names, m[1]+m[2])
	}
	for _, name := range names {
		if name = unwrap(name); isFileName(name) && !notDelivery().MatchString(strings.Replace(s, name, " ", 1)) {
			return name
		}
	}
	return ""
}

// sourceLabel returns the source file that a line of the form "File: x.py" names.
func sourceLabel(line string) string {
	if m := fileLabel().FindStringSubmatch(line); m != nil && isFileName(m[1]) && slices.Contains(codeExtensions, extension(m[1])) {
		return m[1]
	}
	return ""
}

func isCodeLanguage(lang string) bool {
	return lang != "" && !slices.Contains(slices.Concat(otherExtensions, shellLanguages, outputLanguages), lang)
}

var commentLine = lazy.Regexp(`^(?:#+|//+|--|;+|<!--|\{?/\*+)\s*(.*?)\s*(?:-->|\*+/\}?)?$`)

// commentPath returns the path in the comment that opens a block, below any shebang.
func (p page) commentPath(open int) string {
	i := p.below(open)
	if strings.HasPrefix(p.text(i), "#!") || p.text(i) == "<?php" {
		i++
	}
	if len(p.text(i)) > maxLabel || p.startsPatch(i) { // whose "--- a.py" looks like a comment in SQL
		return ""
	}
	if m := commentLine().FindStringSubmatch(p.text(i)); m != nil {
		return labelPath(m[1])
	}
	return ""
}
