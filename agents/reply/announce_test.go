package reply

import (
	"reflect"
	"testing"
)

func TestAnnounced(t *testing.T) {
	for want, texts := range map[Intent][]string{
		BreaksOff: {
			"The minutes lack padding. Let me update clock.py now:", "**Now the tests:**\n", "Why does it fail? I’ll check:", "Here is the corrected file:",
			"分钟没有补零。让我修改 clock.py：", "修改后的代码如下：\r\n", good + "Next, the page:", "Updating ´a.py´:",
		},
		Promises: {
			"I'll fix it now.", "I see the bug, so I am going to rewrite hm.", "First, I need to look at the tests.", "Let me check if the file exists.", "Fixing it now...",
			"Let me take a closer look at a.py", "好的，我现在就来修复这个问题。", "接下来我会运行测试。", "我先看一下 clock.py。", "正在修改……", good + "Now I will create b.py.",
		},
		NoIntent: {
			"", "Done.", "I fixed it and ran the tests.", "Shall I update it now?", "Is it 12h or 24h? I'll update it accordingly.", "Let me know if I should update it.",
			"I'll update the docs if you want.", "Once you choose, I will write it.", "I will not change the tests.", "I'll leave the rest as it is.", "I'll add more later.",
			"The plan:\n1. I'll read a.py.\n2. I'll fix it.", "## Verdict\npass\n\nFindings:", "Let me update it:\n" + good, good + "Now I'll run the tests.",
			"Now you can run it.", "The log says:\n> Let me try again:", "Let me summarize: hm pads the minutes.",
			"已经修改完成。", "要我现在修改吗？", "如果需要，我会继续修改。", "你确认后，我就来修改。", "我不会修改测试。", "现在测试全部通过。", "现在可以运行 python a.py 了。", "我会保持接口不变。",
		},
	} {
		for _, text := range texts {
			if got := Announced(md(text)); got != want {
				t.Errorf("%q: got %d, want %d", text, got, want)
			}
		}
	}
}

func TestNoRecordedReplyOnlyAnnounces(t *testing.T) {
	for name, text := range recorded(t) {
		if Announced(text) != NoIntent {
			t.Errorf("%s ends with %q", name, LastSentence(text))
		}
	}
}

func TestAThoughtDeliversNothing(t *testing.T) {
	draft := "File: a.py\n´´´python\nx = 1\n´´´\n´´´sh run\nls\n´´´\n"
	for _, thought := range []string{"<Thinking>\n" + draft + "No.</Thinking>", "[THINK]Maybe\n´´´py path=ok.py\n[/THINK]", "<think>\n" + draft + "</think>"} {
		r := Read(md("Hello.\n" + thought + "\n" + good))
		if !reflect.DeepEqual(r, Reply{Prose: md("Hello.\n" + thought), Files: []File{{"ok.py", "x = 1\n"}}}) {
			t.Errorf("%q: %+v", thought, r)
		}
	}
	for _, text := range []string{"<think> is stripped now.\n" + good, "´´´ path=a.txt\n<think>\n´´´\n´´´ path=b.txt\n</think>\n´´´\n" + good} {
		if r := Read(md(text)); len(r.Files) == 0 || r.Files[len(r.Files)-1].Path != "ok.py" {
			t.Errorf("%q: %+v", text, r)
		}
	}
}
