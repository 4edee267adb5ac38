package stories

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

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

func (w *world) visit(args ...string) *desk {
	return w.sitAt(terminal.Options{Cols: 80, Rows: 24}, args...)
}

// answer waits for a text on the screen, pastes the answer if there is one, and presses the keys.
func (d *desk) answer(shown, pasted string, keys ...rune) {
	d.t.Helper()
	d.shows(shown)
	if pasted != "" {
		d.pty.Paste(pasted)
	}
	for _, key := range keys {
		d.pty.Key(uv.Key{Code: key})
	}
}

func (d *desk) setsUp(key, wantPlace string) {
	d.t.Helper()
	d.answer("Another server", "", uv.KeyPgDown, uv.KeyEnter)
	d.answer("Address ◆", d.model.URL(), uv.KeyEnter)
	d.answer("API key ◆", key+"\n", uv.KeyEnter)
	d.answer("▸ scripted", "", uv.KeyEnter)
	d.answer(wantPlace, "", uv.KeyEnter)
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
	d := w.visit("greet me with " + testKey)
	d.setsUp(testKey, "only you can read")
	d.answer("Acceptance criteria", "")
	contains(t, w.called("spec", 1)[0].Last(), "greet me")
	same(t, []string{w.keyInUse()}, testKey)
	d.pty.Stop()
	d.pty.Wait()
	sessions, _ := w.plain("", "sessions", "--json")
	contains(t, sessions, "greet me with [secret:")
}

func TestEachHomeHasItsOwnKeyInTheKeyring(t *testing.T) {
	w := newcomer(t)
	bus, keyring := keyringtest.Start(t)
	homes := map[string]string{t.TempDir(): testKey, t.TempDir(): testKey + "-second"}
	for home, key := range homes {
		w.env = append(w.env, bus, "TEAMTUI_HOME="+home)
		d := w.visit("setup")
		d.setsUp(key, "The key is in the system keyring.")
		d.pty.Wait()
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
	d := w.visit("greet me")
	output, _ := w.plain("", "run", "greet me")
	contains(t, output, "does not answer: unlock it")
	d.answer("Waiting for the system keyring", "")
	if err := keyring.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	d.answer("Acceptance criteria", "")
}
