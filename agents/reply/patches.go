package reply

import (
	"slices"
	"strings"

	"teamtui/agents/patchtext"
	"teamtui/internal/lazy"
)

// Patch is a unified diff, or a patch in the form of apply_patch. It may only report a change that is already made,
// which the reply alone does not tell. So its Text is still in the prose.
type Patch struct {
	Text  string
	Files []patchtext.File
}

var (
	patchCommand = lazy.Regexp(`^apply_?patch\b.*<<`)
	showsPatch   = lazy.Regexp(`(?i)\b(?:(?:an|for) example|example (?:patch|diff)|e\.g|for instance|such as|(?:this|the|following) (?:format|form|syntax)|(?:an?|each|every) (?:\w+ )?(?:patch|diff) (?:looks|is|has)|` +
		`alternatively|you could|optional(?:ly)?|if you (?:want|prefer|like))\b|例如|比如|示例|格式(?:如下|是)|也可以|可选`)
)

func isDiffLanguage(lang string) bool { return lang == "diff" || lang == "patch" || lang == "udiff" }

// startsPatch reports whether a patch of either form begins at line i.
func (p page) startsPatch(i int) bool {
	line := p.text(i)
	if strings.EqualFold(line, patchtext.Begin) {
		return strings.HasPrefix(p.text(p.below(i)), "*** ")
	}
	return strings.HasPrefix(line, "diff --git ") && patchtext.IsDiffHeader(p.text(i+1)) ||
		strings.HasPrefix(line, "--- ") && strings.HasPrefix(p.text(i+1), "+++ ") && strings.HasPrefix(p.text(i+2), "@@")
}

// holdsPatch reports whether the fence at line i opens with a patch.
func (p page) holdsPatch(i int) bool {
	if i = p.below(i); strings.HasPrefix(p.text(i), "apply") && patchCommand().MatchString(p.text(i)) {
		i++
	}
	return p.startsPatch(i)
}

// closePatch returns the fence that closes a patch. One in the patched file has a mark before it, if only a space.
func (p page) closePatch(b block) (int, ending) {
	for i := b.open + 1; i < len(p.lines); i++ {
		if f, ok := p.fenceAt(i); ok && f.info == "" && b.fence.rivals(f) && f.indent <= b.fence.indent {
			return i, closed
		}
	}
	return len(p.lines), cutOff
}

// unfencedPatch returns the patch that starts at line i.
func (p page) unfencedPatch(i int) block {
	b := block{kind: patchBlock, first: i, open: i}
	if !strings.EqualFold(p.text(i), patchtext.Begin) {
		length, _ := patchtext.DiffLength(p.lines[i:]) // takePatch reports the error
		b.close = i + length - 1
	} else if end := slices.IndexFunc(p.lines[i:], func(line string) bool { return strings.EqualFold(strings.TrimRight(line, " \t\r"), patchtext.End) }); end >= 0 {
		b.close = i + end
	} else {
		b.close, b.ending = len(p.lines), cutOff
	}
	b.last = min(b.close, len(p.lines)-1)
	return b
}

func (r *reader) takePatch(b block) {
	if showsPatch().MatchString(LastSentence(r.text(r.above(b.first)))) {
		return
	}
	if b.ending != closed {
		r.endsInside(b, editForm)
		return
	}
	text := strings.TrimSpace(strings.ReplaceAll(strings.Join(r.lines[b.first:b.last+1], "\n"), "\r\n", "\n"))
	body, parse := text, patchtext.ParseDiff
	if b.fence.size > 0 {
		body = r.body(b)
	}
	if first := firstCommand(body); !strings.HasPrefix(first, "diff ") && !strings.HasPrefix(first, "--- ") {
		parse = patchtext.Parse
	}
	files, err := parse(body)
	if err == nil && b.fence.size == 0 && patchtext.IsDiffHeader(body) {
		_, err = patchtext.DiffLength(r.lines[b.first:])
	}
	if err != nil {
		r.problem("The patch at line %d was not taken: %v.", b.open+1, err)
		return
	}
	if !slices.ContainsFunc(r.Patches, func(earlier Patch) bool { return earlier.Text == text }) {
		r.Patches = append(r.Patches, Patch{text, files})
	}
}
