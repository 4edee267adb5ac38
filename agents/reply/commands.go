package reply

import (
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

var networkWord = lazy.Regexp(`(?i)(?:^|[\s,(])network\b`)

func (r *reader) takeCommand(b block) {
	verb := strings.ToLower(commandInfo().FindStringSubmatch(b.fence.info)[1])
	c := Command{Script: strings.TrimSuffix(r.body(b), "\n"), Check: verb == "check", Serve: verb == "serve", Cell: verb == "cell"}
	if c.Cell && !b.literal {
		c.Script = strings.Trim(c.Script, "\n")
	} else if !b.literal {
		c.Script = withoutPrompts(c.Script)
	}
	switch {
	case b.ending == cutOff:
		r.endsInside(b, commandForm)
	case c.Cell && b.lang != verb && !isPython(b.lang):
		r.problem("A cell is Python, and %s is %q; open it with ```python cell.", b, b.lang)
	case !c.Cell && b.lang != verb && !slices.Contains(shellLanguages, b.lang):
		r.problem("Only shell commands can be run, and %s is %q; %s.", b, b.lang, commandForm)
	case c.Script == "" && !b.literal:
		r.problem("There is no command in %s; %s.", b, commandForm)
	default:
		if c.Check {
			c.Criteria = criterionIDs(b.fence.info)
		}
		c.Network = !c.Cell && (networkWord().MatchString(b.fence.info) || script.UsesNetwork(c.Script))
		if c.Network && (c.Check || c.Serve) && !networkWord().MatchString(b.fence.info) {
			r.MayFetch = append(r.MayFetch, len(r.Commands))
		}
		r.Commands = append(r.Commands, c)
		r.remove(b)
	}
}

// withoutPrompts trims a script and drops its "$ " prompts, if it starts with one.
func withoutPrompts(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(firstCommand(text), "$ ") {
		return strings.TrimPrefix(strings.ReplaceAll(text, "\n$ ", "\n"), "$ ")
	}
	return text
}

var (
	commandLine = lazy.Regexp(`^(?:[A-Z_]+=\S* +)*(?:\./\S+|(?:\S*/)?(?:python[\d.]*|pip3?|pytest|uvx?|poetry|node|npm|npx|pnpm|yarn|deno|bun|cargo|` +
		`java|mvn|gradle|dotnet|ruby|php|lua|bash|sh|cd|make|cmake|gcc|g\+\+|docker|flask|uvicorn|streamlit|sudo|chmod|curl|xdg-open)|` +
		`go (?:run|build|test|mod|get|install))(?: +[^\s=]|$)`)
	sentenceLike = lazy.Regexp(`^\S+ (?:(?:is|are|sure|the|to|and|must|will|should)\s|\p{Han}+$)|\pL[.。]$`)
	inlineCode   = lazy.Regexp("`+([^`\n]+)`+")
	nothingToRun = lazy.Regexp(`(?i)^[\s*_(（` + "`" + `-]*(?:(?:none|n/a|nothing|not applicable)\b|无(?:$|[\s。，,（(*)）]|需运行)|没有)`)
)

// isCommandLine reports whether a line starts a well-known program and is no sentence.
func isCommandLine(line string) bool {
	return commandLine().MatchString(line) && !sentenceLike().MatchString(line)
}

// Program returns the start command that a section gives: its first shell
// block, else its inline code, else a line that is a command. It returns ""
// for "none" and for prose.
func Program(section string) string {
	p := newPage(section)
	if nothingToRun().MatchString(p.text(p.below(-1))) {
		return ""
	}
	for _, b := range p.blocks() {
		if b.fence.size == 0 {
			continue
		}
		if b.ending != closed || b.kind == editBlock || b.kind == movesBlock {
			return ""
		}
		command := withoutPrompts(p.body(b))
		if b.lang == "" || b.kind == commandBlock || slices.Contains(shellLanguages, b.lang) || isCommandLine(command) {
			if nothingToRun().MatchString(strings.TrimPrefix(command, "#")) {
				return ""
			}
			return command
		}
	}
	return p.unfencedProgram()
}

// ShownCheck is the one unmarked shell block of some prose that runs one of the given files of tests, or "".
func ShownCheck(prose string, paths []string) string {
	var found []string
	p := newPage(prose)
	for _, b := range p.blocks() {
		command := withoutPrompts(p.body(b))
		isRun := func(file string) bool {
			return script.IsTest(file) && Names(command, strings.TrimSuffix(path.Base(file), path.Ext(file)))
		}
		isShell := b.ending == closed && slices.Contains(shellLanguages, b.lang)
		if isShell && !strings.Contains(command, "\n") && isCommandLine(command) && !script.UsesNetwork(command) && slices.ContainsFunc(paths, isRun) {
			found = append(found, command)
		}
	}
	if found = slices.Compact(found); len(found) != 1 {
		return ""
	}
	return found[0]
}

func (p page) unfencedProgram() string {
	var inline, lone []string
	for i, fenced := range p.fenced() {
		line := p.text(i)
		if line = line[len(listMarker().FindString(line)):]; fenced {
			continue
		}
		for _, m := range inlineCode().FindAllStringSubmatch(line, -1) {
			if code := withoutPrompts(m[1]); isCommandLine(code) || m[0] == line && !isFileName(code) {
				inline = append(inline, code)
			}
		}
		if command := withoutPrompts(strings.Trim(line, "*")); isCommandLine(command) || strings.HasPrefix(line, "$ ") {
			lone = append(lone, command)
		}
	}
	// "Install with `pip install x`, then run `python app.py`" starts the second.
	for _, command := range append(inline, lone...) {
		if !script.UsesNetwork(command) || len(inline)+len(lone) == 1 {
			return command
		}
	}
	return ""
}
