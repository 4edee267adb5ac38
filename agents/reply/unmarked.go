package reply

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var (
	mention = lazy.Regexp(`[\w./-]*\w\.\w+|\b(?:Makefile|Dockerfile)\b|\p{Han}+\.\w+`)
	// delivers is how a sentence hands over a whole file, as against a few lines.
	delivers = lazy.Regexp(`(?i)\b(?:create|save|paste|put|write|here(?: is|['’]s| are)|below is|called|named|contents? of|code (?:for|of|to|in|into)|` +
		`complete|full|whole|entire|updated|corrected|existing code)\b|创建|新建|保存|写入|完整|(?:内容|代码)(?:如下|[:：])|以下是|下面是|修改后`)
	savesAbove  = lazy.Regexp(`(?i)\b(?:save|put|paste|copy) (?:it|this|that|the (?:above|code|script|file|program))\b|(?:上述|以上|上面|这段|该|此|其).{0,8}(?:保存|写入)|保存(?:为|成)`)
	showsUse    = lazy.Regexp(`(?i)\b(?:output|prints?|usage|how to use|snippet|signatures?|interface|structure|lines?)\b|输出|用法|片段|接口|结构`)
	showsSample = lazy.Regexp(`(?i)\b(?:example|e\.g|like|format|sample|run|result)\b|示例|例如|格式|运行|结果`)
	inlineOpen  = lazy.Regexp("[^`\\s]\\s*`{3,}\\w+ (?:path=[^`\\s]+|run|check(?: AC\\d+)*)$")
)

// findUnmarkedFiles reports blocks that were meant to be delivered but are not
// marked so. Leaving them as prose would lose work without a word.
func (r *reader) findUnmarkedFiles(blocks []block) {
	_, _, wrapped := r.wrapper()
	from := 0
	for _, b := range blocks {
		for i := from; i < b.open; i++ {
			if strings.Contains(r.lines[i], "```") && inlineOpen().MatchString(r.text(i)) {
				r.ambiguous("The fence at line %d follows other text; start each fence on a line of its own.", i+1)
			}
		}
		switch {
		case b.kind != proseBlock:
		case (wrapped || b.ending == cutOff) && r.holdsMarkedBlock(b):
			r.ambiguous("Files or commands are inside %s, which is not marked; %s, and put no fence around those blocks.", b, fileForm)
		default:
			if name := r.sentencePath(b, from); name != "" && !r.given[path.Clean(name)] {
				r.ambiguous("%q is named only in the text near %s; %s.", name, b, fileForm)
			}
		}
		from = b.last + 1
	}
}

func (p page) holdsMarkedBlock(b block) bool {
	for i := b.open + 1; i < b.close; i++ {
		if f, ok := p.fenceAt(i); ok && parseInfo(f.info).explicit {
			return true
		}
	}
	return false
}

// sentencePath returns the file that the prose around an unmarked block says
// the block is. That prose starts at line from.
func (p page) sentencePath(b block, from int) string {
	var names []string
	if above := p.above(b.open); above >= from && !showsUse().MatchString(p.text(above)) {
		lead := p.text(above)
		if delivers().MatchString(lead) {
			names = mention().FindAllString(lead, 8)
		}
		if title := p.above(above); title >= from && headingLevel(p.text(title)) > 0 && !listMarker().MatchString(lead) {
			names = append(names, labelPath(p.text(title)))
		}
		if showsSample().MatchString(lead) && (b.lang == "" || !slices.Contains(codeExtensions, extensionOf(b.lang))) {
			names = nil
		}
	}
	if after := p.text(p.below(b.last)); savesAbove().MatchString(after) {
		names = append(names, mention().FindAllString(after, 8)...)
	}
	for _, name := range names {
		if isFileName(name) && languageFits(b.lang, name) && !isIllustration(b.lang, name, p.body(b)) {
			return name
		}
	}
	return ""
}

// languages gives the name that a fence uses for an extension, where they differ.
var languages = map[string]string{
	"py": "python", "js": "javascript", "ts": "typescript", "rs": "rust", "rb": "ruby", "kt": "kotlin",
	"cs": "csharp", "md": "markdown", "yml": "yaml", "txt": "text", "sh": "bash",
}

func extensionOf(lang string) string {
	for ext, name := range languages {
		if name == lang {
			return ext
		}
	}
	return lang
}

func languageFits(lang, name string) bool {
	return lang == "" || lang == extension(name) || extensionOf(lang) == extension(name) || strings.EqualFold(lang, name)
}

var treeLine = lazy.Regexp("(?m)^[ \t│|]*(?:[├└]─|[|+`]-- )|^\\s*[\\w.-]+/$")

// isIllustration reports whether a block near a file's name shows how to run
// the file, where it lies or what it prints, and so is not the file.
func isIllustration(lang, name, body string) bool {
	ext := extension(name)
	code := slices.Contains(codeExtensions, ext)
	shell, output := slices.Contains(shellLanguages, lang), slices.Contains(outputLanguages, lang)
	if lang != "" && !shell && !output {
		return false
	}
	if code && lang != "" {
		return true
	}
	trees := len(treeLine().FindAllStringIndex(body, -1))
	if (code || isDocument(name)) && trees > 0 && 2*trees >= strings.Count(body, "\n") {
		return true
	}
	first := firstCommand(body)
	if slices.Contains(scriptExtensions, ext) || strings.HasPrefix(body, "#!") {
		return strings.HasPrefix(first, "$ ") || isCommandLine(first) && strings.Contains(first, path.Base(name))
	}
	return strings.HasPrefix(first, "$ ") || strings.HasPrefix(first, ">>> ") || strings.HasPrefix(first, "Traceback (") ||
		isCommandLine(first) && (shell || code || strings.Contains(first, path.Base(name)))
}

// firstCommand is the first line that is neither blank nor a shell comment.
func firstCommand(body string) string {
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}

// definition matches a line at the left margin that defines something.
var definition = lazy.Regexp(`(?m)^(?:(?:export|default|async|pub|public|static|final|local) )*(?:def|class|func|function|fn|fun|package|struct|interface|module) [\w(]|` +
	`^(?:export )?const \w+ = .*=>|^(?:int|void) \w+\(|^(?i:<!doctype html|<html)`)

// looksLikeSource reports whether an unmarked block could be a whole file of code.
func looksLikeSource(lang, body string) bool {
	return slices.Contains(codeExtensions, extensionOf(lang)) && definition().MatchString(body)
}
