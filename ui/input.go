package ui

import (
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/locale"
	"teamtui/ui/field"
	"teamtui/ui/history"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// input is where the human writes to the team.
type input struct {
	*field.Field
	m              *model
	paths          paths
	entriesAtStart int // of the session; later messages are in the history already
	history        []field.Content
	historyRead    bool          // that of earlier sessions is read only when first needed
	back           int           // how many entries back the recalled text is; 0 for none
	unsent         field.Content // what was being typed before recalling
	menu           scroll.Menu
	picked         bool // the human has moved in the menu
}

func (in *input) press(key tea.KeyPressMsg) {
	in.Press(key)
	in.menu.Selected, in.picked = 0, false
}

// clear empties the input. Its text can be recalled.
func (in *input) clear() {
	in.history, in.back = append(in.history, in.Content()), 0
	in.menu.Selected, in.picked = 0, false
	in.SetText("")
}

// putBack inserts text before whatever is being typed. If it is the text last sent, its pastes are folded as they were.
func (in *input) putBack(text string) {
	kept := field.Content{{Text: text}}
	if n := len(in.history); n > 0 && in.history[n-1].String() == text {
		kept = in.history[n-1]
	}
	if text != "" && in.Shown() != "" {
		kept = slices.Concat(kept, field.Content{{Text: "\n"}})
	}
	in.SetContent(slices.Concat(kept, in.Content()))
}

// showsRecalled reports whether the text is one of the history, as it was sent.
func (in *input) showsRecalled() bool {
	return in.back > 0 && in.Text() == in.history[len(in.history)-in.back].String()
}

// recall moves through the history. A recalled text that was edited counts as a new one, so that no text is lost.
func (in *input) recall(by int) {
	if !in.showsRecalled() {
		if in.back > 0 {
			in.history = append(in.history, in.unsent)
		}
		in.back, in.unsent = 0, in.Content()
		in.history = latestOfEach(in.history)
	}
	back := in.back - by
	if back < 0 || back > len(in.history) {
		return
	}
	in.back = back
	if back == 0 {
		in.SetContent(in.unsent)
	} else {
		in.SetContent(in.history[len(in.history)-back])
	}
}

func latestOfEach(all []field.Content) []field.Content {
	var latest []field.Content
	seen := map[string]bool{"": true}
	for _, entry := range slices.Backward(all) {
		if text := strings.TrimSpace(entry.String()); !seen[text] {
			latest, seen[text] = append(latest, entry), true
		}
	}
	slices.Reverse(latest)
	return latest
}

// readHistory puts the session's messages and the workspace's history before what this screen has sent.
func (in *input) readHistory() {
	var said []field.Content
	for _, entry := range in.m.state.Entries[:min(in.entriesAtStart, len(in.m.state.Entries))] {
		if entry.Kind == engine.HumanEntry {
			said = append(said, field.Content{{Text: entry.Text}})
		}
	}
	kept, err := history.Of(in.m.Session.Settings()).Read()
	if err != nil {
		in.m.warn(locale.F("Cannot read what you sent in earlier sessions: %s", locale.Explain(err)))
	}
	in.history, in.historyRead = slices.Concat(said, kept, in.history), true
}

// moveUpOrDown goes up or down: in the suggestions, else in the text, else in the history.
// A recalled text is passed in one step, however long, until the caret has moved in it.
func (in *input) moveUpOrDown(by int) {
	in.menu.Count = len(in.suggestions())
	if in.menu.Count > 0 && !in.showsRecalled() {
		if !in.offersOptionalArguments() {
			in.menu.Move(by)
		}
		in.picked = true
	} else if in.showsRecalled() && in.BeforeCaret() == in.Shown() || !in.MoveRows(by) {
		if !in.historyRead {
			in.readHistory()
		}
		in.recall(by)
	}
}

// send acts on the input. Only what is in sight can make it a command: a folded paste never does.
func (in *input) send() {
	content, shown := in.Content(), strings.TrimSpace(in.Shown())
	typed := content.String()
	in.clear()
	in.m.queue(func() error {
		if err := history.Of(in.m.Session.Settings()).Add(content, in.m.Session.Secrets()); err != nil {
			return locale.Errorf("cannot keep this in the input's history: %w", err)
		}
		return nil
	}, nil)
	switch text := strings.TrimSpace(typed); {
	case text == "":
	case shown[0] == '!':
		in.m.submit(typed, app.Order(orders.RunOwn{Script: text[1:]}))
		in.m.ownCommandIsLatest = true
	case shown[0] != '/' || !in.m.runSlashCommand(text):
		in.m.submit(typed, app.Say{Text: typed})
	}
}

func (in *input) placeholder() string {
	gate := in.m.gates.Gate()
	switch inWorld := in.m.worldPlaceholder(); {
	case inWorld != "":
		return inWorld
	case in.m.state.Job.ID == 0 && in.m.state.Team.OnlyTalks():
		return locale.T("give the team its subject")
	case in.m.state.Job.ID == 0:
		return locale.T("describe what to build or change")
	case in.m.state.Accepted:
		return locale.T("a new request, @role, @path, !command or /")
	case gate.Kind == engine.QuestionGate || len(in.m.questions()) > 0:
		return locale.T("your answer, @role, !command or /")
	case gate.Kind == engine.AcceptanceGate:
		return locale.T("a message sends the work back; or @role, !command, /")
	}
	return locale.T("message the team, @role, @path, !command or /")
}

// prefill puts a command into the input, for the human to finish and send. What was there can be recalled.
func (in *input) prefill(command string) {
	in.m.focusInput()
	if in.Shown() != "" {
		in.clear()
	}
	in.SetText(command)
}

func (in *input) lines(height int) ([]string, *image.Point) {
	look, hasKeys := in.m.look, in.m.scope() == inInput
	prompt := (paint.Bold + look.Accent).Of(" › ")
	switch {
	case !hasKeys:
		prompt = look.Muted.Of(" › ")
	case strings.HasPrefix(in.Shown(), "!"):
		prompt = (paint.Bold + look.Warning).Of(" $ ")
	}
	lines, caret := in.Prompt(prompt, in.placeholder(), in.m.size.X, min(height, tallestInput))
	if !hasKeys {
		return lines, nil
	}
	return lines, &caret
}
