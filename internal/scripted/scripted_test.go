package scripted

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
)

const opening = `{"role":"system","content":"s"},{"role":"user","content":"u"}`

func start(t *testing.T, script Script, tokensPerSecond int) *Server {
	t.Helper()
	s, err := Start(script, tokensPerSecond)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func post(t *testing.T, s *Server, step, messages, extra string) io.ReadCloser {
	t.Helper()
	return send(t, s, "/chat/completions", step, `{"model":"m","stream":true,"tools":[{}],`+extra+`"messages":[`+messages+`]}`)
}

func send(t *testing.T, s *Server, path, step, body string) io.ReadCloser {
	t.Helper()
	request, _ := http.NewRequest(http.MethodPost, s.URL()+path, strings.NewReader(body))
	request.Header = http.Header{"X-Teamtui-Role": {"qa"}, "X-Teamtui-Step": {step}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response.Body
}

func wantIn(t *testing.T, body io.ReadCloser, want string) {
	t.Helper()
	defer body.Close()
	if got, _ := io.ReadAll(body); !strings.Contains(string(got), want) {
		t.Errorf("%s lacks %s", got, want)
	}
}

func TestRepliesPlayByStepThenRole(t *testing.T) {
	s := start(t, Script{"tests": {{Text: "one"}, {Text: "two"}}, "qa": {{Text: "a你好"}}}, 1000)
	for _, turn := range [][2]string{{"tests", `"one"`}, {"other", `"a你"`}, {"tests", `"two"`}, {"tests", `"two"`}} {
		wantIn(t, post(t, s, turn[0], opening, ""), turn[1])
	}
	if got := s.Requests(); len(got) != 4 || got[1].Step != "other" || got[1].Role != "qa" || got[1].Last() != "u" {
		t.Errorf("recorded %+v", got)
	}
	wantIn(t, post(t, start(t, nil, 0), "review", opening, ""), `no reply for step \"review\"`)
}

func TestHoldDeliversTheTextFirst(t *testing.T) {
	hold := make(chan struct{})
	body := post(t, start(t, Script{"qa": {{Text: "text", Hold: hold}}}, 0), "", opening, "")
	lines := bufio.NewScanner(body)
	for lines.Scan() && !strings.Contains(lines.Text(), `"text"`) {
		continue
	}
	close(hold)
	wantIn(t, body, `"completion_tokens":1`)
}

func TestStrictChecks(t *testing.T) {
	const (
		call   = `{"id":"a","type":"function","function":{"arguments":"{}"}}`
		turn   = `,{"role":"assistant","reasoning_content":"r","tool_calls":[` + call + `]}`
		result = `,{"role":"tool","tool_call_id":"a","content":"x"}`
		user   = `,{"role":"user","content":"u"}`
	)
	without := func(part string) string { return opening + strings.Replace(turn+result, part, "", 1) }
	s := start(t, Script{"qa": {{}}}, 0)
	for want, messages := range map[string]string{
		"[DONE]":                      opening + turn + result,
		"starts with one system":      user[1:],
		`\"system\" is not allowed`:   opening + "," + opening,
		`\"developer\" is not`:        opening + `,{"role":"developer","content":"d"}`,
		"cannot end on an assistant":  opening + `,{"role":"assistant","content":"a"}`,
		"needs content or tool calls": opening + `,{"role":"assistant"}` + user,
		"missing field `content`":     without(`,"content":"x"`),
		"must be passed back":         without(`"reasoning_content":"r",`),
		"`arguments` is missing":      without(`"arguments":"{}"`),
		"is not `function`":           without(`"type":"function",`),
		"`tool_calls` is empty":       without(call),
		"no open tool call":           opening + result,
		"before the result":           opening + turn + user + result,
		"duplicate":                   opening + turn + result + turn + result,
		"has no result":               opening + strings.Replace(turn, call, call+","+strings.Replace(call, `"a"`, `"b"`, 1), 1) + result,
	} {
		wantIn(t, post(t, s, "", messages, ""), want)
	}
	wantIn(t, post(t, s, "", opening, `"tool_choice":{"type":"function"},`), "forced tool_choice")
}

func TestRules(t *testing.T) {
	const unsigned = `,{"role":"assistant","reasoning_content":"r","tool_calls":[{"id":"a","type":"function","function":{"arguments":"{}"}}]},` +
		`{"role":"tool","tool_call_id":"a","content":"x"}`
	for rule, test := range map[Rule]struct{ messages, extra, want string }{
		Signatures:           {unsigned, "", "missing a thought_signature"},
		KnownFields:          {"", `"store":false,`, "cannot find field"},
		NoTemperature:        {"", `"temperature":0,`, "is fixed"},
		NoMaxTokens:          {"", `"max_tokens":9,`, "max_completion_tokens"},
		NoReasoningWithTools: {"", "", "Function tools with reasoning_effort"},
		Alternation:          {`,{"role":"user","content":"u"}`, "", "must alternate"},
	} {
		s := start(t, Script{"qa": {{}}}, 0)
		wantIn(t, post(t, s, "", opening+test.messages, test.extra), "[DONE]")
		s.Enforce(rule)
		wantIn(t, post(t, s, "", opening+test.messages, test.extra), test.want)
	}
}

func TestResponsesChecks(t *testing.T) {
	const (
		reasoning = `,{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed-rs_1"}`
		call      = `,{"type":"function_call","call_id":"a","arguments":"{}"}`
		output    = `,{"type":"function_call_output","call_id":"a","output":"x"}`
		good      = `{"model":"m","stream":true,"store":false,"tools":[{"type":"function","name":"f"}],"input":[` + opening + reasoning + call + output + `]}`
	)
	s := start(t, Script{"qa": {{}}}, 0)
	for want, change := range map[string][2]string{
		"response.completed":    {},
		"`store` must be false": {`"store":false,`},
		"a tool needs":          {`"name":"f"`, `"function":{"name":"f"}`},
		"could not be verified": {"sealed-"},
		"not persisted":         {`"call_id"`, `"id":"fc_1","call_id"`},
		"has no result":         {output, call[:len(call)-1] + `,"call_id":"b"}` + output},
		"no open tool call":     {call},
	} {
		wantIn(t, send(t, s, "/responses", "", strings.Replace(good, change[0], change[1], 1)), want)
	}
}
