package reply

import (
	"slices"
	"strconv"
	"strings"
)

// Format writes a handoff as text from which Read returns the same files and
// commands. Paths must be distinct, and a check alone has criteria and never
// serves. A command that runs an installer reads back with Network set.
func Format(prose string, files []File, commands []Command) string {
	var blocks []string
	for _, f := range files {
		blocks = append(blocks, formatFile(f))
	}
	for _, c := range commands {
		blocks = append(blocks, formatCommand(c))
	}
	prose = strings.TrimSpace(prose)
	if prose == "" {
		return strings.Join(blocks, "\n")
	}
	tail := strings.Join(append([]string{""}, blocks...), "\n")
	r := Read(prose + "\n" + tail)
	if len(r.Problems)+len(r.Edits)+len(r.Patches)+len(r.Moves) > 0 || !slices.Equal(r.Files, files) || len(r.Commands) != len(commands) {
		prose = disarm(prose)
	}
	return prose + "\n" + tail
}

// Fence returns one fenced block, ending in a line end, that body cannot close.
func Fence(info, body string) string {
	return fenceOf(3, info, body)
}

func fenceOf(size int, info, body string) string {
	run := 0
	for i := range len(body) {
		if run++; body[i] != '`' {
			run = 0
		}
		size = max(size, run+1)
	}
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	marks := strings.Repeat("`", size)
	return marks + infoBreakers.Replace(info) + "\n" + body + marks + "\n"
}

var infoBreakers = strings.NewReplacer("\n", " ", "\r", " ", "`", `\x60`)

func formatFile(f File) string {
	lang := languages[extension(f.Path)]
	if lang == "" {
		if lang = "text"; hasKnownExtension(f.Path) {
			lang = extension(f.Path)
		}
	}
	ending := ""
	if f.Content != "" && !strings.HasSuffix(f.Content, "\n") {
		ending = " " + noFinalNewlineWord
	}
	plain := fenceOf(4, lang+" path="+f.Path+ending, f.Content)
	if slices.Equal(Read(plain).Files, []File{f}) {
		return plain
	}
	return fenceOf(4, lang+" path="+strconv.Quote(f.Path)+" "+literalWord+ending, f.Content)
}

func formatCommand(c Command) string {
	words := []string{"sh", "run"}
	switch {
	case c.Cell:
		words = []string{"python", "cell"}
	case c.Check:
		words = append([]string{"sh", "check"}, c.Criteria...)
	case c.Serve:
		words[1] = "serve"
	}
	if c.Network {
		words = append(words, "network")
	}
	info := strings.Join(words, " ")
	plain := Fence(info, c.Script+"\n")
	if back := Read(plain).Commands; len(back) == 1 && back[0].Script == c.Script {
		return plain
	}
	return Fence(info+" "+literalWord, c.Script+"\n")
}

// disarm escapes the lines of prose that would be read as blocks.
func disarm(prose string) string {
	p := newPage(prose)
	for i, line := range p.lines {
		if _, ok := p.fenceAt(i); ok || isSearchMarker(p.text(i)) || inlineOpen().MatchString(p.text(i)) {
			p.lines[i] = markerEscapes.Replace(line)
		} else if thoughtEnd(p.text(i)) != "" || p.startsPatch(i) {
			p.lines[i] = `\` + p.text(i)
		}
	}
	return strings.Join(p.lines, "\n")
}

var markerEscapes = strings.NewReplacer("`", "\\`", "~", `\~`, "<", `\<`)
