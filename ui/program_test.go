package ui

import (
	"net/http"
	osexec "os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"teamtui/internal/scripted"
)

// builds is the usual job, with one more file and the command that starts it.
func builds(path, content, command string) scripted.Script {
	return scripted.Script{"code": says(file(path, content) + strings.Replace(code, "`sh game.sh`", "`"+command+"`", 1)), "fix": says(file("greet.sh", "echo hello again"))}
}

func TestAProgramThatListensBecomesAServerTab(t *testing.T) {
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("the server needs python3")
	}
	a := start(t, builds("site.txt", "python3 -um http.server 0 --bind 127.0.0.1 & read word; echo \"got $word\"", "sh site.txt")).toAcceptance()
	a.Resize(80, 24)
	a.shows("◆ Gate").press("tab", "s").shows("It is serving at http://127.0.0.1:", "▶ http", "accept ◆", "o open in the browser")
	response, err := http.Get(regexp.MustCompile(`▶ (http://\S+)`).FindStringSubmatch(a.text())[1] + "greet.sh")
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	a.press("ctrl+]").hides("It is serving").send("/run").shows("It is serving") // and starts no second one
	time.Sleep(commandEndGuard)
	a.press("enter").send("bye").shows("got bye", "exit 0").hides("▶ http")
	a.press("ctrl+]").send("/run").shows("▶ http").press("ctrl+]").send("mend it").wrote("greet.sh", "echo hello again\n").hides("▶ http")
}

func TestWithNoDisplayAWindowIsNotStartedUnasked(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("a Mac always has one")
	}
	script := builds("show.txt", "echo started $((1+1))", "sh show.txt snake.py")
	a := prepare(t, script, "DISPLAY=", "WAYLAND_DISPLAY=").has("snake.py", "import pygame\n").open().toAcceptance().shows("there is no display")
	a.press("tab", "s").shows("seems to open a window (pygame)").press("n").hides("seems to open").hides("started 2")
	a.press("s").shows("Start it anyway?").press("y").shows("started 2")
}
