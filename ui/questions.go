package ui

import (
	"fmt"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/orders"
	"teamtui/agents/reply"
	"teamtui/internal/locale"
)

func (m *model) questions() []reply.Question { return orders.QuestionsAt(m.state, m.gates.Gate()) }

func (m *model) chooseAnswers() { m.askInTurn(m.questions(), nil) }

// askInTurn asks the first of the questions for which nothing is chosen yet.
func (m *model) askInTurn(questions []reply.Question, chosen []int) {
	if len(chosen) == len(questions) {
		m.sendAnswers(questions, chosen)
		return
	}
	question := questions[len(chosen)]
	var options []option
	for i, answer := range question.Choices {
		options = append(options, option{name: answer, take: func() { m.askInTurn(questions, append(chosen, i)) }})
	}
	if question.Default >= 0 {
		options[question.Default].detail = locale.T("default")
	}
	m.ask(m.gates.Gate().ID, fmt.Sprintf("%d/%d %s", len(chosen)+1, len(questions), question.Text), options...).Selected = max(question.Default, 0)
}

// sendAnswers tells the whole team, since the answers are part of the request by which the work is judged.
func (m *model) sendAnswers(questions []reply.Question, chosen []int) {
	var lines []string
	differs := false
	for i, question := range questions {
		lines = append(lines, fmt.Sprintf("%d. %s → %s", i+1, question.Text, question.Choices[chosen[i]]))
		differs = differs || chosen[i] != question.Default
	}
	if !differs {
		m.tell(locale.T("The document is written for these answers, so you can approve it as it is."))
		return
	}
	// As an order, so that an @path in the role's words attaches nothing.
	m.decideHoldingKeys(app.Order(orders.Say{Text: strings.Join(lines, "\n")}), nil)
}
