package leak

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/model"
)

var tools = []model.Tool{
	{Name: "read_file", Parameters: json.RawMessage(`{"properties":{"path":{"type":"string"},"line":{"type":"integer"}}}`)},
	{Name: "write_file", Parameters: json.RawMessage(`{"properties":{"path":{"type":"string"},"content":{"type":"string"},"force":{"type":"boolean"}}}`)},
	{Name: "list_files", Parameters: json.RawMessage(`{}`)},
}

var names = []string{"read_file", "write_file", "list_files"}

const (
	arguments = `{"line":3,"path":"a.py"}`
	read      = "read_file " + arguments
	object    = `{"name": "read_file", "arguments": ` + arguments + `}`
	hermes    = "<tool_call>\n" + object + "\n</tool_call>"
	invoke    = "<§invoke name=\"read_file\">\n<§parameter name=\"path\" string=\"true\">a.py</§parameter>\n<§parameter name=\"line\" string=\"false\">3</§parameter>\n</§invoke>"
	qwen      = "<function=read_file>\n<parameter=path>\na.py\n</parameter>\n<parameter=line>\n3\n</parameter>\n</function>"
)

func within(namespace, text string) string { return strings.ReplaceAll(text, "§", namespace) }

// forms all call read_file in the same way.
var forms = map[string]string{
	"DSML":                within("｜DSML｜", "<§tool_calls>\n"+invoke+"\n</§tool_calls>"),
	"DSML of V3.2":        within("｜DSML｜", "<§function_calls>\n"+invoke+"\n</§function_calls>"),
	"DSML, spaced":        within("｜｜DSML｜｜ ", "<§calls>\n"+invoke+"\n</§calls>"),
	"DSML, bare":          within("|DSML|", invoke),
	"DSML, left open":     within("‖DSML‖", "<§tool_calls>\n"+invoke),
	"DeepSeek V3":         "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read_file\n```json\n" + arguments + "\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
	"DeepSeek V3.1":       "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read_file<｜tool▁sep｜>" + arguments + "<｜tool▁call▁end｜><｜tool▁calls▁end｜><｜end▁of▁sentence｜>",
	"Hermes":              hermes,
	"Hermes, in capitals": "<TOOL_CALL>" + object + "</TOOL_CALL>",
	"Qwen":                "<tool_call>\n" + qwen + "\n</tool_call>",
	"Qwen, no opener":     qwen + "\n</tool_call>",
	"Seed":                "<seed:tool_call>" + qwen + "</seed:tool_call>",
	"Anthropic":           `<function_calls><invoke name="read_file"><parameter name="path">a.py</parameter><parameter name="line">3</parameter></invoke></function_calls>`,
	"GLM":                 "<tool_call>read_file\n<arg_key>path</arg_key>\n<arg_value>a.py</arg_value>\n<arg_key>line</arg_key><arg_value>3</arg_value>\n</tool_call>",
	"Kimi":                "<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0<|tool_call_argument_begin|>" + arguments + "<|tool_call_end|><|tool_calls_section_end|>",
	"Mistral's list":      "[TOOL_CALLS] [" + object + "]",
	"Mistral":             "[TOOL_CALLS]read_file[ARGS]" + arguments,
	"Mistral, no [ARGS]":  "[TOOL_CALLS]read_file" + arguments,
	"Llama":               `<|python_tag|>{"name": "read_file", "parameters": ` + arguments + `}<|eom_id|>`,
	"Llama's function":    "<function=read_file>" + arguments + "</function>",
	"harmony":             "<|channel|>commentary to=functions.read_file <|constrain|>json<|message|>" + arguments + "<|call|>",
	"an object":           object,
	"a list":              "[\n  {\"arguments\": " + arguments + ", \"name\": \"read_file\"}\n]",
	"OpenAI":              `{"tool_calls":[{"id":"1","type":"function","function":{"name":"read_file","arguments":"{\"line\":3,\"path\":\"a.py\"}"}}]}`,
	"elements":            "<read_file>\n<path>a.py</path>\n<line>3</line>\n</read_file>",
	"our own history":     "(called " + read + ")",
}

func recovered(m model.Message) (text string, calls []string) {
	m = Recover(model.Reply{Message: m}, model.Request{Tools: tools}).Message
	for _, call := range m.ToolCalls {
		calls = append(calls, call.Name+" "+call.Arguments)
	}
	return m.Content, calls
}

func TestEveryFormIsACall(t *testing.T) {
	for name, form := range forms {
		for _, lead := range []string{"", "Now the notes.", "Now the model file:", "Let me add an example to the manual:", "Here is what I will do.", "接下来修改时间格式：", "Let me check the format of the model's file:", "我先看一下文件。", "File: b.md\n````md\n```\n````\nAnd the other one:"} {
			text := "\ufeff" + strings.ReplaceAll(lead+"\n\n"+form+"\n", "\n", "\r\n")
			for _, text := range []string{lead + "\n" + form, text} {
				said, calls := recovered(model.Message{Content: text})
				if !slices.Equal(calls, []string{read}) || strings.Trim(strings.ReplaceAll(said, "\r", ""), space) != lead {
					t.Errorf("%s after %q: %q and %q", name, lead, said, calls)
				}
			}
		}
		if _, calls := recovered(model.Message{Content: "First this.\n" + form + "\nThen that.\n" + form + "\nI will wait."}); len(calls) != 2 {
			t.Errorf("%s twice: %q", name, calls)
		}
		if _, calls := recovered(model.Message{Reasoning: "I need the file.\n" + form}); !slices.Equal(calls, []string{read}) {
			t.Errorf("%s in reasoning: %q", name, calls)
		}
	}
}

func TestAnExampleIsNoCall(t *testing.T) {
	for name, form := range forms {
		oneLine := strings.ReplaceAll(strings.ReplaceAll(form, "\n", ""), "`", "")
		for _, text := range []string{
			"File: fixture.txt\n````\n" + form + "\n````",
			"Let me write the fixture:\n````xml path=a.xml\n" + form + "\n````",
			"File: a.py\n````python\nSAMPLE = '''\n" + form,
			"a.txt\n<<<<<<< SEARCH\nx\n=======\n" + form + "\n>>>>>>> REPLACE",
			"File: a.py\n```python\nx = 1\n```\n````\n" + form + "\n````",
			"The server got this:\n````\n" + form + "\n````",
			"It sends `" + oneLine + "`",
			"It sends " + oneLine + " and stops.",
			"> " + oneLine,
			"A call looks like this:\n\n" + form,
			"Let me write an example:\n" + form,
			"This is how it is written.\n\n" + form,
			"Then it looks like this:\n" + form,
			"Qwen writes:\n" + form,
			"调用的格式如下：\n" + form,
			"Here it is:\n" + form + "\nNothing else is sent.",
			form + "\nThat is what the parser must strip.",
			"Done.\n<thinking>\n" + form + "\n</thinking>",
		} {
			if said, calls := recovered(model.Message{Content: text}); calls != nil || said != text || IsIn(text, names, nil) {
				t.Errorf("%s: %q gives %q, %v", name, text, calls, IsIn(text, names, nil))
			}
		}
		for _, m := range []model.Message{{Reasoning: form, Content: "It is fine."}, {Reasoning: "I could.\n" + form + "\nNo, better not."}} {
			if _, calls := recovered(m); calls != nil {
				t.Errorf("%s: %+v gives %q", name, m, calls)
			}
		}
	}
	for _, text := range []string{
		`{"name": "teamtui", "arguments": {}}`, `{"name": "read_file", "description": "Reads.", "parameters": {}}`,
		"I strip <tool_call> tags.", "<tool_call> tags are stripped now.", "<ul>\n<li>a</li>\n</ul>",
		"It is called so:\nread_file(path)", "Use it.\nhm(125)", "```python\nread_file(path)\n```",
	} {
		if _, calls := recovered(model.Message{Content: text}); calls != nil || IsIn(text, names, nil) {
			t.Errorf("%q gives %q", text, calls)
		}
	}
}

func TestCallsAndTheirValues(t *testing.T) {
	write := func(content string) string {
		return "<function=write_file>\n<parameter=content>\n" + content + "\n</parameter>\n</function>\n"
	}
	for text, want := range map[string][]string{
		write("42"):                       {`write_file {"content":"42"}`},
		write("  a < b &amp;\n"):          {`write_file {"content":"  a < b &amp;\n"}`},
		write("```sh") + "Next.\n" + qwen: {"write_file {\"content\":\"```sh\"}", read},
		write(qwen):                       {`write_file {"content":"` + strings.ReplaceAll(qwen, "\n", `\n`) + `"}`},
		"<function=write_file><parameter=force>True</parameter></function>": {`write_file {"force":true}`},
		"Reading it." + hermes + hermes:                                     {read, read},
		"好的" + hermes:                                                       {read},
		"Sure: " + object:                                                   {read},
		"<tool_call>list_files</tool_call>":                                 {"list_files {}"},
		"<function=bash>{}</function>":                                      {"bash {}"},
		"```json\n" + object + "\n```":                                      {read},
		"让我读取文件：\n```xml\n" + hermes + "\n```\n":                            {read},
	} {
		if _, calls := recovered(model.Message{Content: text}); !slices.Equal(calls, want) {
			t.Errorf("%q gives %q", text, calls)
		}
	}
}

func TestACallThatIsCutShortGivesNoOtherArguments(t *testing.T) {
	for name, form := range forms {
		for end := range len(form) {
			for _, call := range Recover(model.Reply{Message: model.Message{Content: form[:end]}}, model.Request{Tools: tools}).Message.ToolCalls {
				if json.Valid([]byte(call.Arguments)) && call.Arguments != arguments && call.Arguments != `{"path":"a.py"}` {
					t.Errorf("%s cut at %d gives %+v", name, end, call)
				}
			}
		}
	}
	_, calls := recovered(model.Message{Content: "<function=write_file>\n<parameter=path>\na.py\n<parameter=content>\nx\n</parameter>\n</function>"})
	if len(calls) != 1 || !strings.HasPrefix(calls[0], "write_file unreadable") {
		t.Errorf("got %q", calls)
	}
}

func TestALeakJoinsTheRealCallsOnce(t *testing.T) {
	parsed := []model.ToolCall{{ID: "1", Name: "read_file", Arguments: `{"path": "a.py", "line": 3}`}}
	_, calls := recovered(model.Message{Content: hermes + "\n<tool_call>list_files</tool_call>", ToolCalls: parsed})
	if len(calls) != 2 || calls[1] != "list_files {}" {
		t.Errorf("got %q", calls)
	}
}

func TestWhatCannotBeMadeStaysInTheText(t *testing.T) {
	for _, test := range []struct {
		reply model.Reply
		tools []model.Tool
	}{
		{model.Reply{Message: model.Message{Content: hermes}}, nil},
		{model.Reply{Message: model.Message{Content: hermes}, Cut: true}, tools},
		{model.Reply{Message: model.Message{Content: "One moment.\n<tool_call>\nread_file(path='a.py')\n</tool_call>"}}, tools},
	} {
		if m := Recover(test.reply, model.Request{Tools: test.tools}).Message; m.ToolCalls != nil || m.Content != test.reply.Message.Content || !IsIn(m.Content, names, nil) {
			t.Errorf("%+v gives %+v", test.reply, m)
		}
	}
}

func TestTheRemainsOfACallAreNoticed(t *testing.T) {
	for _, text := range []string{
		`[read_file(path="a.py")]`, "Let me look:\nread_file(" + arguments + ")", "```tool_code\nprint(default_api.read_file(path='a.py'))\n```",
		"functions.read_file:0<|tool_call_argument_begin|>" + arguments + "<|tool_call_end|>",
		`<|tool_call>call:read_file{path:<|"|>a.py<|"|>}<tool_call|>`, "a.py</｜DSML｜parameter>\n</｜DSML｜invoke>\n",
	} {
		if !IsIn(text, names, nil) {
			t.Errorf("%q holds no call", text)
		}
	}
}

func FuzzRecover(f *testing.F) {
	for _, form := range forms {
		f.Add("Let me look:\n" + form)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := Recover(model.Reply{Message: model.Message{Content: text}}, model.Request{Tools: tools}).Message
		if m.ToolCalls == nil && m.Content != text {
			t.Errorf("with no call, the text became %q", m.Content)
		}
		for _, call := range m.ToolCalls {
			if call.Name == "" || len(call.ID) != idLength {
				t.Errorf("call %+v", call)
			}
		}
		IsIn(text, names, nil)
		fence := strings.Repeat("`", 3+strings.Count(text, "`"))
		if _, calls := recovered(model.Message{Content: fence + "text path=a.txt\n" + text + "\n" + fence}); calls != nil {
			t.Errorf("in a file, it gives %q", calls)
		}
	})
}

func BenchmarkRecover(b *testing.B) {
	for name, text := range map[string]string{
		"prose":     strings.Repeat("Nothing to see here, just words.\n", 30_000),
		"mentions":  strings.Repeat("a <tool_call> b ", 60_000),
		"many runs": strings.Repeat("Next.\n"+hermes+"\n", 10_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				recovered(model.Message{Content: text})
			}
		})
	}
}
