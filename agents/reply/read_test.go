package reply

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// md lets a test write backticks as ´.
func md(s string) string { return strings.ReplaceAll(s, "´", "`") }

func TestAFileIsNamedInManyWays(t *testing.T) {
	for opening, want := range map[string]string{
		"´´´python path=a/b.py":                             "a/b.py",
		"´´´path=´a.py´":                                    "a.py",
		"´´´py path=\"my file.py\" x=1":                     "my file.py",
		"´´´py path=my file.py":                             "my file.py",
		"´´´py path=**a.py**":                               "a.py",
		"´´´py path=../x":                                   "../x",
		"´´´ path=/etc/x":                                   "/etc/x",
		"´´´ini path=.git/config":                           ".git/config",
		"´´´ path=a\x1b]52;c;x\a.py":                        "a\x1b]52;c;x\a.py",
		"b.py\n´´´py path=a.py":                             "a.py",
		"´´´python:a.py":                                    "a.py",
		"´´´python title=\"a.py\"":                          "a.py",
		"´´´a.py":                                           "a.py",
		".env\n´´´bash":                                     ".env",
		"../x\n´´´":                                         "../x",
		"Makefile\n´´´make":                                 "Makefile",
		"requirements.txt\n´´´bash":                         "requirements.txt",
		"文件名称：x.py\n´´´python":                              "x.py",
		"File: bin/todo\n´´´python":                         "bin/todo",
		"**File:** ´main.nim´\n´´´nim":                      "main.nim",
		"文件：x.py\n´´´python":                                "x.py",
		"### 一、**贪吃蛇.py**：\n\n´´´python":                    "贪吃蛇.py",
		"**File: ´pkg/__init__.py´**\n´´´":                  "pkg/__init__.py",
		"### 2. a.py (entry point)\n´´´":                    "a.py",
		"## Game logic (game.py)\n´´´":                      "game.py",
		"File: app/(shop)/[id]/page.tsx\n´´´tsx":            "app/(shop)/[id]/page.tsx",
		"**app/@modal/(.)photo/\\[id\\]/page.tsx**\n´´´tsx": "app/@modal/(.)photo/[id]/page.tsx",
		"### routes/($lang).users.$id.tsx (new)\n´´´tsx":    "routes/($lang).users.$id.tsx",
		"´´´svelte routes/[id=int]/+page.svelte":            "routes/[id=int]/+page.svelte",
		"´$id.tsx´\n´´´tsx":                                 "$id.tsx",
		"File: test data/my notes.txt\n´´´":                 "test data/my notes.txt",
		"**File:** ´Terms of Use.md´\n´´´md":                "Terms of Use.md",
		"文件：报告（第 1 版）.md\n´´´md":                            "报告（第 1 版）.md",
		"### docs/user guide.md\n´´´md":                     "docs/user guide.md",
		"´My Script.py´:\n´´´python":                        "My Script.py",
		"´´´python title=\"my script.py\"":                  "my script.py",
		"File: updated main.py\n´´´python":                  "main.py",
		"File: main.py (see b.py)\n´´´python":               "main.py",
		"## 📄 review.py\n´´´":                               "review.py",
	} {
		r := Read(md("Intro.\n\n" + opening + "\nx = 1\n´´´\n\nEnd."))
		if !slices.Equal(r.Files, []File{{want, "x = 1\n"}}) || r.Problems != nil {
			t.Errorf("%q: %+v", opening, r)
		}
		if !strings.HasPrefix(opening, "b.py") && r.Prose != "Intro.\n\nEnd." {
			t.Errorf("%q: prose = %q", opening, r.Prose)
		}
	}
}

func TestContentIsKeptExactly(t *testing.T) {
	for text, want := range map[string]string{
		"´´´python path=__init__.py\n´´´":                          "",
		"1. a.py\n   ´´´python\n   if x:\n       y\n\n   ´´´":      "if x:\n    y\n\n",
		"~~~ path=a.md\n´´´\n~~~":                                  "´´´\n",
		"´´´bat path=a.bat\necho\r\n´´´":                           "echo\r\n",
		"´´´py path=a.py\ns = '''\n´´´\nx\n´´´\n\n'''\n´´´\nDone.": "s = '''\n´´´\nx\n´´´\n\n'''\n",
		"´´´py path=a.py\ns = '\"\"\"'  # '''\n´´´\nDone.":         "s = '\"\"\"'  # '''\n",
		"´´´md path=README.md\n# Todo\n´´´\nDone.":                 "# Todo\n",
		"´´´py path=a.py\nx\n´´´\nRun:\n´´´\npython a.py\n´´´":     "x\n",
	} {
		if r := Read(md(text)); len(r.Files) != 1 || r.Files[0].Content != md(want) || r.Problems != nil {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

func TestIllustrationsAreProse(t *testing.T) {
	for _, text := range []string{
		"main.py\n´´´sh\npython main.py\n´´´",
		"´´´sh\n# run.sh\nbash run.sh\n´´´",
		"### main.py\n´´´\n$ ./main.py\nhi\n´´´",
		"main.py\n´´´\napp/\n├── main.py\n└── b.py\n´´´",
		"Here is what ´main.py´ prints:\n´´´\nhi\n´´´",
		"Save the tasks in tasks.json, like this:\n´´´json\n[]\n´´´",
		"Create main.py and start it:\n´´´bash\npython main.py\n´´´",
		"运行 main.py，输出如下：\n´´´\n你好\n´´´",
		"## Code Review: main.py\n´´´python\nx = 1\n´´´",
		"### main.py (line 4)\n´´´python\nx = 1\n´´´",
		"### os.path\n´´´python\nx = 1\n´´´",
		"### /api/todos\n´´´json\n[]\n´´´",
		"´python main.py´\n´´´\nhi\n´´´",
		"File: a.py and b.py\n´´´python\nx = 1\n´´´",
		"### CI/CD config.yml\n´´´yaml\nx: 1\n´´´",
		"$HOME/x.py\n´´´python\nx = 1\n´´´",
		"fetch(url).json\n´´´json\n[]\n´´´",
		"### Node.js\n´´´js\nx\n´´´",
		"The form is:\n´´´´\n´´´sh run\nrm x\n´´´\n´´´´",
		"´´´python\nx = 1",
		"´´´markdown\n# todo.py\nA tool.\n´´´",
	} {
		if r := Read(md(text)); !reflect.DeepEqual(r, Reply{Prose: md(text)}) {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

const good = "´´´py path=ok.py\nx = 1\n´´´\n\n"

func TestAnAmbiguousReplyDeliversNothing(t *testing.T) {
	for _, text := range []string{
		"´´´py path=./ok.py\ny\n´´´",
		"´´´py path=path/to/file.py\ny\n´´´",
		"´´´py path=\ny\n´´´",
		"´´´py path=a.py\nthe whole file\n´´´",
		"´´´py path=a.py\ny\n´´´sh run\nls\n´´´",
		"´´´´py path=a.py\ny\n´´´\n\n´´´´py path=b.py\nz\n´´´´",
		"a.py\n´´´python\n# b.py\ny\n´´´",
		"- a.py\n- b.py\n´´´python\ny\n´´´",
		"创建 snake.py，内容如下：\n´´´python\ny\n´´´",
		"´´´python\ny\n´´´\n将以上代码保存为snake.py。",
		"### a.py\nThe entry point.\n´´´python\ny\n´´´",
		"Like so: ´´´python path=a.py\ny\n´´´",
		"´´´\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n´´´",
		"a.md\n<<<<<<< SEARCH\na\n=======\nb\n=======\nc\n>>>>>>> REPLACE",
		"ok.py\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE",
	} {
		text = md(good + "´´´sh run\nls\n´´´\n\n" + text)
		if r := Read(text); r.Problems == nil || !reflect.DeepEqual(r, Reply{Prose: text, Problems: r.Problems}) {
			t.Errorf("%q: %+v", text, r)
		}
	}
	if r := Read(md("´´´´markdown\n" + good + "´´´´")); r.Problems == nil || r.Files != nil {
		t.Errorf("wrapped: %+v", r)
	}
}

func TestABadBlockIsLeftOutAndTheRestKept(t *testing.T) {
	texts := []string{
		"´´´py path=a.py\nx =", "´´´sh run\nrm -r build", "´´´sh check\n´´´", "´´´python run\nprint(1)\n´´´", "a.py\n´´´python\n´´´",
		"a.py\n´´´diff\n-a\n+b\n´´´", "a.py\n´´´\n<<<<<<< SEARCH\na\n=======\nb", "a.py\n<<<<<<< SEARCH\na\n=======\n# ... rest unchanged\n>>>>>>> REPLACE",
	}
	for _, marker := range []string{
		"# ... rest unchanged ...", "// existing code", "# 其余代码不变", "其余代码不变", "# ...", "/* ... other styles ... */", "<!-- rest of the file unchanged -->",
		"# (other methods remain the same)", "...  # existing code", "... (rest of the file)", "{/* ... */}", "# ……省略……", "# Rest of the code...", "// tests omitted for brevity",
	} {
		texts = append(texts, "´´´ path=a.py\nx = 1\n    "+marker+"\n´´´")
	}
	for _, text := range texts {
		if r := Read(md(good + text)); len(r.Problems) != 1 || len(r.Files) != 1 || r.Edits != nil || r.Commands != nil {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

func TestOrdinaryLinesAreNotElisions(t *testing.T) {
	for _, line := range []string{
		"...", "def f(): ...", "...rest,", "[...rest]", "# Wait for the other thread...", "# Other methods", "# The rest of the list stays unchanged",
		"assert a == b  # unchanged", "print('... rest unchanged ...')", "# 其他字段保持不变", "# Overwrite the existing file", "# TODO: implement", "# ...and print it",
	} {
		if r := Read(md("´´´ path=a.py\nx = 1\n" + line + "\n´´´")); len(r.Files) != 1 {
			t.Errorf("%q: %q", line, r.Problems)
		}
	}
}

func TestNestedFencesNeverGiveHalfAFile(t *testing.T) {
	plain := []string{
		"Install:\n\n´´´sh\npip install x\n´´´\n", "Run:\n\n´´´\npython a.py\n´´´\n", "## Use\n´´´\nmain.py\n´´´\n", "1. Go\n   ´´´\n   x\n   ´´´\n", "The end.\n",
	}
	odd := []string{"Text\n´´´\nx\n´´´\nmore\n", "Text\n\n´´´\n\nx\n´´´\n", "a.json\n´´´json\n{}\n´´´\n", "´´´\n## x\n´´´\n", "´´´\n´´´\n", "Text\n´´´\nb.py\n´´´\n"}
	tails := []string{"", "\nEnjoy.", "\nStart it:\n\n´´´\npython a.py\n´´´\n", "\n´´´sh\nls\n´´´\nBye.", "\n" + good, "\nok.py\n´´´\nx = 1\n´´´\n"}
	parts := slices.Concat(plain, odd)
	for _, outer := range []string{"´´´", "´´´´"} {
		for n := range len(parts) * len(parts) {
			i, j := n/len(parts), n%len(parts)
			readme := md("# App\n\n" + parts[i] + "\n" + parts[j])
			for _, tail := range tails {
				text := md(outer + "markdown path=README.md\n" + readme + outer + "\n" + tail)
				r := Read(text)
				whole := len(r.Files) > 0 && r.Files[0] == File{"README.md", readme}
				mayGoBack := outer == "´´´" && max(i, j) >= len(plain)
				if !whole && (!mayGoBack || r.Files != nil || r.Problems == nil) {
					t.Errorf("%q: %q", text, r.Files)
				}
			}
		}
	}
}

func TestCommands(t *testing.T) {
	for text, want := range map[string]Command{
		"´´´sh run\n$ cd a\n$ make\n´´´":       {Script: "cd a\nmake"},
		"´´´sh run network\r\ncurl x\r\n´´´":   {Script: "curl x", Network: true},
		"´´´bash run\npip install x\n´´´":      {Script: "pip install x", Network: true},
		"´´´bash check AC1, ac-2\npytest\n´´´": {Script: "pytest", Check: true, Criteria: []string{"AC1", "AC2"}},
		"´´´Shell CHECK：AC2-AC4、AC2\nx\n´´´":   {Script: "x", Check: true, Criteria: []string{"AC2", "AC3", "AC4"}},
		"a.py\n´´´check\nx\n´´´":               {Script: "x", Check: true},
	} {
		if r := Read(md(text)); !reflect.DeepEqual(r.Commands, []Command{want}) || r.Files != nil {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

func TestEdits(t *testing.T) {
	hunk := func(old, replacement string) string {
		return "<<<<<<< SEARCH\n" + old + "=======\n" + replacement + ">>>>>>> REPLACE\n"
	}
	r := Read(md("Fix.\n´´´md path=a.md\n" + hunk("´´´\n", "´´´sh\n") + "\n" + hunk("b\n", "") + "b.py\n" + hunk("c\n", "d\n") + "´´´\nDone."))
	want := Reply{Prose: "Fix.\n\nDone.", Edits: []Edit{{"a.md", "```\n", "```sh\n"}, {"a.md", "b\n", ""}, {"b.py", "c\n", "d\n"}}}
	if !reflect.DeepEqual(r, want) {
		t.Errorf("%+v", r)
	}
}

func BenchmarkRead(b *testing.B) {
	var files strings.Builder
	for i := range 25_000 {
		fmt.Fprintf(&files, "f%d.md\n```\n# Title\n```\n\n", i)
	}
	for name, text := range map[string]string{
		"5 MB file":          "```python path=a.py\n" + strings.Repeat("# Add the next value.\ntotal = total + values[index]  # sum\n", 85_000) + "```",
		"5 MB line":          "Create " + strings.Repeat("a", 5<<20) + "\n```\nx\n```",
		"25,000 files":       files.String(),
		"50,000 bare fences": "a.md\n" + strings.Repeat("```\n", 50_000),
		"50,000 open fences": strings.Repeat("```md path=a.md\n", 50_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Read(text)
			}
		})
	}
}

func TestAServeBlockIsAServer(t *testing.T) {
	want := []Command{{Script: "python app.py", Serve: true, Network: true}}
	if r := Read(md("´´´sh serve network\npython app.py\n´´´")); !reflect.DeepEqual(r.Commands, want) {
		t.Errorf("%+v", r)
	}
}

func TestUnmarkedSourceFilesAreCounted(t *testing.T) {
	for block, want := range map[string]int{
		"python\nimport os\n\ndef f():\n    pass": 1,
		"go\npackage main":                        1,
		"javascript\nexport const f = () => 1":    1,
		"python\nprint(f())":                      0,
		"python\n    def method(self): pass":      0,
		"bash\nfunction f() { :; }":               0,
		"text\nclass A":                           0,
		"python path=a.py\nclass A: pass":         0,
	} {
		if r := Read(md("´´´" + block + "\n´´´")); r.Unnamed != want {
			t.Errorf("%q: %+v", block, r)
		}
	}
}

func TestAWordForWordRepeatCountsOnce(t *testing.T) {
	r := Read(md(strings.Repeat("File: a.py\n´´´python\nx = 1\n´´´\n", 2)))
	if !slices.Equal(r.Files, []File{{"a.py", "x = 1\n"}}) || r.Problems != nil || r.Prose != "" {
		t.Errorf("%+v", r)
	}
	if got := Criteria("- AC1: adds\n\n- AC1: adds\n- AC2: lists"); !slices.Equal(got, []Criterion{{"AC1", "adds"}, {"AC2", "lists"}}) {
		t.Errorf("criteria = %v", got)
	}
}

func TestALabelInsideItsBlockNamesTheFile(t *testing.T) {
	for text, want := range map[string]int{
		"```python\nFile: a.py\nx = 1\n```": 1, "```python\r\nFile: a.py\r\n\r\nx = 1\r\n```": 1,
		"```text\nFile: a.py\nx = 1\n```": 0, "```yaml\nFile: a.py\n```": 0, "```\nFile: a.py\nSize: 3\n```": 0,
	} {
		files := Read(text).Files
		if len(files) != want || want == 1 && (files[0].Path != "a.py" || files[0].Content != "x = 1\n") {
			t.Errorf("%q gives %+v", text, files)
		}
	}
}

func TestAStrayIsCodeThatNoSentenceMakesAnExample(t *testing.T) {
	for text, want := range map[string]int{
		"The page:\n´´´html\n<html></html>\n´´´":                 1,
		"样式：\n´´´css\nbody {\n  margin: 0;\n}\n´´´":              1,
		"´´´json\n{\"scripts\": {}}\n´´´":                        1,
		"´´´js\n" + strings.Repeat("draw();\n", 5) + "´´´":       1,
		"You can use it so:\n´´´python\ndef main(): pass\n´´´":   0,
		"使用方法：\n´´´python\ndef main(): pass\n´´´":                0,
		"´´´python\nprint(hm(5))\n´´´\n´´´json\n{\"a\": 1}\n´´´": 0,
	} {
		if r := Read(md(good + text)); len(r.Strays) != want || len(r.Files) != 1 {
			t.Errorf("%q: %+v", text, r)
		}
	}
}
