package ui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
	"teamtui/internal/scripted"
)

// With this variable set, the test binary shows the screen for the workspace that it names.
const workspaceVariable = "UI_TEST_WORKSPACE"

// This variable names the team, if that is not the default one.
const teamVariable = "UI_TEST_TEAM"

// Only a hung test gets this far; nothing is timed against it.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	sandbox.Main()
	dir := os.Getenv(workspaceVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	go panicOnSignal()
	session, err := openSession(dir)
	if err == nil {
		err = errors.Join(Run(context.Background(), Options{Session: session, Resume: "teamtui resume " + session.ID()}), session.Close())
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// openSession resumes the workspace's session, or starts one.
func openSession(dir string) (*app.Session, error) {
	if stored, err := app.Prepare(app.Target{Dir: dir, Resume: app.Last}); err == nil {
		return app.Open(stored)
	}
	options, err := app.Prepare(app.Target{Dir: dir, Team: os.Getenv(teamVariable)})
	if err != nil {
		return nil, err
	}
	options.Rules = func(engine.Rules) engine.Rules { return engine.Rules{Mode: engine.EveryGate, AllowExposed: true} }
	return app.Open(options)
}

// A shell program and its check stand in for a project, so that the stories need no toolchain.
const (
	spec = "## Goal\nGreet.\n## Features\n- P0 greet\n## Interface\n`sh greet.sh` prints hello\n" +
		"## Acceptance criteria\n- AC1: it prints hello\n## Size\nsmall"
	greeter = "if true; then\n\techo hello\nfi\n"
	game    = "stty size; printf 'name? '; read name; echo \"hi $name\"\n"
	// Without it, the game would go back to QA as a gap. Some stories have no game.
	gameTest = "[ ! -f game.sh ] || echo Ada | sh game.sh 2>&1 | grep 'name? hi Ada'\n"
	code     = "```sh path=greet.sh\n" + greeter + "```\n\n```sh path=game.sh\n" + game + "```\n\n## Run\n`sh game.sh`"
	tests    = "```sh path=test_greet.sh\nset -e\nsh greet.sh | grep hello\n" + gameTest + "```\n\n```sh check AC1\nsh test_greet.sh\n```\n"
	review   = "## Verdict\npass\n## Findings\nNothing to add."

	specGate = "Product manager → code, tests"
)

func says(texts ...string) []scripted.Reply {
	replies := make([]scripted.Reply, len(texts))
	for i, text := range texts {
		replies[i] = scripted.Reply{Text: text}
	}
	return replies
}

// running is a turn that runs commands and then answers.
func running(answer string, commands ...string) []scripted.Reply {
	var replies []scripted.Reply
	for _, command := range commands {
		arguments, _ := json.Marshal(map[string]string{"command": command})
		replies = append(replies, scripted.Reply{Calls: []scripted.Call{{Name: "run", Arguments: string(arguments)}}})
	}
	return append(replies, says(answer)...)
}

// never is a reply that stays unfinished.
var never = []scripted.Reply{{Hold: make(chan struct{})}}

// serve starts a model that does the job well, except in the steps that script gives, and returns the settings for it.
func serve(t testing.TB, script scripted.Script) (*scripted.Server, []string) {
	t.Helper()
	whole := scripted.Script{"spec": says(spec), "code": says(code), "tests": says(tests), "fix": says(code), "review": says(review)}
	for step, replies := range script {
		whole[step] = replies
	}
	server, err := scripted.Start(whole, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server, []string{
		"TEAMTUI_HOME=" + t.TempDir(), "OPENAI_BASE_URL=" + server.URL(), "OPENAI_API_KEY=sk-test-0123456789", "TEAMTUI_MODEL=scripted",
		"DEEPSEEK_API_KEY=", "DEEPSEEK_BASE_URL=",
	}
}

// screen is the program in a real pty, as a person sees it.
type screen struct {
	*terminal.Terminal
	t     *testing.T
	model *scripted.Server
	dir   string
	env   []string
}

func start(t *testing.T, script scripted.Script, env ...string) *screen {
	t.Helper()
	return prepare(t, script, env...).open()
}

func prepare(t *testing.T, script scripted.Script, env ...string) *screen {
	t.Helper()
	t.Parallel()
	a := &screen{t: t, dir: t.TempDir()}
	a.model, a.env = serve(t, script)
	a.env = slices.Concat(os.Environ(), a.env, []string{workspaceVariable + "=" + a.dir, "SHELL=/bin/sh", "VISUAL="}, env)
	return a
}

// configured writes the user's config.yaml.
func (a *screen) configured(text string) *screen {
	a.t.Helper()
	var home string
	for _, variable := range a.env {
		if value, is := strings.CutPrefix(variable, "TEAMTUI_HOME="); is {
			home = value
		}
	}
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(text), 0o600); err != nil {
		a.t.Fatal(err)
	}
	return a
}

func (a *screen) open() *screen {
	a.t.Helper()
	self, err := os.Executable()
	if err != nil {
		a.t.Fatal(err)
	}
	cmd := osexec.Command(self)
	cmd.Env = a.env
	pty, err := terminal.Start(cmd, terminal.Options{Cols: 160, Rows: 45})
	if err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { pty.Stop(); pty.Wait() })
	a.Terminal = pty
	return a.shows("? help")
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "tab": tea.KeyTab, "esc": tea.KeyEscape, "up": tea.KeyUp, "down": tea.KeyDown,
	"end": tea.KeyEnd, "pgup": tea.KeyPgUp, "left": tea.KeyLeft, "right": tea.KeyRight,
}

// keys reads each word as the name of a key, or else as text to type.
func keys(words ...string) []tea.KeyPressMsg {
	var presses []tea.KeyPressMsg
	for _, word := range words {
		if letter, isControl := strings.CutPrefix(word, "ctrl+"); isControl {
			presses = append(presses, tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else if code, named := namedKeys[word]; named {
			presses = append(presses, tea.KeyPressMsg{Code: code})
		} else {
			for _, r := range word {
				presses = append(presses, tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
	return presses
}

// enterKey is Enter in the kitty protocol. A plain one amid keys as fast as a test's is a line's end in a paste.
const enterKey = "\x1b[13u"

func (a *screen) press(words ...string) *screen {
	for _, key := range keys(words...) {
		if key.Code == tea.KeyEnter {
			key.Text = enterKey
		}
		a.Key(uv.Key(key))
	}
	return a
}

func (a *screen) send(text string) *screen { return a.press(text, "enter") }

func (a *screen) text() string { return ansi.Strip(strings.Join(a.Screen(0).Lines, "\n")) }

func (a *screen) until(what string, holds func() bool) *screen {
	a.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			a.t.Fatalf("waited in vain for %s:\n%s", what, a.text())
		}
	}
	return a
}

func (a *screen) shows(texts ...string) *screen {
	a.t.Helper()
	return a.until(fmt.Sprintf("%q", texts), func() bool {
		screen := a.text()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

func (a *screen) hides(text string) *screen {
	a.t.Helper()
	return a.until("the end of "+text, func() bool { return !strings.Contains(a.text(), text) })
}

// asked waits until a step's model has been sent some text.
func (a *screen) asked(step, text string) *screen {
	a.t.Helper()
	return a.until(step+" to be told "+text, func() bool {
		return slices.ContainsFunc(a.model.Requests(), func(r scripted.Request) bool { return r.Step == step && strings.Contains(r.Last(), text) })
	})
}

func (a *screen) wrote(path, content string) *screen {
	a.t.Helper()
	return a.until(fmt.Sprintf("%s to hold %q", path, content), func() bool {
		data, err := os.ReadFile(filepath.Join(a.dir, path))
		return err == nil && string(data) == content
	})
}

// has puts a file into the workspace.
func (a *screen) has(path, content string) *screen {
	a.t.Helper()
	path = filepath.Join(a.dir, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		a.t.Fatal(err)
	}
	return a
}

func (a *screen) lacks(path string) *screen {
	a.t.Helper()
	return a.until(path+" to be absent", func() bool {
		_, err := os.Stat(filepath.Join(a.dir, path))
		return errors.Is(err, os.ErrNotExist)
	})
}

// toCodeGate leaves the engineer's gate as the only one, provided that the script holds the tests back.
func (a *screen) toCodeGate() *screen {
	a.t.Helper()
	a.toSpecGate().press("tab", "a").shows("Engineer → check")
	// A gate that opens before the screen has seen the last one close keeps the focus.
	if focused := "┏ ◆ Engineer → check"; strings.Contains(a.text(), focused) {
		a.press("i").hides(focused)
	}
	return a
}

func (a *screen) toSpecGate() *screen { a.t.Helper(); return a.send("greet me").shows(specGate) }

// byDefault starts the job in the default mode, and approves the spec.
func (a *screen) byDefault() *screen {
	a.t.Helper()
	return a.send("/gates changes").shows("gates: changes").toSpecGate().press("tab", "a").hides(specGate)
}

// calmly waits out the moment in which a new gate ignores keys.
func (a *screen) calmly() *screen {
	time.Sleep(gateGuard)
	return a
}

func (a *screen) toAcceptance() *screen {
	a.t.Helper()
	return a.send("/gates none").send("greet me").shows("Accept the work?")
}

func (a *screen) exits() {
	a.t.Helper()
	ended := make(chan terminal.Result, 1)
	go func() { ended <- a.Wait() }()
	a.until("the exit", func() bool { return len(ended) > 0 })
	if result := <-ended; result.ExitCode != 0 {
		a.t.Fatalf("exit %d:\n%s", result.ExitCode, result.Text)
	}
}
