package ui

import (
	"context"
	"image"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/field"
	"teamtui/ui/keymap"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

const (
	streamFrame   = time.Second / 30
	terminalFrame = time.Second / 100 // while the human types into a command

	// Keys are ignored for this long after a new gate replaces the one in focus.
	gateGuard = 400 * time.Millisecond
	// After a command in focus ends, keys are ignored until they pause for this long.
	commandEndGuard = 600 * time.Millisecond
)

// changed says that the session has something new to show.
type changed struct{}

// followUp is a message from work in the background. Update calls it, so it may change the model.
type followUp func()

type model struct {
	Options
	ctx      context.Context
	changes  <-chan struct{}
	state    *engine.State // as drawn
	look     *paint.Look
	bindings []binding
	keys     keymap.Map
	pending  []tea.Cmd

	cast       *pane.Cast
	roles      []*pane.Role
	seats      []*pane.Role // the tasks that have a pane
	transcript *pane.Transcript
	world      *pane.World
	board      *pane.Board
	gates      *pane.Gates
	runs       *pane.Runs
	gallery    *pane.Gallery
	viewed     viewedFiles
	variables  *pane.Variables
	input      *input
	overlays   overlayStack
	note       note

	canCommit  bool
	promotable []string
	modelName  string // the one that most roles have

	focus              pane.Pane // nil is the input
	chosenTab          pane.Pane // the tab that the human picked
	zoomed             bool
	showsTranscript    bool // in place of the roles' panes
	programStarted     bool // the human has started the program
	ownCommandIsLatest bool // so the run pane is in front

	ignoreKeysUntil time.Time
	handoffJoinedAt time.Time // when a handoff last joined those on show by itself
	interrupted     bool      // the last key stopped the work, so the same key again quits

	orders    orderQueue
	waits     waits
	ticking   bool // a redraw of the clocks is due
	attention attention

	size   image.Point
	layout layout
	body   drawnBody
}

func newModel(ctx context.Context, o Options) *model {
	look, state := paint.NewLook(o.Session.Settings().Theme), o.Session.State()
	gallery := pane.NewGallery(look)
	m := &model{
		Options: o, ctx: ctx, look: look, bindings: bindings(), state: state, changes: o.Session.Watch(ctx),
		cast: pane.NewCast(look, gallery), board: pane.NewBoard(look), gates: pane.NewGates(look, o.Session, gallery),
		runs: pane.NewRuns(look, gallery), gallery: gallery, variables: pane.NewVariables(look), world: pane.NewWorld(look, gallery),
		waits: waits{look: look, session: o.Session}, attention: attention{look: look, settings: o.Session.Settings()},
		orders: orderQueue{last: make(chan struct{})},
	}
	m.transcript, m.showsTranscript = pane.NewTranscript(look, m.runs), state.Team.Talks()
	m.input = &input{Field: field.New(look, ""), m: m, entriesAtStart: len(state.Entries)}
	close(m.orders.last)
	m.tell(o.Note)
	var err error
	if m.keys, err = readKeys(o.Session.Settings()); err != nil {
		m.warn(locale.Explain(err))
	}
	m.gates.KeepKey, m.gates.ListKey = m.keyName("keep"), m.keyName("evidence")
	m.sync()
	m.checkCanCommit()
	m.promotable = app.Promotable(m.state)
	return m
}

func (m *model) Init() tea.Cmd {
	if m.Request != "" {
		m.submit(m.Request, app.Say{Text: m.Request})
	}
	m.schedule(m.look.Ask())
	m.watch()
	return m.flush()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.body.stale = m.body.stale || !m.onlyTypes(msg)
	m.handle(msg)
	m.overlays.sync()
	m.input.loadPaths()
	m.arrange()
	m.paintPictures()
	m.tickClocks()
	return m, m.flush()
}

// schedule adds a command to those that the current Update returns.
func (m *model) schedule(command tea.Cmd) { m.pending = append(m.pending, command) }

// write sends the terminal a sequence that is no part of a frame.
func (m *model) write(sequence string) {
	if sequence != "" {
		m.schedule(tea.Raw(sequence))
	}
}

func (m *model) flush() tea.Cmd {
	defer func() { m.pending = nil }()
	return tea.Batch(m.pending...)
}

func (m *model) handle(msg tea.Msg) {
	m.gallery.Adapt(msg)
	switch msg := msg.(type) {
	case changed:
		m.sync()
		m.watch()
	case followUp:
		msg()
	case tea.WindowSizeMsg:
		if m.size.Y > 0 && msg.Height > m.size.Y {
			// A frame for the old size may have arrived late, and left its last row as the end of the scroll region.
			m.schedule(tea.Sequence(tea.Raw(ansi.SetTopBottomMargins(0, 0)), tea.ClearScreen))
		}
		m.size = image.Pt(msg.Width, msg.Height)
	case tea.FocusMsg:
		m.attention.terminalFocused = true
		m.refresh()
	case tea.BlurMsg:
		m.attention.terminalFocused = false
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg:
		m.act(msg)
	default:
		if m.look.Adapt(msg) {
			m.restyle()
		}
	}
}

// act handles a key, a paste or a click, or holds it while a decision is under way.
func (m *model) act(msg tea.Msg) {
	if m.orders.holdsKeys {
		m.orders.held = append(m.orders.held, msg)
		return
	}
	m.overlays.sync() // a key that was held comes straight after a change
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.MouseClickMsg:
		m.click(msg.Mouse())
	}
}

// watch wakes the model at the session's next change, but no sooner than a frame from now.
func (m *model) watch() {
	next := time.Now().Add(streamFrame)
	if m.typesIntoCommand() {
		next = time.Now().Add(terminalFrame)
	}
	m.schedule(func() tea.Msg {
		if _, open := <-m.changes; !open {
			return nil
		}
		time.Sleep(time.Until(next))
		return changed{}
	})
}

func (m *model) quit() { m.schedule(tea.Quit) }
