package messages

import (
	"cmp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"

	"teamtui/agents/model/wire"
)

// thinking is how a model is told to think.
type thinking struct {
	// adaptive leaves the amount to the model. Otherwise it gets a budget, if an effort is set.
	adaptive bool
	// switched says that the server refused the other of those ways, and unsaid that it refused both.
	switched, unsaid bool
	// always says that the model cannot switch thinking off.
	always bool
	// noSummary and noEffort leave out fields that the server does not know.
	noSummary, noEffort bool
}

// olderClaude came before 4.6, and has neither adaptive thinking nor, mostly, efforts.
const olderClaude = `claude-(3|[a-z]+-4([-.][015])?($|[@:]|-(\d{8}|latest)))`

func thinkingOf(model string) thinking {
	older := wire.Matches(olderClaude, model)
	return thinking{adaptive: wire.Matches("claude", model) && !older, noEffort: older}
}

// leastBudget is the least that the API takes.
const leastBudget = 1024

func budgetOf(effort string, limit int) int {
	budgets := map[string]int{"low": 4000, "medium": 10000, "xhigh": 32000, "max": 32000}
	return min(cmp.Or(budgets[effort], 16000), limit/2) // The answer must fit in the rest.
}

func (t thinking) ask(body *anthropic.MessageNewParams, effort string) {
	if effort == "minimal" || effort == "none" && t.always {
		effort = "low"
	}
	if !t.noEffort && effort != "none" {
		body.OutputConfig.Effort = anthropic.OutputConfigEffort(effort)
	}
	switch budget := budgetOf(effort, int(body.MaxTokens)); {
	case t.unsaid:
	case effort == "none":
		body.Thinking.OfDisabled = new(anthropic.NewThinkingConfigDisabledParam())
	case t.adaptive && t.noSummary:
		body.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{}
	case t.adaptive: // Newer models show none of their thinking unless asked.
		body.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{Display: anthropic.ThinkingConfigAdaptiveDisplaySummarized}
	case effort != "" && budget >= leastBudget:
		body.Thinking = anthropic.ThinkingConfigParamOfEnabled(int64(budget))
	}
}

// adapt takes a refusal in lower case.
func (t thinking) adapt(said, effort string) thinking {
	aboutThinking := strings.Contains(said, "thinking") || strings.Contains(said, "adaptive")
	switch {
	case !aboutThinking:
		t.noEffort = t.noEffort || strings.Contains(said, "output_config") && !strings.Contains(said, "effort")
	case effort == "none" && !t.always:
		t.always = true
	case strings.Contains(said, "display") && !t.noSummary:
		t.noSummary = true
	case !t.switched:
		t.adaptive, t.switched = !t.adaptive, true
	default:
		t.unsaid = true
	}
	return t
}
