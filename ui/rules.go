package ui

import (
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// nameOfMode is the word that /gates takes, in English.
func nameOfMode(mode engine.Mode) string {
	return strings.TrimPrefix(locale.Name(modePrefix+string(mode)), modePrefix)
}

// modePrefix tells the mode "changes" from the verdict.
const modePrefix = "gates "

func explainMode(mode engine.Mode) string {
	switch mode {
	case engine.ChangeGates:
		return locale.T("Gates: documents, changes and commands that leave their copy wait for you. /reopen opens what passed.")
	case engine.DocumentGates:
		return locale.T("Gates: only documents wait for you. Files and commands pass, unless they use the network.")
	case engine.NoGates:
		return locale.T("Gates: only acceptance, questions and use of the network wait for you.")
	}
	return locale.T("Gates: every handoff, command and report waits for you.")
}

// describeRules names what is always approved, each in at most width cells.
func describeRules(rules []string, width int) string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		switch step, what, _ := strings.Cut(rule, " "); {
		case step == "$":
		case what == "commands":
			rule = locale.F("commands of %s", locale.Name(step))
		case what == "pauses":
			rule = locale.F("pauses of %s", locale.Name(step))
		default:
			rule = locale.Name(rule)
		}
		names[i] = visible.Line(phrase.Clip(phrase.OneLine(rule), max(width, 2)))
	}
	return strings.Join(names, locale.T(", "))
}

func (m *model) changeMode(change func(*engine.Rules)) {
	m.decide(app.ChangeRules(change), func(err error) {
		if err == nil {
			m.tell(explainMode(m.state.Rules.Mode))
		}
	})
}

func (m *model) cycleMode() {
	m.changeMode(func(rules *engine.Rules) {
		rules.Mode = engine.Modes[(slices.Index(engine.Modes, rules.Mode)+1)%len(engine.Modes)]
	})
}

func (m *model) setMode(name string) {
	mode := engine.Mode(strings.ToLower(name))
	if !slices.Contains(engine.Modes, mode) {
		m.refuse("/gates "+name, locale.T("Name a mode: every, changes, documents or none."))
		return
	}
	m.changeMode(func(rules *engine.Rules) { rules.Mode, rules.Always = mode, nil })
}

var capForm = lazy.Regexp(`^(\$)?\s*(\d{1,12}(?:\.\d+)?|\.\d+|\d{1,3}(?:,\d{3}){1,3})\s*(?:(usd|dollars?|\$)|([km])?\s*(tok|tokens?)?)$`)

// parseCap reads a sum or a count of tokens. A bare number could be either, so it is neither.
func parseCap(text string) (usd float64, tokens int, ok bool) {
	parts := capForm().FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return 0, 0, false
	}
	amount, err := strconv.ParseFloat(strings.ReplaceAll(parts[2], ",", ""), 64)
	isMoney, isCount := parts[1]+parts[3] != "", parts[4]+parts[5] != ""
	if isMoney {
		return amount, 0, err == nil && !isCount && amount > 0
	}
	tokens = int(amount * map[string]float64{"": 1, "k": 1e3, "m": 1e6}[parts[4]])
	return 0, tokens, err == nil && isCount && tokens > 0
}

func (m *model) setCap(amount string) {
	usd, tokens, ok := parseCap(amount)
	change, success := func(rules *engine.Rules) { rules.MaxCost = usd }, locale.F("The session pauses at %s.", paint.Cap(usd))
	switch {
	case strings.EqualFold(amount, "none"):
		success = locale.T("There is no cap in money. The cap in tokens stays.")
	case !ok:
		m.refuse("/cap "+amount, locale.T("Give a cap above zero with its unit, such as $5, 5 usd or 500k tokens; none drops the cap in money."))
		return
	case tokens > 0:
		change, success = func(rules *engine.Rules) { rules.MaxTokens = tokens }, locale.F("The session pauses at %s, uncached.", paint.Tokens(tokens))
	}
	m.queue(func() error {
		return m.Session.Decide(m.ctx, app.ChangeRules(change), app.Order(engine.Continue{KeepCaps: true}))
	}, m.reportOutcome("/cap "+amount, success))
}
