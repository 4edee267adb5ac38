package stories

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// doctor returns the findings, one a line, as "area/name status detail <source> remedy".
func (w *world) doctor(wantStatus int, args ...string) string {
	w.t.Helper()
	output, status := w.plain("", append([]string{"doctor", "--json"}, args...)...)
	if status != wantStatus || strings.Contains(output, testKey) {
		w.t.Fatalf("exit status %d, want %d and no key:\n%s", status, wantStatus, output)
	}
	var findings strings.Builder
	for line := range strings.Lines(output) {
		var f struct{ Area, Name, Status, Detail, Source, Remedy string }
		if err := json.Unmarshal([]byte(line), &f); err != nil || f.Remedy == "" && (f.Status == "problem" || f.Status == "warning") {
			w.t.Fatalf("no finding, or one without a remedy: %s", line)
		}
		findings.WriteString(f.Area + "/" + f.Name + " " + f.Status + " " + f.Detail + " <" + f.Source + "> " + f.Remedy + "\n")
	}
	return findings.String()
}

func (w *world) writeOwn(name, content string) (path string) {
	path = filepath.Join(w.home, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
	return path
}

func TestDoctorSaysWhereEachSettingCameFrom(t *testing.T) {
	w := newWorld(t, scripted.Script{"test-call": says("ready")})
	config := w.writeOwn("config.yaml", "max_cost: 2\nlanguage: zh\nsandbox_image: "+testKey+"\nmcpServers: {db: {command: db, env: {TOKEN: hunter2}}}")
	findings := w.doctor(0, "--model", "mine")
	contains(t, findings, "settings/base_url ok "+w.model.URL()+" <OPENAI_BASE_URL>", "not shown <OPENAI_API_KEY>", "settings/model ok mine <--model>",
		"settings/max_cost ok 2 <"+config+">", "settings/theme ok  <default>", "model/call ok mine", "sandbox/level", "toolchains/git ok git version")
	lacks(t, findings, "hunter2")
	w.called("test-call", 1)
	shown, _ := w.plain("", "doctor")
	contains(t, shown, "已设置，不予显示  ← OPENAI_API_KEY", "可以开始工作")
}

func TestDoctorGoesOnPastAllThatIsBroken(t *testing.T) {
	w := newWorld(t, nil)
	w.writeOwn("config.yaml", "api_key："+testKey)
	w.writeOwn("themes/mine.yaml", "[")
	w.write(".teamtui/teams/theirs.yaml", "extends: nobody")
	w.write(".mcp.json", "{,}")
	w.write(".env", `GEMINI_API_KEY="open`)
	contains(t, w.doctor(1), "config.yaml, line 1: this line has a full-width colon", "files/mine problem", "files/theirs problem",
		"files/mcp problem", "settings/.env warning", "model/call skipped", "toolchains/git ok")
	w.writeOwn("config.yaml", "theme: nothing\nnotify: shout\nlanguage: tlh\nsandbox: jail\nroles: {qa: 'gemini:'}")
	w.model.Close()
	contains(t, w.doctor(1), `no theme "nothing"`, "shout", "settings/language problem", "model/call problem cannot reach", "model/roles.qa problem",
		"sandbox/level problem", "toolchains/commands skipped")
}

func TestDoctorNamesARefusal(t *testing.T) {
	w := newWorld(t, scripted.Script{"test-call": {{Raw: func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Model Not Exist", http.StatusBadRequest)
	}}}})
	contains(t, w.doctor(1), "has no such model", "It has scripted")
}

func TestDoctorLeavesAnUnconfirmedAddressAlone(t *testing.T) {
	w := newWorld(t, nil)
	// The proxy is the test's own server, which would see any try.
	tried := false
	proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { tried = true }))
	w.env = []string{"TEAMTUI_HOME=" + w.home, "HTTP_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy="}
	w.write(".env", "OPENAI_BASE_URL=http://model.invalid/v1")
	contains(t, w.doctor(1), "to confirm that address")
	if proxy.Close(); tried {
		t.Error("the address was contacted")
	}
}
