package staging

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/exec/patch"
	"teamtui/internal/scripted"
)

func TestPicturesAreFoundAsPeopleNameThem(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	files := map[string]string{"notes.png.txt": "text", "broken.png": "text", "phone.heic": "\x00ftypheic", "app.py": "pass"}
	for i, name := range []string{"a.png", "ui/B.JPG", "设计稿.png", "Screen Shot 10.00.00\u202fAM.png", "首页@2x.png"} {
		files[name] = string(scripted.PNG(i+1, 4))
	}
	w := newWorkspace(t, files)
	outside := filepath.Join(home, "shot.png")
	if err := os.WriteFile(outside, scripted.PNG(9, 9), 0o600); err != nil {
		t.Fatal(err)
	} else if err := os.Symlink(outside, filepath.Join(w.Dir(), "link.png")); err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		"@a.png, (@ui/B.JPG) and @./a.png.":             "a.png|ui/B.JPG",
		"照着@设计稿.png做一个页面":                               "设计稿.png",
		"like @Screen Shot 10.00.00\u202fAM.png please": "Screen Shot 10.00.00\u202fAM.png",
		"@Screen\\ Shot\\ 10.00.00\u202fAM.png":         "Screen Shot 10.00.00\u202fAM.png",
		`@"设计稿.png" @首页@2x.png`:                         "设计稿.png|首页@2x.png",
		"@~/shot.png":                                   "~/shot.png",
		"@" + outside:                                   outside,
		"@engineer fix new.png, me@a.png, url(@/assets/x.png) @notes.png.txt @app.py里用new.png": "",
		"@测试员看看new.png": "",
		"It printed:\n````\n```\n @~/shot.png @new.png\n````\nsee @a.png": "a.png",
		"an issue\n\n\n\n\n@new.png @a.png":                               "a.png",
		"an issue\n\n\n\n\n@~/shot.png":                                   "error: cannot attach it: ~/shot.png is outside the workspace",
		"like @new.png":                                                   "error: there is no picture new.png",
		"@broken.png":                                                     "error: cannot attach it: broken.png: it is no PNG",
		"@phone.heic":                                                     "error: cannot attach it: phone.heic: it is no PNG",
		"@link.png":                                                       "error: cannot attach it: link.png is behind a symlink",
	} {
		pictures, err := Pictures(w, message, []string{"测试员"})
		var names []string
		for _, p := range pictures {
			names = append(names, p.Name)
		}
		if got := strings.Join(names, "|"); err == nil && got != want || err != nil && (want == "" || !strings.HasPrefix("error: "+err.Error(), want)) {
			t.Errorf("%q attaches %q, %v; want %q", message, got, err, want)
		}
		if _, err := Attachments(w, message); err != nil {
			t.Errorf("%q as text: %v", message, err)
		}
	}
}

func TestARoleSeesThePicturesOfItsOwnCopy(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.png": string(scripted.PNG(1, 1)), "hidden.png": string(scripted.PNG(2, 2))})
	work := withTools(call("read_file", "path", "a.png"), call("read_file", "path", "drawn.PNG"), call("read_file", "path", "out/left.png"),
		call("read_file", "path", "hidden.png"), call("read_file", "path", "../a.png"))
	work.Calls = append(work.Calls, slices.Repeat([]model.ToolCall{work.Calls[0]}, 5)...)
	work.Draft.Changes = []patch.Change{{Path: "drawn.PNG", Created: true, After: string(scripted.PNG(3, 3))}}
	work.Beneath = []patch.Change{{Path: "hidden.png", Deleted: true}}
	left := func(path string, _ int) ([]byte, bool, error) { return scripted.PNG(4, 4), path == "out/left.png", nil }
	answers := Stage(w, work, Helpers{LeftFile: left}).Answers
	for i, want := range map[int]string{0: "width 1", 1: "width 3", 2: "width 4", 3: "hidden.png does not exist", 4: "outside the workspace", 8: "width 1", 9: "8 pictures at once"} {
		got := answers[i].Text
		for _, p := range answers[i].Pictures {
			got += fmt.Sprint("width ", p.Width)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q", work.Calls[i].Arguments, got, want)
		}
	}
}
