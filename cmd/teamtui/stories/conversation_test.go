package stories

import (
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func allSent(request scripted.Request) string {
	var text strings.Builder
	for _, message := range request.Messages {
		text.WriteString(message.Content + "\n")
	}
	return text.String()
}

func TestInstructionsComeFromTheTopOfTheRepositoryDownToTheFile(t *testing.T) {
	read := scripted.Reply{Calls: []scripted.Call{{Name: "read_file", Arguments: `{"path":"api/v1/a.txt"}`}}}
	w := newWorld(t, scripted.Script{"code": append([]scripted.Reply{read, read}, says(file("web/b.txt", "b\n"), "They are met.")...)})
	for path, content := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", "AGENTS.md": "TOP-RULE", "CLAUDE.md": "@AGENTS.md\n", "app/claude.md": "\ufeffAPP-RULE\r\n",
		"app/api/AGENTS.md": "API-RULE", "app/api/v1/CLAUDE.md": "V1-RULE", "app/api/v1/a.txt": "a\n", "app/web/AGENTS.md": "WEB-RULE", "app/db/AGENTS.md": "DB-RULE",
	} {
		w.write(path, content)
	}
	r := w.start("-C", filepath.Join(w.dir, "app"), "@engineer add a page")
	same(t, r.gate("code").Files, "web/b.txt")
	calls := w.called("code", 4)
	contains(t, allSent(calls[0]), "TOP-RULE", "APP-RULE")
	lacks(t, allSent(calls[0]), "API-RULE", "@AGENTS.md")
	contains(t, calls[1].Last(), "API-RULE", "V1-RULE")
	contains(t, calls[3].Last(), "WEB-RULE", "Your changes are kept")
	last := allSent(calls[3])
	if strings.Count(last, "API-RULE") != 1 || strings.Contains(last, "DB-RULE") || !strings.HasPrefix(last, allSent(calls[2])) {
		t.Errorf("want each once, only where it applies, and at the conversation's end:\n%s", last)
	}
}

func TestInstructionsReachARoleThatReadsWithACommand(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": append([]scripted.Reply{runs("cat './db/a.sql' | head")}, says("Which table?")...)})
	w.write("db/a.sql", "select 1;\n")
	w.write("db/AGENTS.md", "DB-RULE")
	w.start("@engineer add a column").ends(3)
	contains(t, w.called("code", 2)[1].Last(), "DB-RULE")
}

func TestAnAnsweredQuestionLeavesNoGateAndTheNextRequestGoesToTheTeam(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says("It greets. Want me to change it?"), "spec": says("它会打招呼。", spec)})
	for _, args := range [][]string{{"@engineer what does it do?"}, {"--resume", "last", "这个程序是做什么的？"}} {
		r := w.start(args...)
		r.ends(0)
		same(t, r.gateSteps())
		contains(t, r.transcript(), "\nanswered ")
	}
	w.start("--resume", "last", "greet me").gate("spec")
	w.called("code", 1)
}

func TestARequestGoesToTheTeamUnlessARoleWaitsForAnAnswer(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says("Which typo?", "I found none.")})
	w.start("@engineer fix the typo").ends(3)
	w.start("--resume", "last", "the one in the title").ends(3)
	contains(t, w.called("code", 2)[1].Last(), "the one in the title")
	w.start("--resume", "last", "greet me").gate("spec")
	w.called("code", 2)
}

func TestAMessageAboutTheReviewCarriesItsFindings(t *testing.T) {
	for message, carries := range map[string]bool{"修复评审员发现的问题": true, "Fix them": true, "do what the Reviewer says.": true, "add reviewer.py": false} {
		t.Run(message, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"review": says("## Findings\n- greet.sh:1 shouts\n\n## Verdict\nchanges\n")})
			w.write("greet.sh", "echo HELLO\n")
			w.start("--gates", "every", "@reviewer look at it").ends(3)
			w.start("--resume", "last", message).gate("spec")
			if sent := allSent(w.called("spec", 1)[0]); strings.Contains(sent, "greet.sh:1 shouts") != carries {
				t.Errorf("want %v:\n%s", carries, sent)
			}
		})
	}
}
