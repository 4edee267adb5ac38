package verdict

import (
	"strings"

	"teamtui/internal/lazy"
)

var (
	pythonHeader = lazy.Regexp(`^(?:async\s+)?(def|class)\s+([\pL\pN_]+)(.*)`)
	pythonHelper = lazy.Regexp(`fixture|@property|nottest|contextmanager`)
)

// pythonTests finds the test functions at the top of a file, and the methods of its test classes.
func pythonTests(code string) (found []span) {
	type block struct {
		indent     int
		holdsTests bool
		test       int            // its place in found, from 1
		places     map[string]int // likewise, of the tests that it holds
	}
	open := []block{{indent: -1, holdsTests: true, places: map[string]int{}}}
	decorated, uses := -1, countWords(code)
	for from, to := range logicalLines(code) {
		line := strings.TrimLeft(code[from:to], " \t")
		indent := to - from - len(line)
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		if strings.HasPrefix(line, "@") {
			if decorated < 0 {
				decorated = from
			}
			continue
		}
		if decorated < 0 {
			decorated = from
		}
		this := block{indent: indent}
		if m := pythonHeader().FindStringSubmatch(line); m != nil && open[len(open)-1].holdsTests {
			if m[1] == "class" {
				// One that nothing uses is no helper or base, so its tests are meant to run.
				this.holdsTests = strings.HasPrefix(m[2], "Test") || strings.Contains(m[3], "Test") || uses[m[2]] == 1
				this.places = map[string]int{}
			} else if strings.HasPrefix(m[2], "test") && !pythonHelper().MatchString(code[decorated:from]) {
				places := open[len(open)-1].places
				if earlier := places[m[2]]; earlier > 0 {
					found[earlier-1].isHidden = true
				}
				found = append(found, span{name: m[2], from: decorated, at: from})
				this.test, places[m[2]] = len(found), len(found)
			}
		}
		open, decorated = append(open, this), -1
		for _, b := range open {
			if b.test > 0 {
				found[b.test-1].to = to
			}
		}
	}
	return found
}

// logicalLines gives the offsets of each line that is not blank, with those that continue it.
func logicalLines(code string) func(func(from, to int) bool) {
	return func(yield func(int, int) bool) {
		from, depth := 0, 0
		for i := 0; i <= len(code); i++ {
			switch {
			case i == len(code) || code[i] == '\n' && depth <= 0 && (i == 0 || code[i-1] != '\\'):
				if strings.TrimSpace(code[from:i]) != "" && !yield(from, i) {
					return
				}
				from, depth = i+1, 0
			case strings.IndexByte("([{", code[i]) >= 0:
				depth++
			case strings.IndexByte(")]}", code[i]) >= 0:
				depth--
			}
		}
	}
}

var (
	goTest      = lazy.Regexp(`(?m)^func (Test(?:[^\p{Ll}\s(][\pL\pN_]*)?)\(\s*\w*\s*\*(?:\w+\.)?T\s*\)`)
	rustTest    = lazy.Regexp(`#\[(?:\w+::)*test(?:\([^\]]*\))?\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^)]*\))?\s+)?(?:async\s+)?fn\s+([\pL\pN_]+)`)
	junitTest   = lazy.Regexp("@(?:\\w+\\.)*Test\\b(?:\\([^)]*\\))?(?:\\s*@[\\w.]+(?:\\([^)]*\\))?)*[\\w\\s]*?\\b(?:void|fun)\\s+([\\pL\\pN_$]+|`[^`\\n]+`)\\s*\\(")
	displayName = lazy.Regexp(`@DisplayName\(\s*"([^"\\]*)"`)
)

// functions finds those whose header matches, in a language with braces.
func functions(header lazy.Pattern, code string) (found []span) {
	for _, at := range header().FindAllStringSubmatchIndex(code, -1) {
		name := strings.Trim(code[at[2]:at[3]], "`")
		found = append(found, span{name: name, from: at[0], at: at[2], to: closing(code, at[1], '{', '}')})
	}
	return found
}

func junitTests(source, code string) []span {
	found := functions(junitTest, code)
	for i, s := range found {
		if m := displayName().FindStringSubmatch(source[withComments(source, s.from):s.at]); m != nil {
			found[i].alias = m[1]
		}
	}
	return found
}

var (
	titledTest = lazy.Regexp("(?:^|[^.\\w$])((?:it|test)(?:\\.(?:only|skip|todo|concurrent|sequential|failing|fails))*)\\s*\\(\\s*['\"`]( *)['\"`]\\s*[,)]")
	madeTitle  = lazy.Regexp(`\$\{|%[sdifjop#]|\\[^'"\\]`)
	unescape   = lazy.Regexp(`\\(.)`)
)

func titledTests(source, code string) (found []span) {
	for _, at := range titledTest().FindAllStringSubmatchIndex(code, -1) {
		if title := source[at[4]:at[5]]; strings.TrimSpace(title) != "" && !madeTitle().MatchString(title) {
			name := strings.Join(strings.Fields(unescape().ReplaceAllString(title, "$1")), " ")
			found = append(found, span{name: name, from: at[2], at: at[2], to: closing(code, at[3], '(', ')')})
		}
	}
	return found
}

var (
	batsTest = lazy.Regexp(`(?m)^@test[ \t]+(?:"([^"$\\\x60\n]+)"|'([^'\n]+)')[ \t]+\{`)
	batsEnd  = lazy.Regexp(`\A[^\n]*;\s*\}|(?m)^\}`)
	hereText = lazy.Regexp(`<<-?[ \t]*['"\\]?([A-Za-z_]\w*)`)
)

func batsTests(source string) (found []span) {
	delimiter, next := "", 0
	for line := range strings.Lines(source) {
		from := next
		next += len(line)
		if delimiter != "" {
			if strings.TrimSpace(line) == delimiter {
				delimiter = ""
			}
		} else if m := batsTest().FindStringSubmatch(line); m != nil {
			s := span{name: strings.Join(strings.Fields(m[1]+m[2]), " "), from: from, at: from, to: len(source)}
			if end := batsEnd().FindStringIndex(source[from:]); end != nil {
				s.to = from + end[1]
			}
			found = append(found, s)
		} else if m := hereText().FindStringSubmatch(line); m != nil && !strings.Contains(line, "<<<") {
			delimiter = m[1]
		}
	}
	return found
}

// closing returns the offset of the bracket that closes the first one after from.
func closing(code string, from int, opener, closer byte) int {
	depth := 0
	for i := from; i < len(code); i++ {
		switch code[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth <= 0 {
				return i
			}
		}
	}
	return len(code)
}
