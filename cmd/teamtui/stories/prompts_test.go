package stories

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestEachRoleGetsThePromptsThatItsModelCanFollow(t *testing.T) {
	const skeleton, method = "File: main.py", "try the edges"
	for name, c := range map[string]struct{ config, has, lacks string }{
		"by default":        {"", method, skeleton},
		"a large window":    {"models: {scripted: {window: 32768}}", method, skeleton},
		"a small window":    {"models: {scripted: {window: 16384}}", skeleton, method},
		"its own model":     {"roles: {engineer: tiny}\nmodels: {tiny: {window: 8192}}", skeleton, method},
		"another's model":   {"roles: {qa: tiny}\nmodels: {tiny: {window: 8192}}", method, skeleton},
		"no tools":          {"tools: false", skeleton, method},
		"set to terse":      {"prompts: Terse", skeleton, method},
		"set against small": {"prompts: full\nmodels: {scripted: {window: 16384}}", method, skeleton},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, nil)
			w.configure(c.config)
			w.unattended(0, "greet me")
			prompt := w.called("code", 1)[0].Prompt
			contains(t, prompt, c.has)
			lacks(t, prompt, c.lacks)
		})
	}
}

func TestATeamFilesOwnWordsHoldForASmallModelToo(t *testing.T) {
	w := newWorld(t, nil)
	w.configure("prompts: terse")
	own := w.writeOwn("own.yaml", "extends: default\nroles: [{name: qa, constraints: Be wary.}]\nsteps: [{name: code, prompt: Write it in rhyme.}]")
	w.unattended(0, "--team", own, "greet me")
	contains(t, w.called("code", 1)[0].Last(), "Write it in rhyme.")
	contains(t, w.called("tests", 1)[0].Prompt, "Be wary.", "class TestMain")
}

func TestAnUnknownFormOfPromptsIsRefused(t *testing.T) {
	w := newWorld(t, nil)
	w.configure("prompts: short")
	output, _ := w.plain("", "run", "greet me")
	contains(t, output, `"short"`, "full, terse or auto")
}

func TestOnlyABugsSpecMayHaveThreeLines(t *testing.T) {
	for mark, calls := range map[string]int{"(bug)": 1, "": 2} {
		t.Run("marked"+mark, func(t *testing.T) {
			w := newWorld(t, scripted.Script{
				"spec": says("## Goal\nIt says goodbye.\n## Acceptance criteria\n- AC1: it prints hello "+mark, spec),
			})
			w.write("greet.sh", "echo goodbye\n")
			w.unattended(0, "greet.sh is rude")
			w.called("spec", calls)
			w.holds("greet.sh", "echo hello\n")
		})
	}
}

const askingSpec = "## Questions\n1. Who is greeted?\n   - a) Nobody by name (default)\n   - b) Ada\n" + spec

func TestUnansweredQuestionsHoldNothingUp(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": says(askingSpec)})
	w.unattended(0, "greet me")
	contains(t, w.called("code", 1)[0].Last(), "Nobody by name (default)")
}

func TestRolesAreToldTheFolderTheBranchAndTheNetwork(t *testing.T) {
	w := newWorld(t, nil)
	w.unattended(0, "greet me")
	contains(t, w.calls("spec")[0].Last(), "no git repository", "no network")

	w.git("init", "--quiet", "--initial-branch", "fix/manners")
	w.write("apps/door/notes.txt", "Be kind.\n")
	w.unattended(0, "-C", "apps/door", "--grant", "network", "--network", "greet me")
	for _, step := range []string{"spec", "code", "tests", "review"} {
		contains(t, w.called(step, 2)[1].Last(), `"apps/door" in a git repository`, `"fix/manners"`, "They have the network")
	}
}

func TestAnEngineerAskedAloneIsToWriteTestsToo(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + tests)})
	w.unattended(0, "@engineer greet me")
	prompt := w.called("code", 1)[0].Prompt
	contains(t, prompt, "add tests that fail without your change")
	lacks(t, prompt, "QA writes")
}

func TestATaskKnowsTheListAndWhatIsFinished(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"spec": says(largeSpec), "design": says(designWith("- T1: greet (files: greet.sh)\n- T2: sign off (files: bye.txt)")),
		"T1": says(goodCode), "T2": afterReading("greet.sh", file("bye.txt", "bye\n")),
	})
	own := w.writeOwn("own.yaml", "extends: default\nsteps: [{name: code, sees: spec, for_each: {step: design, heading: Tasks, parallel: 1}}]")
	w.unattended(0, "--team", own, "greet me")
	calls := w.called("code", 3)
	contains(t, calls[0].Last(), "T2: sign off")
	lacks(t, calls[0].Last(), "Finished")
	contains(t, calls[1].Last(), "Finished, with their files in your copy: T1.")
	contains(t, calls[2].Last(), "echo hello")
}

func TestTheCommandAtAcceptanceRunsInTheHumansOwnShell(t *testing.T) {
	needsPython(t)
	const install = `python -c "
import pathlib, site
folder = pathlib.Path(site.getsitepackages()[0])
(folder / 'manners.py').write_text('WORD = \"hello\"')
(folder / 'manners-1.dist-info').mkdir()
(folder / 'manners-1.dist-info' / 'METADATA').write_text('Name: manners')"`
	for name, hasOwn := range map[string]bool{"with the environment in the cache": false, "with the project's own": true} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{
				"code":  says(file("greet.py", "import manners\nprint(manners.WORD)\n") + command(install) + "## Run\n`python greet.py`"),
				"tests": says(file("test_greet.sh", "python greet.py | grep hello\n") + check("sh test_greet.sh")),
			})
			w.env = append(w.env, "VIRTUAL_ENV=", "CONDA_PREFIX=")
			if hasOwn {
				if err := osexec.Command("python3", "-m", "venv", "--without-pip", filepath.Join(w.dir, ".venv")).Run(); err != nil {
					t.Fatal(err)
				}
			}
			_, start, _ := strings.Cut(w.start("--gates", "none", "greet me").gate("accept").Text, "## Start it with\n```sh\n")
			start, _, _ = strings.Cut(start, "\n```")
			shell := osexec.Command("sh", "-c", start)
			shell.Dir, shell.Env = w.dir, os.Environ()
			if output, _ := shell.CombinedOutput(); string(output) != "hello\n" {
				t.Errorf("%q printed %q", start, output)
			}
			if hasOwn {
				same(t, []string{start}, ".venv/bin/python greet.py")
			}
		})
	}
}
