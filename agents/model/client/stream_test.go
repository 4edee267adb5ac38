package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	openai "github.com/sashabaranov/go-openai"

	"teamtui/internal/scripted"
)

func TestRecordedStreams(t *testing.T) {
	const dir = "../../../../shared/data/streams"
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Skip("the recorded streams are absent")
	}
	var expected map[string]struct {
		Text, Reasoning, Error string
		Calls                  []scripted.Call `json:"tool_calls"`
		Usage                  openai.Usage
	}
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.sse"))
	if len(files) != len(expected) {
		t.Fatalf("%d streams for %d expectations", len(files), len(expected))
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			body, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			r := newRig(t, raw(string(body)))
			reply, err := r.ask(t.Context())
			r.wantRequests(t, 1)
			if r.text.String() != want.Text || r.reasoning.String() != want.Reasoning {
				t.Errorf("streamed %q and %q", &r.text, &r.reasoning)
			}
			if want.Error != "" {
				wantError(t, err, want.Error)
				return
			}
			got := []scripted.Call{}
			for _, call := range reply.Message.ToolCalls {
				got = append(got, scripted.Call{Name: call.Name, Arguments: call.Arguments})
			}
			if err != nil || reply.Cut || reply.Message.Content != want.Text || reply.Message.Reasoning != want.Reasoning ||
				!cmp.Equal(got, want.Calls) || reply.Usage.Input != want.Usage.PromptTokens || reply.Usage.Output != want.Usage.CompletionTokens {
				t.Errorf("got %+v, %v; want %+v", reply, err, want)
			}
		})
	}
}

func TestFraming(t *testing.T) {
	plain := says("你", "好") + stopping
	for name, reply := range map[string]scripted.Reply{
		"no space":          raw(strings.ReplaceAll(plain, "data: ", "data:")),
		"CRLF":              raw(strings.ReplaceAll(plain, "\n", "\r\n")),
		"BOM":               raw("\uFEFF" + plain),
		"bare data":         raw("data:\n\ndata: \n\n" + plain),
		"event lines":       raw(strings.ReplaceAll(plain, "data:", "event: message\nid: 1\ndata:")),
		"400 comments":      raw(strings.Repeat(": keep-alive\n\n", 400) + plain),
		"no final newline":  raw(strings.TrimSpace(says("你好") + finishing("stop"))),
		"no DONE":           raw(says("你好") + finishing("stop")),
		"torn after finish": followedBy(says("你好")+finishing("stop"), tear),
		"unknown finish":    raw(says("你好") + finishing("eos")),
		"finish twice":      raw(says("你好") + finishing("stop") + stopping),
		"as a refusal":      raw(deltas(`{"content":null,"refusal":"你好"}`) + stopping),
		"not streamed":      raw("{\n \"choices\": [{\"message\": {\"content\": \"你好\"},\n \"finish_reason\": \"stop\"}]\n}"),
		"a byte at a time": {Raw: func(w http.ResponseWriter, _ *http.Request) {
			for _, b := range []byte(plain) {
				_, _ = w.Write([]byte{b})
				w.(http.Flusher).Flush()
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, reply)
			if got := r.reply(t); got.Message.Content != "你好" || got.Cut {
				t.Errorf("got %+v", got)
			}
			r.wantRequests(t, 1)
		})
	}
}

func TestLongLine(t *testing.T) {
	long := strings.Repeat("x", 2<<20)
	if got := newRig(t, raw(says(long)+stopping)).reply(t); got.Message.Content != long || got.Cut {
		t.Errorf("got %d bytes, cut %v", len(got.Message.Content), got.Cut)
	}
}

func TestToolCalls(t *testing.T) {
	call := func(head, name, arguments string) string {
		return fmt.Sprintf(`{%s"function":{"name":%q,"arguments":%q}}`, head, name, arguments)
	}
	const one, two = `{"n":1}`, `{"n":2}`
	for name, test := range map[string]struct{ stream, want string }{
		"fragments": {calls(call(`"index":0,"id":"a",`, "f", ""), call(`"index":0,`, "", `{"n"`), call(`"index":0,`, "", ":1}")), "f" + one},
		"interleaved": {calls(call(`"index":0,"id":"a",`, "f", `{"n"`), call(`"index":1,"id":"b",`, "g", `{"n"`),
			call(`"index":0,`, "", ":1}"), call(`"index":1,`, "", ":2}")), "f" + one + "g" + two},
		"no index":             {calls(call(`"id":"a",`, "f", one), call(`"id":"b",`, "g", two)), "f" + one + "g" + two},
		"no index or id":       {calls(call("", "f", one), call("", "f", two)), "f" + one + "f" + two},
		"index reused":         {calls(call(`"index":0,"id":"a",`, "f", one), call(`"index":0,"id":"b",`, "g", two)), "f" + one + "g" + two},
		"from 1, id empty":     {calls(call(`"index":1,"id":"a",`, "f", `{"n"`), call(`"index":1,"id":"",`, "", ":1}")), "f" + one},
		"id and name repeated": {calls(call(`"index":0,"id":"a",`, "f", `{"n":`), call(`"index":0,"id":"a",`, "f", one+"}")), `f{"n":` + one + "}"},
		"one id for two":       {calls(call(`"index":0,"id":"a",`, "f", one), call(`"index":1,"id":"a",`, "g", two)), "f" + one + "g" + two},
		"empty arguments":      {calls(call(`"id":"a",`, "f", "")), "f{}"},
		"broken arguments":     {calls(call(`"id":"a",`, "f", `{"n`)), `f{"n`},
		"object arguments":     {calls(`{"id":"a","function":{"name":"f","arguments":` + one + "}}"), "f" + one},
		"with text":            {says("Look: ") + calls(call(`"id":"a",`, "f", one)), "Look: f" + one},
		"unknown tool":         {calls(call(`"id":"a",`, "not_offered", one)), "not_offered" + one},
		"markup as text":       {says("<｜DSML｜invoke>"), "<｜DSML｜invoke>"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newRig(t, raw(test.stream+stopping)).reply(t).Message
			got, ids := m.Content, map[string]bool{"": true}
			for _, call := range m.ToolCalls {
				if ids[call.ID] {
					t.Errorf("id %q is empty or repeated", call.ID)
				}
				ids[call.ID] = true
				got += call.Name + call.Arguments
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLengthCutsTheReplyAndItsCalls(t *testing.T) {
	r := newRig(t, scripted.Reply{Reasoning: "Hm", Calls: []scripted.Call{{Name: "f", Arguments: "{}"}}, Finish: "length"})
	if got := r.reply(t); !got.Cut || got.Message.ToolCalls != nil || got.Message.Reasoning != "Hm" {
		t.Errorf("got %+v", got)
	}
}

func TestReasoning(t *testing.T) {
	const fenced = "````md\n```\n</think>\n````"
	for name, test := range map[string]struct{ stream, text, reasoning string }{
		"reasoning_content":  {deltas(`{"content":null,"reasoning_content":"Hm"}`) + says("A"), "A", "Hm"},
		"reasoning":          {deltas(`{"reasoning":"Hm"}`) + says("A"), "A", "Hm"},
		"both":               {deltas(`{"reasoning":"Hm","reasoning_content":"Hm"}`) + says("A"), "A", "Hm"},
		"details alone":      {deltas(`{"reasoning_details":[{"type":"reasoning.text","text":"Hm"}]}`) + says("A"), "A", "Hm"},
		"split tags":         {says(strings.Split("\n<think>a<b</think>\n\nA", "")...) + says(" B"), "A B", "a<b"},
		"another tag":        {says("<Thou", "ght>Hm</think></THOU", "GHT>A"), "A", "Hm</think>"},
		"Mistral's tags":     {says("[THINK]a[0][/", "THINK]A"), "A", "a[0]"},
		"Kimi's tags":        {says("◁think▷想◁/", "think▷\nA"), "A", "想"},
		"another lone close": {says("Hm\r\n</thinking>\r\nA"), "A", "Hm\r\n"},
		"a link":             {says("[th", "is](x)"), "[this](x)", ""},
		"never closed":       {says("<think>Hm</th"), "", "Hm</th"},
		"lone close":         {says("Hm\n</th", "ink>\n\nA"), "A", "Hm\n"},
		"mentioned":          {says("Use <think>x</think>."), "Use <think>x</think>.", ""},
		"close in prose":     {says("Strip </think> too"), "Strip </think> too", ""},
		"close in a file":    {says(fenced), fenced, ""},
		"like a tag":         {says("<th", "ead>"), "<thead>", ""},
		"half a tag":         {says("<th"), "<th", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if m := newRig(t, raw(test.stream+stopping)).reply(t).Message; m.Content != test.text || m.Reasoning != test.reasoning {
				t.Errorf("got %q and %q", m.Content, m.Reasoning)
			}
		})
	}
}

func TestRepetition(t *testing.T) {
	var table strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&table, "assert f(%d) == 0\n", i)
	}
	grid := strings.Repeat("["+strings.Repeat("0, ", 64)+"],\n", 64)
	for _, text := range []string{table.String(), grid, strings.Repeat("print('hello')\n", 500)} {
		r := newRig(t, raw(says(text)+stopping))
		r.limits.patience = 0
		if got := r.reply(t); got.Cut || got.Message.Content != text {
			t.Errorf("%.30q was taken for a loop", text)
		}
	}
	loop := strings.Repeat("我再试一次。\n", 2000)
	for want, start := range map[string]string{
		"Plan:\n" + strings.Repeat("我再试一次。\n", keptRepeats): says("Plan:\n" + loop),
		"": calls(fmt.Sprintf(`{"function":{"name":"f","arguments":%q}}`, loop)),
	} {
		r := newRig(t, followedBy(start, hang))
		r.limits.patience = 0
		if got := r.reply(t); !got.Cut || got.Message.Content != want || got.Message.ToolCalls != nil {
			t.Errorf("got cut %v, %.100q", got.Cut, got.Message.Content)
		}
	}
}

func TestEndlessReplyIsCut(t *testing.T) {
	for _, event := range []string{says(strings.Repeat("again ", 10000)), calls(`{"function":{"name":"f","arguments":"{}"}}`)} {
		if got := newRig(t, followedBy("", forever(event))).reply(t); !got.Cut || len(got.Message.Content) > 100 {
			t.Errorf("got cut %v, %d bytes", got.Cut, len(got.Message.Content))
		}
	}
}

// BenchmarkFlood reads 40,000 chunks over HTTP. Padding, as OpenAI adds, makes every chunk differ outside its text.
func BenchmarkFlood(b *testing.B) {
	for name, paddings := range map[string]int{"plain": 1, "padded": 16} {
		var body strings.Builder
		for i := range 40000 {
			fmt.Fprintf(&body, `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m",`+
				`"choices":[{"index":0,"delta":{"content":"w%d "},"finish_reason":null}],"p":"%d"}`+"\n\n", i, i%paddings)
		}
		b.Run(name, func(b *testing.B) {
			r := newRig(b, raw(body.String()+stopping))
			b.ReportAllocs()
			for b.Loop() {
				r.reply(b)
			}
		})
	}
}
