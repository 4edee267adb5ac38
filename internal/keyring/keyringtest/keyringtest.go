// Package keyringtest keeps tests away from the keyring of whoever runs them.
package keyringtest

import (
	"bufio"
	"errors"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	system "github.com/zalando/go-keyring"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// Absent gives this process no keyring, for good.
func Absent(t *testing.T) {
	t.Setenv(busVariable, "unix:path="+filepath.Join(t.TempDir(), "none"))
	system.MockInitWithError(errors.New("no keyring")) // macOS has no bus to take away.
}

// Start runs an unlocked GNOME keyring on a bus of its own, or skips the test where that is not installed.
// It returns the variable, as NAME=VALUE, that leads another process there, and the keyring's process.
func Start(t *testing.T) (variable string, keyring *os.Process) {
	t.Helper()
	for _, program := range []string{"dbus-daemon", "gnome-keyring-daemon"} {
		if _, err := osexec.LookPath(program); err != nil {
			t.Skip("needs " + program)
		}
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	env := []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	start := func(cmd *osexec.Cmd) {
		cmd.Env = env
		check(cmd.Start())
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	}

	bus := osexec.Command("dbus-daemon", "--session", "--nofork", "--print-address")
	printed, err := bus.StdoutPipe()
	check(err)
	start(bus)
	address, err := bufio.NewReader(printed).ReadString('\n')
	check(err)
	address = strings.TrimSpace(address)
	variable = busVariable + "=" + address
	env = append(env, variable)

	daemon := osexec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Stdin = strings.NewReader("password")
	start(daemon)
	conn, err := dbus.Connect(address)
	check(err)
	defer conn.Close()
	for ready, deadline := false, time.Now().Add(time.Minute); !ready; time.Sleep(10 * time.Millisecond) {
		check(conn.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.freedesktop.secrets").Store(&ready))
		if time.Now().After(deadline) {
			t.Fatal("the keyring never started")
		}
	}
	return variable, daemon.Process
}
