package agents

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/exec/secret"
)

func TestEveryPartOfARequestIsMaskedAndTheStateIsLeftAlone(t *testing.T) {
	const key = `CANARY"key-1`
	arguments, _ := json.Marshal(map[string]string{"content": "a\n" + key})
	request := model.Request{
		Tools: []model.Tool{{Description: key}},
		Messages: []model.Message{{
			Content: key, Reasoning: key, ToolCalls: []model.ToolCall{{Arguments: string(arguments)}, {Arguments: `{"cut": ` + key}},
		}},
	}
	before := fmt.Sprint(request)
	sent := masked(secret.New([]string{key}), request)
	if strings.Contains(fmt.Sprint(sent), "CANARY") || !json.Valid([]byte(sent.Messages[0].ToolCalls[0].Arguments)) {
		t.Errorf("sent %v", sent)
	}
	if fmt.Sprint(request) != before {
		t.Errorf("the request itself became %v", request)
	}
}
