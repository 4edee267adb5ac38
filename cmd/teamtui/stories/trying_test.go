package stories

import (
	"encoding/json"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/lazy"
	"teamtui/internal/scripted"
)

// A line of these programs that ends in GUARD keeps off one crash. The faulty version lacks it.
var guard = lazy.Regexp(`(?m)^.*GUARD\n`)

func unguarded(code string) string { return guard().ReplaceAllString(code, "") }

const cursesGame = `import ctypes, curses, sys, time


def play(screen):
    screen.timeout(50)
    row, bag, name, fuse = 1, [], "you", None
    while True:
        screen.erase()
        bottom = 20
        bottom = screen.getmaxyx()[0] - 1  # GUARD
        screen.addstr(bottom, 0, "q quits")
        screen.addstr(0, 0, f"{name} in row {row} " + ".#."[row])
        key = screen.getch()
        if key == curses.KEY_DOWN:
            row += 1
            row = min(row, 2)  # GUARD
        elif key == ord("n"):
            screen.timeout(-1)
            typed = screen.getstr(2, 0)
            typed = typed.decode().encode("ascii", "replace")  # GUARD
            name = typed.decode("ascii")
            screen.timeout(50)
        elif key == ord("b"):
            fuse = time.time() + 0.3
        elif key == 24:
            address = 0
            address = id(bag)  # GUARD
            ctypes.string_at(address)
        elif key == ord("s"):
            sys.exit("Error: there is nothing to save")
        elif key == ord("q"):
            return
        if fuse and time.time() > fuse:
            fuse = None
            bag.append("ash")  # GUARD
            name = str(10 // len(bag))


curses.wrapper(play)
`

const shopPage = `<!doctype html><input id=amount aria-label=Amount><button id=add>Add</button>
<button id=save>Save</button> <button id=split>Split</button> <p id=total>Total</p>
<script>
let sum = localStorage.sum
sum = JSON.stringify(sum ?? 0) // GUARD
sum = JSON.parse(sum ?? 0)
add.onclick = async () => {
  const answer = await fetch("/add?" + amount.value)
  total.textContent = await answer.text()
}
total.ondblclick = () => {
  if (!document.querySelector("#editor")) return // GUARD
  document.querySelector("#editor").focus()
}
save.onclick = () => localStorage.sum = {sum}
onresize = function fit() {
  return // GUARD
  if (innerWidth < 400) fit()
}
split.onclick = async () => {
  return // GUARD
  await Promise.reject(new Error("nobody to split with"))
}
</script>
`

const shopServer = `from http.server import *


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        path, _, amount = self.path.partition("?")
        if path != "/add":
            return super().do_GET()
        if not amount.isdigit(): return self.send_error(400)  # GUARD
        self.send_error(200, str(int(amount)))


ThreadingHTTPServer(("127.0.0.1", 8477), Handler).serve_forever()
`

// using is a call with steps such as "press Down".
func using(tool string, arguments map[string]any, steps ...string) scripted.Reply {
	var list []map[string]string
	for _, step := range steps {
		do, text, _ := strings.Cut(step, " ")
		text, target, _ := strings.Cut(text, " into ")
		list = append(list, map[string]string{"do": do, "text": text, "target": target})
	}
	arguments["steps"] = list
	written, _ := json.Marshal(arguments)
	return calling(tool, string(written))
}

func playing(steps ...string) scripted.Reply {
	return using("use_program", map[string]any{"command": "python3 game.py"}, steps...)
}

func shopping(steps ...string) scripted.Reply {
	return using("browse", map[string]any{"url": "/"}, steps...)
}

func reportOfCrashes(count int) scripted.Reply {
	var findings []string
	for i := 1; i <= count; i++ {
		findings = append(findings, fmt.Sprintf("%d. It breaks. [crash %d]", i, i))
	}
	return scripted.Reply{Text: "## Findings\n" + strings.Join(findings, "\n") + "\n## Verdict\nchanges"}
}

// withoutGaps has a team that sends no untested line back to QA, which would cut into the review's calls.
func (w *world) withoutGaps(args ...string) []string {
	w.write(".teamtui/teams/quick.yaml", "extends: default\nname: quick\nsteps:\n  - name: check\n    routes: [{on: failed, to: fix}]\n")
	return append([]string{"--team", ".teamtui/teams/quick.yaml"}, args...)
}

type plantedCrash struct {
	use  scripted.Reply
	what string
}

func TestTenPlantedCrashesReproduceAndTheSoundVersionsHaveNone(t *testing.T) {
	for name, c := range map[string]struct {
		files, starts, told string
		needs               func(*testing.T)
		crashes             []plantedCrash
		harmless            []scripted.Reply
	}{
		"a curses game": {file("game.py", cursesGame), "## Run\n`python3 game.py`", "Try the program with use_program", needsPython, []plantedCrash{
			{playing("press Down Down Down"), "IndexError"},
			{playing("resize 40x10"), "_curses.error"},
			{playing("press n", "type 小明\n"), "UnicodeDecodeError"},
			{playing("press b", "wait 0.4"), "ZeroDivisionError"},
			{playing("press Ctrl+X"), "killed by SIGSEGV"},
		}, []scripted.Reply{playing("press q"), playing("press s"), playing("press Ctrl+C")}},
		"a web app": {file("index.html", shopPage) + file("app.py", shopServer), "```sh serve\npython3 app.py\n```", "Try the page with browse", needsBrowser, []plantedCrash{
			{shopping("type twelve into Amount", "click Add"), "request failed: /add (ERR_EMPTY_RESPONSE)"},
			{shopping("double-click Total"), "script error: TypeError"},
			{shopping("click Save", "reload"), `script error: SyntaxError: "[object Object]" is not valid JSON`},
			{shopping("resize 375x667"), "script error: RangeError: Maximum call stack"},
			{shopping("click Split"), "script error: Error: nobody to split with"},
		}, []scripted.Reply{shopping("click Nothing")}},
	} {
		t.Run(name, func(t *testing.T) {
			c.needs(t)
			var uses []scripted.Reply
			for _, crash := range c.crashes {
				uses = append(uses, crash.use)
			}
			// The checks do the same on the sound version. The second review then claims a crash that it has not seen.
			claim := scripted.Reply{Text: reviewFinding("It still breaks. [crash 6]")}
			review := slices.Concat(uses, []scripted.Reply{reportOfCrashes(5)}, c.harmless, []scripted.Reply{claim})
			w := newWorld(t, scripted.Script{"code": says(goodCode + unguarded(c.files) + c.starts), "fix": says(c.files), "review": review})
			accepted := w.unattended(0, w.withoutGaps("greet me")...).gate("accept").Text
			fix, calls := w.called("fix", 1)[0].Last(), w.called("review", len(review))
			contains(t, calls[0].Last(), c.told)
			for i, crash := range c.crashes {
				contains(t, calls[i+1].Last(), fmt.Sprintf("[crash %d]", i+1))
				contains(t, fix, fmt.Sprintf("F%d: a replay crashes too (crashed: %s", i+1, crash.what))
				contains(t, accepted, fmt.Sprintf("✓ Check %d passed (no crash)", i+2))
			}
			for _, call := range calls[7:] {
				lacks(t, call.Last(), "To report this crash")
			}
			contains(t, accepted, "6 of 6 checks passed", "F1 (advice)")
		})
	}
}

const asking = "answer = input('How many? ')\nif not answer.isdigit(): exit('Give a number.')  # GUARD\nprint(int(answer))\n"

func TestACrashStaysAsACheckThroughFixesARewindAndTheNextJob(t *testing.T) {
	needsPython(t)
	faulty := file("game.py", unguarded(asking))
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + faulty), "review": {playing("type x\n", "press q"), reportOfCrashes(1), {Text: passingReview}},
		"fix": says(strings.Replace(faulty, "(int(", "(float(", 1), file("game.py", asking)),
	})
	w.unattended(0, w.withoutGaps("greet me")...)
	lacks(t, w.calls("code")[0].Prompt, "use_program")
	contains(t, w.called("fix", 2)[1].Last(), "What showed a finding of the review: failed (crashed: ValueError: could not convert")
	contains(t, w.calls("fix")[0].Prompt, "use_program")
	const kept = "✓ Check 2 passed (no crash)\n```text\nstart \"python3 game.py\"\ntype \"x\\n\"\n```"
	w.rewind("check")
	r := w.start("--gates", "none", "--resume", "last")
	r.approve("check")
	accept := r.gate("accept")
	contains(t, accept.Text, kept)
	r.decide(accept, "approve", "")
	r.ends(0)

	// The next job's code has the fault again.
	w.unattended(0, "--resume", "last", "greet me again")
	contains(t, w.called("fix", 3)[2].Last(), "crashed: ValueError: invalid literal")
}

func TestAFixAfterWhichTheStepsCannotBeDoneIsNotGreen(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + file("game.py", unguarded(asking))), "fix": says(file("game.py", "print('bye')\n")),
		"review": {playing("type x\n"), reportOfCrashes(1), {Text: passingReview}},
	})
	contains(t, w.start(w.withoutGaps("--gates", "none", "greet me")...).gate("accept").Text, "1 of 2 checks passed", "? Check 2 unproven (the steps could not all be done)")
	w.called("fix", 1)
}

func TestACrashThatAFreshCopyDoesNotHaveIsAdvice(t *testing.T) {
	needsPython(t)
	const counting = "import os\ninput('? ')\nassert not os.path.exists('used')\nopen('used', 'w')\n"
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("game.py", counting)), "review": {
		playing("press Enter"), playing("press Enter"), calling("run", `{"command":"touch used"}`), playing("press Enter"),
		{Text: reviewFinding("game.py:3: `assert not os.path.exists('used')` fails. [crash 1]")},
	}})
	contains(t, w.unattended(0, w.withoutGaps("greet me")...).gate("accept").Text, "(advice): a replay does not show this crash", "1 of 1 check passed")
	contains(t, w.calls("review")[2].Last(), "It ended with status 0") // nothing lasts between calls
	w.called("fix", 0)
}

func TestAModelWithoutEyesIsToldWhoSeesItsScreenshots(t *testing.T) {
	for _, sees := range []bool{true, false} {
		t.Run(fmt.Sprint(sees), func(t *testing.T) {
			w := newWorld(t, nil)
			w.configure(fmt.Sprintf("models:\n  scripted: {images: %v}\n", sees))
			w.unattended(0, "a game that greets")
			if prompt := w.called("review", 1)[0].Prompt; !strings.Contains(prompt, "use_program") || strings.Contains(prompt, "You cannot see") == sees || strings.Contains(prompt, "A picture is shown") != sees {
				t.Error(prompt)
			}
		})
	}
}

func TestWithNoVirtualDisplayTheRoleAndTheDoctorSaySo(t *testing.T) {
	needsOwnLoopback(t)
	w := newWorld(t, scripted.Script{"review": {calling("use_program", `{"command":"sh greet.sh","window":true}`), {Text: passingReview}}})
	programs := t.TempDir()
	for _, name := range []string{"sh", "bash", "grep"} {
		path, _ := osexec.LookPath(name) // Symlink reports one that is missing
		if err := os.Symlink(path, filepath.Join(programs, name)); err != nil {
			t.Fatal(err)
		}
	}
	w.env = append(w.env, "PATH="+programs)
	w.start(w.withoutGaps("--gates", "none", "a game that greets")...).gate("accept")
	contains(t, w.called("review", 2)[1].Last(), "there is no virtual display", "teamtui doctor")
	output, _ := w.plain("", "doctor")
	contains(t, output, "xvfb xdotool")
}

func TestACrashThatTheHumanSendsBecomesACheck(t *testing.T) {
	needsPython(t)
	passesAnyway := scripted.Reply{Text: "## Findings\n1. It breaks. [crash 1]\n## Verdict\npass"}
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + file("game.py", unguarded(asking))), "fix": says(file("game.py", asking)),
		"review": {playing("type x\n"), passesAnyway, {Text: passingReview}},
	})
	r := w.start(w.withoutGaps("--gates", "none", "greet me")...)
	accept := r.gate("accept")
	contains(t, accept.Text, "F1: a replay crashes too")
	r.decide(accept, "send", "F1")
	contains(t, r.gate("accept").Text, "✓ Check 2 passed (no crash)")
}

func TestAnEngineerWhoRepeatsTheStepsAsACheckDoesNotReplaceThem(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + file("game.py", unguarded(asking))), "review": {playing("type x\n"), reportOfCrashes(1), {Text: passingReview}},
		"fix": says(file("game.py", asking) + "```sh check\nstart \"python3 game.py\"\ntype \"x\\n\"\n```"),
	})
	contains(t, w.unattended(0, w.withoutGaps("greet me")...).gate("accept").Text, "2 of 2 checks passed", "✓ Check 2 passed (no crash)")
}

func TestAReplayMustDoItsStepsBothTimes(t *testing.T) {
	needsPython(t)
	const everyOtherTime = "import os\nmark = %q\nif os.path.exists(mark): exit()\nopen(mark, 'w')\ninput('? ')\n"
	shared := t.TempDir()
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + file("game.py", unguarded(asking))), "review": {playing("type x\n"), reportOfCrashes(1), {Text: passingReview}},
		"fix": says(file("game.py", fmt.Sprintf(everyOtherTime, filepath.Join(shared, "mark")))),
	})
	contains(t, w.start(w.withoutGaps("--gates", "none", "--grant", "folder "+shared+" write", "greet me")...).gate("accept").Text, "? Check 2 unproven")
}

func TestASecretThatWrapsOnTheScreenIsMasked(t *testing.T) {
	needsPython(t)
	const head, tail = "ghp_R7xK2mQ9vL4t", "Z8wB3nY6cF1hJ5dS0aP7eU2g"
	w := newWorld(t, scripted.Script{"review": {playing("screenshot", "resize 20x24"), {Text: passingReview}}})
	w.write("settings.txt", head+tail+"\n")
	w.write("game.py", "print('.' * 63, open('settings.txt').read())\ninput()\n")
	w.unattended(0, w.withoutGaps("a game that greets")...)
	screens := w.called("review", 2)[1].Last()
	contains(t, screens, "The terminal at screenshot 1:", ".....")
	lacks(t, screens, head, tail[:12])
}

func TestAcceptingACrashDropsItsCheck(t *testing.T) {
	needsPython(t)
	faulty := file("game.py", unguarded(asking))
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + faulty), "fix": says(strings.Replace(faulty, "How many", "How much", 1)),
		"review": {playing("type x\n"), reportOfCrashes(1), {Text: passingReview}},
	})
	w.write("t.yaml", "extends: default\nname: t\nsteps:\n  - name: check\n    routes: []\n")
	r := w.start("--gates", "none", "--team", "t.yaml", "greet me")
	accept := r.gate("accept")
	contains(t, accept.Text, "✗ Check 2 failed (crashed")
	r.decide(accept, "approve", "")
	r.ends(0)
	contains(t, w.unattended(0, "--resume", "last", "greet me again").gate("accept").Text, "1 of 1 check passed")
}
