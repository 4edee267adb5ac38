package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/internal/locale"
	"teamtui/ui/browser"
	"teamtui/ui/paint"
)

func (m *model) stopServer() {
	m.decide(app.StopRun{Run: m.runs.Server().ID}, nil)
	m.tell(locale.T("Stopping the server. /run starts it again."))
}

func (m *model) openServer(servers ...*record.Run) {
	var options []option
	for _, server := range servers {
		for _, port := range server.Ports {
			options = append(options, option{port.URL(), server.Display(), func() { m.browse(port.URL()) }})
		}
	}
	if len(options) == 0 {
		m.warn(locale.T("No server listens on a port yet."))
		return
	}
	m.askIfSeveral("", locale.T("Open which address?"), options)
}

func (m *model) browse(url string) {
	m.tell(locale.F("Opening %s", url))
	m.inBackground(func() followUp {
		if browser.Open(url) {
			return func() {}
		}
		return func() { m.warn(locale.F("No browser started; set $BROWSER, or open this yourself: %s", url)) }
	})
}

func (m *model) attach(note string) {
	typed := "/attach " + note
	for _, run := range slices.Backward(m.state.Runs) {
		if run.Kind == record.OwnRun && run.Outcome != nil {
			output := reply.Fence("text", "$ "+run.Command.Script+"\n"+run.Outcome.Text)
			text := paint.Join("\n\n", note, "I ran this ("+run.Outcome.Summary()+"):\n"+output)
			m.submit(typed, app.Say{Text: text})
			return
		}
	}
	m.refuse(typed, locale.T("There is nothing to attach. Run a !command first, and let it end."))
}
