package reply

import "testing"

func TestAQuestionIsToldFromARequestForWork(t *testing.T) {
	for words, want := range map[string]bool{
		"what does hm do?": true, "Explain clock.py": true, "how is the cache keyed": true, "Could you explain the parser?": true,
		"Is `a ? b : c` used anywhere?": true, "这个函数是做什么的？": true, "解释一下 clock.py": true, "有测试吗": true,
		"Why does this fail?\n\nTraceback: boom": true, "I am new here. Where is the config read?": true,
		"fix the typo": false, "Can you add a --json flag?": false, "Why does it crash? Fix it.": false, "你能帮我加个按钮吗？": false,
		"The minutes are not padded, can you fix it?": false, "Why does hm(5) give 0h5?\r\n\r\nSteps: run it. Please fix.": false,
		"分钟没有补零，能修一下吗？": false, "Why is it slow?\n\n- make it faster": false, "What is wrong with hm, and fix it?": false,
		"Is the review right?\n\nWhat the Reviewer said:\n\"\"\"\nFix the padding.\n\"\"\"": true,
		"when the list is empty, print nothing":                                             false, "Explain the bug. Then mend it": false, "make `x?` optional": false, "": false,
	} {
		if IsQuestion(words) != want {
			t.Errorf("%q: want %v", words, want)
		}
	}
}

func TestAnAnswerIsToldFromAQuestionBack(t *testing.T) {
	for text, want := range map[string]bool{
		"Which function do you mean?": true, "1. **Which format?**\n   - JSON (default)\n   - CSV": true, "你指的是哪个函数？": true, "Shall I use SQLite?": true,
		"It pads the minutes.": false, "It pads the minutes. Want me to add a test?": false, "它会补零。需要我加测试吗？": false,
		"## Why is it slow?\nIt sorts twice:\n```js\nx = a ? b : c\n```\nSee http://a.test/?q=1 and `ok?`.": false,
	} {
		if Asks(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
