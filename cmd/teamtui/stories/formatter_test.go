package stories

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const (
	roughGo = "package a\nfunc A() int {return 1}\n\nfunc B() int {return 2}\n"
	neatGo  = "package a\n\nfunc A() int { return 1 }\n\nfunc B() int { return 2 }\n"
)

func needsProgram(t *testing.T, name string) {
	t.Helper()
	if osexec.Command("sh", "-c", name).Run() != nil {
		t.Skip("needs", name)
	}
}

func needsGofmt(t *testing.T) { needsProgram(t, "gofmt </dev/null") }

func TestTheProjectsFormatterRunsBeforeTheGate(t *testing.T) {
	for _, c := range []struct{ program, settings, text, source, rough, neat string }{
		{"gofmt </dev/null", "README", "", "a.go", roughGo, neatGo},
		{"rustfmt --version", "Cargo.toml", "[package]\nedition = \"2021\"\n", "src/new/a.rs", "async fn a(){1;}\n", "async fn a() {\n    1;\n}\n"},
		{"ruff --version", "pyproject.toml", "[tool.ruff.format]\nquote-style = 'single'\n", "a.py", "a=\"b\"\n", "a = 'b'\n"},
		{"black --version", "pyproject.toml", "[tool.ruff]\n[tool.black]\nskip-string-normalization = true\n", "a.py", "a='b'\n", "a = 'b'\n"},
		{"prettier --version", ".prettierrc", `{"semi": false}`, "src/a b.ts", "let a=1;\n", "let a = 1\n"},
		{"biome --version", "biome.json", "{}", "a.js", "if(a){b()}\n", "if (a) {\n\tb();\n}\n"},
		{"clang-format --version", ".clang-format", "IndentWidth: 3\n", "-a.c", "int a(){b();return 1;}\n", "int a() {\n   b();\n   return 1;\n}\n"},
	} {
		t.Run(strings.Fields(c.program)[0], func(t *testing.T) {
			needsProgram(t, c.program)
			source := "lib/" + c.source
			w := newWorld(t, scripted.Script{"code": says(file(`"`+source+`"`, c.rough))})
			w.write("lib/"+c.settings, c.text)
			r := w.start("@engineer add it")
			gate := r.gate("code")
			contains(t, gate.Text, c.neat)
			same(t, gate.Files, source)
			w.holds(source, absent)
			if output := r.events[slices.IndexFunc(r.events, func(e event) bool { return e.Type == "output" })]; output.Kind != "lint" || !output.OK {
				t.Errorf("the formatter's run is %+v", output)
			}
			r.decide(gate, "approve", "")
			r.handedOn("code")
			w.holds(source, c.neat)
			w.called("code", 1)
		})
	}
}

func TestFormattingLeavesTheHumansWorkAlone(t *testing.T) {
	needsGofmt(t)
	three := func(text string) string { return strings.Replace(text, "2", "3", 1) }
	w := newWorld(t, scripted.Script{"code": says(file("rough.go", three(roughGo)) + file("neat.go", three(roughGo)) + file("broken.go", "package (\n"))})
	w.write("rough.go", roughGo)
	w.write("neat.go", neatGo)
	w.write("other.go", roughGo)
	w.start("--gates", "none", "@engineer three in rough.go and neat.go").gate("accept")
	w.holds("rough.go", three(roughGo))
	w.holds("neat.go", three(neatGo))
	w.holds("other.go", roughGo)
	w.holds("broken.go", "package (\n")
}

func TestAnEditAtTheGateIsNotFormatted(t *testing.T) {
	needsGofmt(t)
	w := newWorld(t, scripted.Script{"code": says(file("a.go", roughGo))})
	r := w.start("@engineer add it")
	r.decide(r.gate("code"), "edit", file("a.go", "package   mine\n"))
	r.handedOn("code")
	w.holds("a.go", "package   mine\n")
}

func TestARolesLaterEditsQuoteWhatItWrote(t *testing.T) {
	needsGofmt(t)
	edit := func(old, replacement string) scripted.Call {
		return toolUse("edit_file", "path", "a.go", "old", old, "new", replacement)
	}
	mend := scripted.Reply{Text: goodCode}
	for name, fix := range map[string][]scripted.Reply{
		"its own text": {{Calls: []scripted.Call{edit("func A", "func C")}}, {Calls: []scripted.Call{edit("{return 2}", "{return 3}")}}, mend},
		"what it read": {{Calls: []scripted.Call{toolUse("read_file", "path", "a.go")}}, {Calls: []scripted.Call{edit("func A", "func C"), edit("{ return 2 }", "{return 3}")}}, mend},
		"a whole file": says(goodCode + file("a.go", strings.NewReplacer("A", "C", "2", "3").Replace(roughGo))),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(badCode + file("a.go", roughGo)), "fix": fix})
			w.write("README", "")
			w.start("--gates", "none", "greet me").gate("accept")
			w.holds("a.go", strings.NewReplacer("A", "C", "2", "3").Replace(neatGo))
			w.called("fix", len(fix))
		})
	}
}

func TestAFileThatDidNotParseIsFormattedOnceMended(t *testing.T) {
	needsGofmt(t)
	w := newWorld(t, scripted.Script{"code": says(badCode + file("a.go", roughGo+"}\n")), "fix": says(goodCode + file("a.go", roughGo))})
	w.start("--gates", "none", "greet me").gate("accept")
	w.holds("a.go", neatGo)
}

func TestAFileThatIsSentAgainStaysFormatted(t *testing.T) {
	needsGofmt(t)
	w := newWorld(t, scripted.Script{"code": says(badCode + file("a.go", roughGo)), "fix": says(goodCode + file("a.go", roughGo))})
	w.start("--gates", "none", "greet me").gate("accept")
	w.called("fix", 1)
	w.holds("a.go", neatGo)
}

func TestCandidatesAreFormatted(t *testing.T) {
	needsGofmt(t)
	candidate, vote := says(goodCode+file("a.go", roughGo)), says("## Critique\nNone.\n## Vote\nbeta")
	w := newWorld(t, scripted.Script{"alpha": candidate, "beta": candidate, "gamma": candidate, "vote1": vote, "vote2": vote, "vote3": vote})
	w.start("--team", "panel", "--gates", "none", "greet me").gate("accept")
	contains(t, w.called("vote1", 1)[0].Last(), neatGo)
	w.holds("a.go", neatGo)
}

func TestTasksAndDraftsAheadAreFormatted(t *testing.T) {
	needsGofmt(t)
	w := newWorld(t, scripted.Script{
		"spec": says(largeSpec), "design": says(designWith("- T1: one (files: greet.sh, a.go)\n- T2: two (files: b.go)\n")),
		"T1": says(goodCode + file("a.go", roughGo)), "T2": says(file("b.go", roughGo)), "tests": says(tests + file("a_test.go", roughGo)),
	})
	r := w.start("--draft-ahead", "--gates", "every", "greet me")
	r.approve("spec", "design", "code", "code", "tests")
	r.gate("check")
	for _, name := range []string{"a.go", "b.go", "a_test.go"} {
		w.holds(name, neatGo)
	}
	w.called("tests", 1)
}

// withPrettier stands a script in for the project's formatter.
func withPrettier(t *testing.T, draft, script string) *world {
	w := newWorld(t, scripted.Script{"code": says(draft)})
	w.write(".prettierrc", "{}")
	w.write("node_modules/.bin/prettier", "#!/bin/sh\n"+script)
	if err := os.Chmod(filepath.Join(w.dir, "node_modules/.bin/prettier"), 0o755); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAFormatterThatFailsChangesNothing(t *testing.T) {
	for name, script := range map[string]string{"fails": "echo half; exit 1", "prints nothing": "true", "hangs": "echo half; sleep 600", "is missing": "exec no-such-program"} {
		t.Run(name, func(t *testing.T) {
			w := withPrettier(t, file("a.css", "a{}\n"), script)
			r := w.start("@engineer add it")
			gate := r.gate("code")
			contains(t, gate.Text, "a{}\n")
			same(t, r.gateSteps(), "code")
		})
	}
}

func TestAFormatterRunsNothingOfTheDraftAndWritesNothingElse(t *testing.T) {
	w := withPrettier(t, file("prettier.config.js", "a\n")+file("a.css", "a\n"), "touch stray; ls prettier.config.js || tr a b")
	gate := w.start("@engineer add it").gate("code")
	same(t, gate.Files, "prettier.config.js", "a.css")
	lacks(t, gate.Text, "\na\n", "\nprettier.config.js\n")
}

func TestFormattingStartsAgainAfterAKill(t *testing.T) {
	w := withPrettier(t, file("a.css", "a{}\n"), "[ ! -e slow ] || sleep 600; tr a b")
	w.write("slow", "")
	r := w.start("@engineer add it")
	r.await("command")
	r.kill()
	if err := os.Remove(filepath.Join(w.dir, "slow")); err != nil {
		t.Fatal(err)
	}
	r = w.start("--resume", "last")
	contains(t, r.gate("code").Text, "b{}\n")
	same(t, r.gateSteps(), "code")
	w.called("code", 1)
}

func TestNothingRunsWhereThereIsNoFormatter(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(file("a.py", "a=1\n") + file("a.ts", "a=1\n"))})
	w.write("package.json", "{}")
	r := w.start("@engineer add it")
	r.gate("code")
	if slices.ContainsFunc(r.events, func(e event) bool { return e.Type == "command" }) {
		t.Error("a command ran")
	}
}
