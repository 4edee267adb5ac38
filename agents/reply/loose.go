package reply

import (
	"slices"
	"strings"

	"teamtui/exec/script"
)

// ReadLoose is Read for a group chat, in which an unmarked python or sh block
// is proposed for running, and so is a script that names itself with "# filename:".
func ReadLoose(text string) Reply { return read(text, true) }

func isPython(lang string) bool { return lang == "python" || lang == "py" || lang == "python3" }

func (r *reader) takeLoose(b block) {
	body := strings.TrimSpace(r.body(b))
	switch {
	case b.ending == cutOff:
		r.endsInside(b, commandForm)
		return
	case body == "":
		return
	case isPython(b.lang):
		end := "PYTHON"
		for strings.Contains(body, end) {
			end += "_"
		}
		r.propose("python - <<'" + end + "'\n" + r.body(b) + end)
	default:
		r.propose(withoutPrompts(body))
	}
	r.remove(b)
}

// proposeFile runs a script that has just been taken, if its first line names it.
func (r *reader) proposeFile(b block, content string) {
	first, _, _ := strings.Cut(content, "\n")
	if !r.loose || !strings.Contains(strings.ToLower(first), "filename") {
		return
	}
	switch {
	case isPython(b.lang):
		r.propose("python " + script.Quote(b.path))
	case slices.Contains(shellLanguages, b.lang):
		r.propose("bash " + script.Quote(b.path))
	default:
		return
	}
	r.implied = append(r.implied, len(r.Commands)-1)
}

func (r *reader) propose(text string) {
	r.Commands = append(r.Commands, Command{Script: text, Network: script.UsesNetwork(text)})
}

// dropImplied leaves out the run of a named script when the reply goes on to give that command itself.
func (r *reader) dropImplied() {
	for _, i := range slices.Backward(r.implied) {
		if slices.ContainsFunc(r.Commands[i+1:], func(later Command) bool { return later.Script == r.Commands[i].Script }) {
			r.Commands = slices.Delete(r.Commands, i, i+1)
		}
	}
}
