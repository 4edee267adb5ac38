package leak

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/model"
)

func TestACallThatRepeatsTheConversationIsText(t *testing.T) {
	quotes := map[string]string{"```json\n" + object + "\n```": object, "It has:\n" + hermes + "\n" + hermes: object}
	for _, form := range forms {
		quotes["log.txt contains:\n\n"+form] = form
	}
	for text, source := range quotes {
		numbered := ""
		for i, line := range strings.Split(source, "\n") {
			numbered += fmt.Sprintf("%d\t  %s\r\n", i+1, line)
		}
		said := model.Message{Role: model.Assistant, Content: text}
		for _, shown := range []model.Message{{Role: model.ToolResult, Content: numbered}, {Role: model.User, Content: "What is " + source + "?"}} {
			m := Recover(model.Reply{Message: said}, model.Request{Tools: tools, Messages: []model.Message{shown}}).Message
			if m.ToolCalls != nil || m.Content != text || IsIn(text, names, []model.Message{shown, said}) {
				t.Errorf("%q after %q gives %+v", text, shown.Content, m)
			}
		}
	}
}

func TestACallThatIsMeantIsNotLostAsAQuotation(t *testing.T) {
	said := model.Message{Role: model.Assistant, Content: "Let me read it:\n" + hermes}
	other := model.Message{Role: model.ToolResult, Content: strings.Replace(hermes, "a.py", "b.py", 1)}
	if m := Recover(model.Reply{Message: said}, model.Request{Tools: tools, Messages: []model.Message{other, said}}).Message; len(m.ToolCalls) != 1 {
		t.Errorf("a second try gives %+v", m)
	}
	shown := []model.Message{{Role: model.ToolResult, Content: hermes}}
	if m := Recover(model.Reply{Message: said}, model.Request{Tools: tools, Messages: shown}).Message; m.ToolCalls != nil || !IsIn(m.Content, names, shown) {
		t.Errorf("a call in doubt gives %+v, or the model is not told", m)
	}
}
