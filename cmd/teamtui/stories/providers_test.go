package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestAJobAtAnAnthropicAddressSurvivesAResume(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {
		{Reasoning: "先写文件", Calls: []scripted.Call{{Name: "write_file", Arguments: `{"path":"greet.sh","content":"echo hello\n"}`}}},
		{Reasoning: "写好了", Text: "Done."},
	}, "spec": {{Reasoning: "Small.", Text: spec}}})
	w.write("README.md", "A project.\n")
	w.env = []string{
		"TEAMTUI_HOME=" + w.home, "ANTHROPIC_AUTH_TOKEN=" + testKey, "ANTHROPIC_MODEL=glm-5[1m]",
		"ANTHROPIC_BASE_URL=" + strings.TrimSuffix(w.model.URL(), "/v1") + "/anthropic",
	}
	w.start("greet me").ends(3)
	w.unattended(0, "--resume", "last")
	w.holds("greet.sh", "echo hello\n")
	contains(t, string(w.called("code", 2)[1].Body), `"thinking":"先写文件"`, `"signature":"signed-`, `"tool_result"`, `"cache_control"`)
	for _, r := range w.model.Requests() {
		same(t, []string{r.Path, r.Model, r.Header.Get("Authorization")}, "/anthropic/v1/messages", "glm-5", "Bearer "+testKey)
	}
}

func TestEachRoleHasItsEffort(t *testing.T) {
	w := newWorld(t, nil)
	w.write("team.yaml", "extends: default\nroles:\n  - {name: engineer, effort: High}\n  - {name: qa, effort: high}\n")
	w.configure("reasoning_effort: medium\nefforts: {qa: LOW}\n")
	w.unattended(0, "--team", "team.yaml", "greet me")
	for step, want := range map[string]string{"spec": "medium", "code": "high", "tests": "low"} {
		contains(t, string(w.calls(step)[0].Body), `"reasoning_effort":"`+want+`"`)
	}

	w.write("team.yaml", "extends: default\nroles:\n  - {name: qa, effort: hihg}\n")
	output, _ := w.plain("", "teams", "show", "team.yaml")
	contains(t, output, "team.yaml:3", `unknown effort "hihg"`)
	w.configure("efforts: {qa: hard}\n")
	output, _ = w.plain("", "run", "greet me")
	contains(t, output, "config.yaml", `"hard" is no effort`, "xhigh")
}
