package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const customers = "Ada,PRIVATE\n"

// withPrivateData has a tracked, an ignored and an untracked file in one folder.
func withPrivateData(t *testing.T, code ...scripted.Reply) *world {
	w := newProject(t, scripted.Script{"code": append(code, scripted.Reply{Text: goodCode})})
	w.writeAll(map[string]string{".gitignore": "/data/*.csv\n/data/*.json\n", "data/README": "About\n"})
	w.commitAll()
	w.writeAll(map[string]string{"data/customers.csv": customers, "data/db.json": `{"password": "hunter-` + canary + `-22"}`, "data/draft.txt": "MINE\n"})
	return w
}

func TestMovingAFolderNeitherLosesNorCommitsNorSendsTheHumansFiles(t *testing.T) {
	const rules = "; sed -i s/data/sets/ .gitignore"
	for name, c := range map[string]struct {
		code   []scripted.Reply
		wanted string // where the ignored file ends up
	}{
		"by a tool":               {[]scripted.Reply{runs("mv data sets")}, "data"},
		"with its rules":          {[]scripted.Reply{runs("mv data sets" + rules)}, "data"},
		"and editing it":          {[]scripted.Reply{runs("mv data sets"), runs("echo Bo,x >> sets/customers.csv")}, "data"},
		"and a file with a login": {[]scripted.Reply{runs("sed s/22/22/ data/db.json > example.json; echo >> example.json; mv data sets")}, "data"},
		"and by rename_file":      {[]scripted.Reply{{Calls: []scripted.Call{toolUse("rename_file", "path", "data/db.json", "to", "db.json")}}, runs("mv data sets")}, "data"},
		"by a set-up command":     {says(goodCode + command("mv data sets")), "sets"},
	} {
		t.Run(name, func(t *testing.T) {
			w := withPrivateData(t, c.code...)
			r := w.start("--gates", "none", "--commit", "greet me")
			r.approve("accept")
			r.ends(0)
			w.holds(c.wanted+"/customers.csv", customers)
			w.holds("sets/draft.txt", "MINE\n")
			contains(t, w.git("show"), "sets/README", "echo hello")
			lacks(t, w.git("show"), "PRIVATE", canary, "MINE")
			lacks(t, r.leaksNothing(), "PRIVATE")
			contains(t, r.transcript(), "untracked files of yours: sets/draft.txt", ", on "+strings.TrimSpace(w.git("branch", "--show-current")))
		})
	}
}

func TestKeepingWhatIsLeftBehindRemovesNothing(t *testing.T) {
	w := withPrivateData(t, runs("rm data/*.csv; echo 1 > data/out.csv"))
	r := w.start("@engineer build it")
	gate := r.gate("code")
	same(t, gate.Left, "data/out.csv")
	r.decide(gate, "keep", "")
	r.decide(gate, "approve", "")
	r.ends(0)
	w.holds("data/customers.csv", customers)
	w.holds("data/out.csv", "1\n")
}

func TestAnInstalledProgramNeedsNoGateButAnUninstallDoes(t *testing.T) {
	w := newProject(t, scripted.Script{"code": {runs("npx lint --version || true"), runs("npm uninstall lint")}})
	w.write("node_modules/.bin/lint", "#!/bin/sh\n")
	same(t, w.start("@engineer drop the linter").gate("code").Commands, "npm uninstall lint")
}

func TestACheckOfAnInstalledProgramGetsTheNetworkOnlyIfItAsks(t *testing.T) {
	for info, want := range map[string]string{"check AC1": "```sh check AC1\n", "check AC1 network": "```sh check AC1 network\n"} {
		t.Run(info, func(t *testing.T) {
			w := newProject(t, scripted.Script{"tests": says("```sh " + info + "\nnpx vitest run\n```")})
			w.write("node_modules/.bin/vitest", "#!/bin/sh\n")
			r := w.start("--gates", "every", "greet me")
			r.approve("spec")
			contains(t, r.gate("tests").Text, want)
		})
	}
}

func TestASourceFileMovesAlthoughABuildFolderHasItsCopy(t *testing.T) {
	w := newProject(t, scripted.Script{"code": {runs("mv greet.sh hello.sh"), done}})
	w.writeAll(map[string]string{".gitignore": "build\n", "build/greet.sh": "echo goodbye\n"})
	same(t, w.start("@engineer rename it").gate("code").Files, "greet.sh", "hello.sh")
}
