package stories

import (
	"testing"

	"teamtui/internal/scripted"
)

func TestACallLeakedAsTextIsMade(t *testing.T) {
	call := "<tool_call>\n<function=edit_file>\n<parameter=path>\ngreet.sh\n</parameter>\n<parameter=old>\nbye\n</parameter>\n<parameter=new>\nhello\n</parameter>\n</function>\n</tool_call>"
	for name, reply := range map[string]scripted.Reply{
		"in the text":        {Text: "我来改一下。\n" + call},
		"in the reasoning":   {Reasoning: "One word is wrong.\n" + call},
		"beside a real call": {Text: call, Calls: []scripted.Call{{Name: "read_file", Arguments: `{"path":"greet.sh"}`}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": {reply, {Text: "Done."}}})
			w.write("greet.sh", "echo bye\n")
			w.start("--gates", "none", "@engineer greet").gate("accept")
			w.holds("greet.sh", "echo hello\n")
			contains(t, w.calls("code")[1].Last(), "Done.")
		})
	}
}

func TestAReplyThatStopsShortGoesOn(t *testing.T) {
	for text, told := range map[string]string{
		" ": "was empty",
		"问题找到了，让我修改脚本：":                                          "stops there",
		"I'll write the script now.":                             "stops there",
		"<tool_call>\nwrite_file(path='greet.sh')\n</tool_call>": "written as text",
	} {
		t.Run(told, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(text, goodCode)})
			w.unattended(0, "greet me")
			contains(t, w.called("code", 2)[1].Last(), told)
			w.holds("greet.sh", "echo hello\n")
		})
	}
}

func TestARoleThatKeepsStoppingShortReachesTheHumanWithItsFiles(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode+"Now the manual:", "Let me write the manual:")})
	r := w.start("--gates", "none", "@engineer greet")
	same(t, r.gate("code").Files, "greet.sh")
	contains(t, r.transcript(), "announced work and stopped")
	w.called("code", 3)
}

func TestAQuestionAndAnExampleGoToTheHumanAtOnce(t *testing.T) {
	for _, text := range []string{
		"Should it greet in Chinese? I'll write it when I know.",
		"A call looks like this:\n\n<tool_call>\n{\"name\": \"delete_file\", \"arguments\": {\"path\": \"greet.sh\"}}\n</tool_call>",
	} {
		t.Run(text[:6], func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(text)})
			w.write("greet.sh", "echo bye\n")
			same(t, w.start("@engineer greet").gate("code").Files)
			w.called("code", 1)
		})
	}
}
