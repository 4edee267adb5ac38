package verdict

import "teamtui/internal/lazy"

const (
	slashComments = `//[^\n]*|/\*(?s:.*?)\*/`
	doubleQuoted  = `"(?:[^"\\\n]|\\(?s:.))*"`
	singleQuoted  = `'(?:[^'\\\n]|\\(?s:.))*'`
	tripleQuoted  = `"""(?:[^\\]|\\(?s:.))*?"""`
)

// A language's pattern matches its comments and, in its first group, its strings.
var (
	python = lazy.Regexp(`#[^\n]*|(` + tripleQuoted + `|'''(?:[^\\]|\\(?s:.))*?'''|` + doubleQuoted + `|` + singleQuoted + `)`)
	golang = lazy.Regexp(slashComments + `|(\x60[^\x60]*\x60|` + doubleQuoted + `|` + singleQuoted + `)`)
	java   = lazy.Regexp(slashComments + `|(` + tripleQuoted + `|` + doubleQuoted + `|` + singleQuoted + `)`)
	rust   = lazy.Regexp(slashComments + `|(\bb?r##"(?s:.*?)"##|\bb?r#"(?s:.*?)"#|\bb?r"[^"]*"|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\.)')`)
	// A slash begins a regular expression only where no value stands before it.
	javaScript = lazy.Regexp(slashComments + `|(\x60(?:[^\x60\\]|\\(?s:.))*\x60|` + doubleQuoted + `|` + singleQuoted +
		`|[(,=:] *\/(?:[^/*\\\n\[]|\\.|\[[^\]\n]*\])(?:[^/\\\n\[]|\\.|\[[^\]\n]*\])*\/)`)
)

// codeOf blanks the comments of a source, and its strings but for their first and last byte. Offsets stay the same.
func codeOf(source string, language lazy.Pattern) string {
	code := []byte(source)
	for _, at := range language().FindAllStringSubmatchIndex(source, -1) {
		from, to := at[0], at[1]
		if at[2] >= 0 {
			from, to = from+1, to-1
		}
		for i := from; i < to; i++ {
			code[i] = ' '
		}
	}
	return string(code)
}
