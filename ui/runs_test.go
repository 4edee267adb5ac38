package ui

import (
	"io"
	"net/http"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"teamtui/internal/scripted"
)

func TestATeamsCommandBesideAGateHasEightyColumns(t *testing.T) {
	slow := code + "\n\n```sh run\nprintf 'go%s' '?'; read go; stty size | awk '{ print ($2 >= 80) }' >wide\n```"
	hold := make(chan struct{})
	a := start(t, scripted.Script{"code": says(slow), "tests": {{Text: tests, Hold: hold}}}).toCodeGate().press("tab", "a").shows("0 Run ●")
	close(hold)
	a.shows("QA → check", "go?").press("tab", "0").send("go").wrote("wide", "1\n")
}

func TestAGrantReachesTheCommandAtItsGate(t *testing.T) {
	a := start(t, scripted.Script{"code": says(code + "\n\n```sh run\necho ${#TOKEN} >length\n```"), "tests": never})
	a.has(".env", "TOKEN=0123456789\n").toCodeGate().press("tab", "+").shows("Grant what?").press("jjjjj", "enter").shows("› /grant variable")
	a.send("TOKEN").shows("for how long?").press("enter").shows(">length  granted variable TOKEN")
	a.press("tab", "a").wrote("length", "10\n").shows("sandboxed, 1 grant").hides("no network")
}

func TestAGrantForTheWorkspaceCanBeTakenBack(t *testing.T) {
	a := start(t, nil).send("/grant everything").shows("is not a grant", "› /grant everything").press("ctrl+c")
	a.send("/grant network").press("down", "enter").shows("Granted network for this workspace", "every · network")
	a.send("/grants").shows("network  for this workspace").press("enter").shows("Took back network").hides("every · network")
	a.send("/grants").shows("There is no standing grant")
}

func TestAServerHasATabAndOpensInTheBrowser(t *testing.T) {
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("the server needs python3")
	}
	browser := filepath.Join(t.TempDir(), "browser.sh")
	if err := os.WriteFile(browser, []byte(`printf %s "$1" >"$`+workspaceVariable+`/opened"`), 0o600); err != nil {
		t.Fatal(err)
	}
	server := code + "\n\n```sh serve\npython3 -um http.server 0 --bind 127.0.0.1\n```"
	a := start(t, scripted.Script{"code": says(server)}, "BROWSER=sh "+browser).toAcceptance().shows("▶ http://127.0.0.1:", "exit 0")
	url := regexp.MustCompile(`▶ (http://\S+)`).FindStringSubmatch(a.text())[1]
	a.hides("esc stop").press("tab", "0", "right").shows("Serving HTTP", "open in the browser").press("o").wrote("opened", url)
	response, err := http.Get(url + "greet.sh")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != greeter {
		t.Errorf("the server gave %q", body)
	}
	a.press("x").shows("■ stopped").hides("▶ http")
	a.press("ctrl+]").send("/run").shows("▶ http", "open in the browser").press("ctrl+]", "ctrl+c").exits()
}

func TestAFailedCheckIsOfferedTheGrantThatItLacked(t *testing.T) {
	needy := "```sh check AC1\nsh greet.sh | grep hello; [ -n \"$DATABASE_URL\" ] || { echo \"KeyError: 'DATABASE_URL'\"; exit 1; }\n```"
	a := start(t, scripted.Script{"tests": says(needy)}).has(".env", "DATABASE_URL=a-database\n")
	a.send("/gates none").send("greet me").shows("/grant offers variable DATABASE_URL")
	a.send("/grant").shows("▸ variable DATABASE_URL").press("enter", "enter").shows("Accept the work?", "1 of 1 check passed")
}

func TestTheHumanChoosesAmongTheRolesCommandsAndTypesIntoOne(t *testing.T) {
	a := start(t, scripted.Script{
		"code":  running(code, `printf 'who%s' '? '; read name; echo "code for $name"`),
		"tests": running(tests, `printf 'what%s' '? '; read name; echo "tests for $name"`, "echo next; read more"),
	}).byDefault()
	a.shows("Engineer $ printf", "who?", "QA $ printf", "what?", "no network · in a copy", "tab choose a command").press("tab").shows("▸")
	if !strings.Contains(a.text(), "▸ QA $") {
		a.press("right")
	}
	a.shows("▸ QA $").press("enter", "Ada").shows("what? Ada", "1 more running").press("enter").asked("tests", "tests for Ada")
	a.shows("QA $ echo next", "who?", "enter type into it") // the keys did not pass on to another command
	time.Sleep(commandEndGuard)
	a.shows("▸ Engineer $").press("enter").send("Bob").asked("code", "code for Bob")
}

func TestARolesCommandsAreFolded(t *testing.T) {
	a := start(t, scripted.Script{"code": running("```sh path=a.sh\necho\n```", "seq 101 105", "false"), "tests": never}).byDefault().shows("Engineer → check")
	a.shows("→ $ seq 101 105", "✓ Engineer $ seq 101 105", "5 lines", "104", "✗ Engineer $ false", "0 Run").hides("0 Run ✓").hides("0 Run ✗").hides("103").press("tab", "0", "t").shows("103")
}

func TestAReasonTypedAtAnInterruptedCommandDecidesNoOtherGate(t *testing.T) {
	a := start(t, scripted.Script{"code": running(code, "echo slow$((1+1)); sleep 40"), "tests": never}).byDefault()
	a.shows("slow2").press("esc").shows("Run this command?").press("tab", "r").shows("Reason ›")
	a.send("too slow and").asked("code", "refused this command: too slow and")
}
