package reply

import (
	"fmt"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

type kind int

const (
	proseBlock kind = iota
	fileBlock
	commandBlock
	editBlock
	movesBlock
	patchBlock
	thoughtBlock
)

type ending int

const (
	closed ending = iota
	cutOff
	unclear
)

// Words that end an info string. Format writes them where a plain block would
// not read back exactly.
const (
	literalWord        = "literal"
	noFinalNewlineWord = "no-final-newline"
)

// block is a fenced block, a patch or a run of edits with no fence, or a thought.
type block struct {
	kind   kind
	ending ending
	fence  fence
	// Lines: the body lies between open and close. From first to last also
	// takes in the label, and leaves out a close that is missing.
	first, open, close, last int

	lang           string
	path           string
	rival          string // a second name that contradicts path
	explicit       bool   // the info string says what the block is
	literal        bool   // no guess applies to the path or the body
	noFinalNewline bool
	hunks          []hunk
}

func (b block) String() string {
	if b.path != "" {
		return fmt.Sprintf("the block for %q", b.path)
	}
	return fmt.Sprintf("the block at line %d", b.open+1)
}

func (p page) blocks() []block {
	var all []block
	neverClosed := map[string]bool{}
	for i := 0; i < len(p.lines); i++ {
		var b block
		if f, ok := p.fenceAt(i); ok {
			b = p.opening(i, f)
		} else if isSearchMarker(p.text(i)) {
			b = p.unfencedEdits(i)
		} else {
			if b, ok = p.thoughtAt(i, neverClosed); !ok && p.startsPatch(i) {
				b, ok = p.unfencedPatch(i), true
			}
			if ok {
				all, i = append(all, b), b.last
			}
			continue
		}
		switch b.kind {
		case editBlock:
			p.readHunks(&b)
		case patchBlock:
			b.close, b.ending = p.closePatch(b)
		default:
			b.close, b.ending = p.findClose(b)
		}
		b.last = b.close
		if b.ending != closed {
			b.last--
		}
		if b.kind == fileBlock && !b.explicit && isIllustration(b.lang, b.path, p.body(b)) {
			b.kind = proseBlock
		}
		all = append(all, b)
		i = b.last
	}
	return all
}

// opening tells what the fence at line i opens, from its info string, the line
// above it and the first lines inside.
func (p page) opening(i int, f fence) block {
	b := parseInfo(f.info)
	b.fence, b.first, b.open = f, i, i
	if b.kind == commandBlock || b.kind == movesBlock || b.literal {
		return b
	}
	above := p.above(i)
	label := labelPath(p.text(above))
	if label != "" && (!b.explicit || label == b.path) {
		b.first = above
	}
	if !b.explicit {
		b.name(label)
		if before := p.text(above - 1); label != "" && listMarker().MatchString(before) {
			b.name(labelPath(before)) // the end of a list of files labels nothing
		}
		// In markdown, "# todo.py" is a title.
		if name := p.commentPath(i); isDocument(name) || !isMarkdown(b.lang) && !isDocument(b.path) {
			b.name(name)
		}
		// The label itself may have slipped inside. It is no line of a program.
		if name := sourceLabel(p.text(i + 1)); name != "" && b.path == "" && isCodeLanguage(b.lang) {
			b.name(name)
			b.open = p.below(i+1) - 1
		}
	}
	if p.startsHunk(p.below(b.open)) {
		b.kind = editBlock
	} else if b.kind == proseBlock && p.holdsPatch(i) {
		b.kind = patchBlock
	}
	return b
}

// name gives the block a path. Of "a.py" and "src/a.py" the fuller one holds.
func (b *block) name(path string) {
	switch {
	case path == "" || path == b.path || strings.HasSuffix(b.path, "/"+path):
	case b.path == "" || strings.HasSuffix(path, "/"+b.path):
		b.kind, b.path = fileBlock, path
	default:
		b.rival = path
	}
}

var (
	pathAttribute  = lazy.Regexp(`(?i)(?:^|[\s,:{])(?:path|file|file_?name|file_?path|文件名?|路径)\s*[=:：]\s*(.*)$`)
	titleAttribute = lazy.Regexp(`(?i)\b(?:title|name)=`)
	nextAttribute  = lazy.Regexp(`\s+\w+=.*$`)
	commandInfo    = lazy.Regexp(`(?i)^(?:\w+[\s:]+)?(run|check|serve|cell)(?:[\s:：,(（]|$)`)
)

func parseInfo(info string) block {
	var b block
	if info == "" {
		return b
	}
	info, b.noFinalNewline = strings.CutSuffix(info, " "+noFinalNewlineWord)
	info, b.literal = strings.CutSuffix(info, " "+literalWord)
	lang, rest := info, ""
	if i := strings.IndexAny(info, " \t:"); i >= 0 {
		lang, rest = info[:i], info[i+1:]
	}
	b.lang = strings.ToLower(lang)
	if m := pathAttribute().FindStringSubmatch(info); m != nil {
		b.kind, b.explicit, b.path = fileBlock, true, attributeValue(m[1], b.literal)
		return b
	}
	if strings.EqualFold(info, movesInfo) {
		b.kind, b.explicit = movesBlock, true
		return b
	}
	if commandInfo().MatchString(info) {
		b.kind, b.explicit = commandBlock, true
		return b
	}
	b.literal = false
	if name := unwrap(titleAttribute().ReplaceAllString(rest, "")); isFileName(name) || strings.HasSuffix(rest, `"`+name+`"`) && isFreeName(name) {
		b.name(name)
	} else if strings.ContainsAny(lang, "./") && isFileName(lang) {
		b.lang = ""
		b.name(lang)
	}
	return b
}

func attributeValue(value string, literal bool) string {
	if exact, err := strconv.Unquote(value); literal && err == nil {
		return exact
	}
	if strings.IndexAny(value, "\"'`") == 0 {
		if quoted, _, ok := strings.Cut(value[1:], value[:1]); ok {
			return quoted
		}
	}
	return unwrap(nextAttribute().ReplaceAllString(value, ""))
}
