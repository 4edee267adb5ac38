package stories

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"teamtui/internal/locale/localetest"
)

func TestTheLocaleAndThenTheSettingChooseTheLanguage(t *testing.T) {
	w := newWorld(t, nil)
	w.env = append(w.env, "LC_ALL=zh_CN.UTF-8", "LANGUAGE=")
	for config, want := range map[string]string{
		"":                  "此命令需要终端",
		"language: English": "this needs a terminal",
		"language: klingon": `config.yaml: language: 界面不支持语言 "klingon"`,
	} {
		if err := os.WriteFile(filepath.Join(w.home, "config.yaml"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		output, _ := w.plain("", "greet me")
		contains(t, output, want)
	}
}

func inChinese(t *testing.T) *world {
	w := newWorld(t, nil)
	w.env = append(w.env, "LC_ALL=C.UTF-8", "LANGUAGE=zh_CN")
	return w
}

// Help names commands and the values of flags, which are typed.
func TestInChineseHelpHasNoEnglish(t *testing.T) {
	w := inChinese(t)
	also := "every changes documents none builtin docker podman default bare last all project user port network socket folder write file variable " +
		"HumanEval MBPP QuixBugs Schema man source todo solo werewolf"
	for paths := []string{""}; len(paths) > 0; paths = paths[1:] {
		help, _ := w.plain("", strings.Fields(paths[0]+" --help")...)
		_, commands, _ := strings.Cut(help, "\n命令：\n")
		commands, _, _ = strings.Cut(commands, "\n\n")
		for line := range strings.Lines(commands) {
			name := strings.Fields(line)[0]
			paths, also = append(paths, paths[0]+" "+name), also+" "+name
		}
		localetest.Check(t, paths[0]+" --help", help, also)
	}
	contains(t, also, " export ", " fish ")
}

func TestInChineseCommandsAndTheirErrorsHaveNoEnglish(t *testing.T) {
	w := inChinese(t)
	w.write("坏.yaml", "roles: [\n")
	w.write("文件", "")
	for command, also := range map[string]string{
		"--没有": "", "-Z": "", "--team": "", "--max-tokens 多": "", "--max-cost 多": "", "eval 题 --timeout 久": "", "eval 题": "", "sessions export last --json --html": "",
		"teams": "chat company data debate default minecraft panel solo town werewolf Minecraft AutoGen MetaGPT", "teams check 坏.yaml": "", "teams show": "", "run --file 没有": "", "run -C 文件 你好": "",
		"run --team 没有 你好": "chat company data debate default minecraft panel solo town werewolf", "sessions": "", "rewind": "", "review": "", "memory add 先测试": "", "memory forget 9": "",
		"tools add 没有.py": "", "grants add folder 没有": "network port socket folder write file variable", "mcp tools 没有": "", "mcp": "mcpServers",
	} {
		output, _ := w.plain("", strings.Fields(command)...)
		localetest.Check(t, command, output, also)
	}
}

func TestInChineseTheDemoIsChineseAndJSONIsNot(t *testing.T) {
	needsPython(t)
	w := inChinese(t)
	output, status := w.plain("a\na\n", "demo", "--gates", "changes") // up to the gate of the tests
	if status != 3 {
		t.Fatalf("exit %d:\n%s", status, output)
	}
	contains(t, output, "写一个在终端里玩的贪吃蛇游戏", "## 验收标准", "得分 {game.score}", "蛇掉头撞上了自己")
	lacks(t, output, "«", "## Goal", "handed on")
	events, _ := w.plain("", "run", "--json", "--gates", "none", "--allow-exposed", "greet me")
	contains(t, events, "## Goal", "1 of 1 check passed")
	if strings.ContainsFunc(events, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		t.Errorf("the events have Chinese:\n%s", events)
	}
}
