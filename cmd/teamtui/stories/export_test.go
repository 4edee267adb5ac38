package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestASessionIsExportedAsOnePage(t *testing.T) {
	script := companyScript("- T1: greet (files: greet.sh)", tests, map[string]string{"T1": goodCode})
	script["design"][0].Text += "\n<script>alert(1)</script> ![a](http://127.0.0.1/a.png)\n```mermaid\ngraph LR\nA[<img src=x>] --> 问候\n```\n```mermaid\npie\n```"
	w := newWorld(t, script)
	w.write("look.png", string(scripted.PNG(3, 2)))
	w.unattended(0, "--team", "company", "greet <b>me</b> like @look.png")

	page, status := w.plain("", "sessions", "export", "--html", "last")
	contains(t, page, "greet &lt;b&gt;me&lt;/b&gt;", "<h2>design</h2>", "<h4>Class diagram</h4>", ">问候</text>", ">&lt;img src=x&gt;</text>",
		"Shown as source: only flowcharts", "&lt;script&gt;alert(1)", `<span class="added">+echo hello`, "<strong>AC1</strong> passed")
	lacks(t, page, "<script", `src="http`)
	if pictures := strings.Count(page, `src="data:image/png`); status != 0 || pictures != 1 {
		t.Errorf("exit status %d, with %d pictures", status, pictures)
	}
	if _, status := w.plain("", "sessions", "export", "--html", "--json", "last"); status == 0 {
		t.Error("two formats were accepted")
	}
}

func TestAnExportKeepsTheEvidenceAfterALaterQuestion(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode, "Because it is short.")})
	w.unattended(0, "greet me")
	r := w.start("--resume", "last")
	r.approve("accept")
	r.ends(0)
	w.runsToItsEnd("--resume", "last", "@engineer why this way?")
	page, _ := w.plain("", "sessions", "export", "--html", "last")
	contains(t, page, "Because it is short.", "Evidence of the work accepted earlier", "<strong>AC1</strong> passed")
}
