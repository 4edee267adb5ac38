package stories

import (
	"os"
	"path/filepath"
	"testing"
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
