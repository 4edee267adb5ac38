package ui

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

func (m *model) openUsage() { m.help = pane.NewUsage(m.look, m.Runner) }

// nameModels gives the header the model that most roles have, and the other roles their own.
func (m *model) nameModels() {
	uses := map[string]int{}
	for _, role := range m.roles {
		role.Model = pane.ModelOf(m.Runner, m.state, role.Role.Name)
		if uses[role.Model]++; uses[role.Model] > uses[m.modelName] {
			m.modelName = role.Model
		}
	}
	for _, role := range m.roles {
		if role.Model == m.modelName {
			role.Model = ""
		}
	}
}

func (m *model) setModel(argument string) {
	typed, words := "/model "+argument, strings.Fields(argument)
	role := ""
	if len(words) > 0 {
		if first := strings.ToLower(strings.TrimPrefix(words[0], "@")); len(words) == 2 || m.state.Roles[first] != nil {
			role, words = first, words[1:]
		}
	}
	if len(words) != 1 {
		m.refuse(typed, `Name a model, or a role and a model; "default" switches back. /usage shows who has which.`)
		return
	}
	name := words[0]
	if strings.EqualFold(name, "default") {
		name = ""
	}
	m.aside(func() followUp { // it may ask the provider, and Esc must not wait for that
		err := m.Runner.SetModel(m.ctx, role, name)
		return func() {
			if m.sync(); err != nil {
				m.refuse(typed, locale.Explain(err))
			} else {
				m.tell("From its next call on, " + cmp.Or(role, "every role") + " uses " + cmp.Or(name, "its default model") + ".")
			}
		}
	})
}

// parseCap reads a sum or a count of tokens. A bare number could be either, so it is neither.
func parseCap(text string) (usd float64, tokens int, ok bool) {
	form := regexp.MustCompile(`^(\$)?\s*(\d{1,12}(?:\.\d+)?|\.\d+|\d{1,3}(?:,\d{3}){1,3})\s*(?:(usd|dollars?|\$)|([km])?\s*(tok|tokens?)?)$`)
	parts := form.FindStringSubmatch(strings.ToLower(text))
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
	change, success := func(rules *engine.Rules) { rules.MaxCost = usd }, "The session pauses at "+paint.Cap(usd)+"."
	switch {
	case strings.EqualFold(amount, "none"):
		success = "There is no cap in money. The cap in tokens stays."
	case !ok:
		m.refuse("/cap "+amount, "Give a cap above zero with its unit, such as $5, 5 usd or 500k tokens; none drops the cap in money.")
		return
	case tokens > 0:
		change, success = func(rules *engine.Rules) { rules.MaxTokens = tokens }, "The session pauses at "+paint.Tokens(tokens)+", uncached."
	}
	m.give(func(runner *agents.Runner) error {
		if err := changingRules(change)(runner); err != nil {
			return err
		}
		return runner.Send(engine.Continue{KeepCaps: true})
	}, m.confirming("/cap "+amount, success))
}
