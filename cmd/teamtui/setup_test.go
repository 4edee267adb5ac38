package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/terminal"
	"teamtui/internal/keyring/keyringtest"
	"teamtui/internal/scripted"
)

// newcomer has nothing configured. The bus variable leads to the keyring, if there is one.
func newcomer(t *testing.T) *world {
	if runtime.GOOS != "linux" {
		t.Skip("would use the real keychain")
	}
	w := newWorld(t, scripted.Script{"test-call": says("ready")})
	w.env = []string{"TEAMTUI_HOME=" + w.home, "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(w.home, "none"), "LC_ALL=C.UTF-8", "LANGUAGE=", "TERM=xterm-256color"}
	return w
}

// visit is the product on a terminal.
type visit struct {
	*terminal.Terminal
	w *world
}

func (w *world) visit(args ...string) visit {
	pty, err := terminal.Start(w.command(args...), terminal.Options{Cols: 80, Rows: 24})
	if err != nil {
		w.t.Fatal(err)
	}
	v := visit{pty, w}
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Log(v.text())
		}
		pty.Stop()
		pty.Wait()
	})
	return v
}

func (v visit) text() string { return ansi.Strip(strings.Join(v.Screen(0).Lines, "\n")) }

// answer waits for a text on the screen, pastes the answer if there is one, and presses the keys.
func (v visit) answer(shown, pasted string, keys ...rune) {
	v.w.t.Helper()
	v.w.eventually("the screen shows "+shown, func() bool { return strings.Contains(v.text(), shown) })
	if pasted != "" {
		v.Paste(pasted)
	}
	for _, key := range keys {
		v.Key(uv.Key{Code: key})
	}
}

func (v visit) setsUp(key, wantPlace string) {
	v.w.t.Helper()
	v.answer("Another server", "", uv.KeyPgDown, uv.KeyEnter)
	v.answer("Address ◆", v.w.model.URL(), uv.KeyEnter)
	v.answer("API key ◆", key+"\n", uv.KeyEnter)
	v.answer("▸ scripted", "", uv.KeyEnter)
	v.answer(wantPlace, "", uv.KeyEnter)
}

// keyInUse is the one that a fresh process sends.
func (w *world) keyInUse() string {
	w.t.Helper()
	w.start("greet me").gate("spec")
	calls := w.calls("spec")
	return strings.TrimPrefix(calls[len(calls)-1].Header.Get("Authorization"), "Bearer ")
}

func TestTheFirstMinuteEndsInTheSessionWithItsRequest(t *testing.T) {
	w := newcomer(t)
	v := w.visit("greet me with " + testKey)
	v.setsUp(testKey, "only you can read")
	v.answer("Acceptance criteria", "")
	contains(t, w.called("spec", 1)[0].Last(), "greet me")
	same(t, []string{w.keyInUse()}, testKey)
	v.Stop()
	v.Wait()
	sessions, _ := w.plain("", "sessions", "--json")
	contains(t, sessions, "greet me with [key ")
}

func TestEachHomeHasItsOwnKeyInTheKeyring(t *testing.T) {
	w := newcomer(t)
	bus, keyring := keyringtest.Start(t)
	homes := map[string]string{t.TempDir(): testKey, t.TempDir(): testKey + "-second"}
	for home, key := range homes {
		w.env = append(w.env, bus, "TEAMTUI_HOME="+home)
		v := w.visit("setup")
		v.setsUp(key, "The key is in the system keyring.")
		v.Wait()
		listed, _ := os.ReadFile(filepath.Join(home, "keys.json"))
		lacks(t, string(listed), key)
	}
	for home, key := range homes {
		w.env = append(w.env, "TEAMTUI_HOME="+home)
		same(t, []string{w.keyInUse()}, key)
	}

	// A keyring that does not answer is as one that waits to be unlocked.
	if err := keyring.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	v := w.visit("greet me")
	output, _ := w.plain("", "run", "greet me")
	contains(t, output, "does not answer: unlock it")
	v.answer("Waiting for the system keyring", "")
	if err := keyring.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	v.answer("Acceptance criteria", "")
}
