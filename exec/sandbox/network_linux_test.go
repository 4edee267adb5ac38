package sandbox

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// dial connects to "NETWORK ADDRESS", and with a third argument listens there first.
func dial(args []string) error {
	if len(args) == 3 {
		listener, err := net.Listen(args[0], args[1])
		if err != nil {
			return err
		}
		args[1] = listener.Addr().String()
	}
	_, err := net.Dial(args[0], args[1])
	return err
}

func (f *fixture) listen(network, address string) string {
	listener, err := net.Listen(network, address)
	f.must(err)
	f.t.Cleanup(func() { listener.Close() })
	return network + " '" + listener.Addr().String() + "'"
}

// playing returns the script in which a copy of the test program plays a role.
func (f *fixture) playing(role, arguments string) string {
	if !exists(f.path("dial")) {
		self, err := os.Open("/proc/self/exe")
		f.must(err)
		defer self.Close()
		program, err := io.ReadAll(self)
		f.must(err)
		f.write("dial", string(program))
	}
	return roleVariable + "=" + role + " ./dial " + arguments
}

func (f *fixture) wantExposed(spec Spec, words string, want bool) {
	f.t.Helper()
	if got := strings.Join(f.Exposed(spec), " "); strings.Contains(got, words) != want {
		f.t.Errorf("exposed: %q; want %q in it: %v", got, words, want)
	}
}

func (f *fixture) reaches(spec Spec, arguments string, want bool) {
	f.t.Helper()
	spec.Script = f.playing("dial", arguments)
	output, status := f.run(spec)
	if want && status != 0 || !want && !strings.HasPrefix(output, "dial ") {
		f.t.Errorf("%+v: exit %d, %q; want reachable: %v", spec, status, output, want)
	}
}

// shortFolder leaves room in a socket's path, which has 108 bytes.
func (f *fixture) shortFolder() string {
	folder, err := os.MkdirTemp("", "s")
	f.must(err)
	f.t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

func TestNetworkOnlyWhenGranted(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		server := f.listen("tcp", "127.0.0.1:0")
		f.reaches(Spec{}, server, false)
		f.reaches(Spec{Network: true}, server, true)
		if f.Level() != levelLandlock {
			f.reaches(Spec{}, "tcp 127.0.0.1:0 own", true)
			f.reaches(Spec{}, "unix /tmp/socket own", true)
		}
	})
}

func TestHostSocketsAreNeverReached(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		path := f.shortFolder() + "/agent"
		for _, server := range []string{f.listen("unix", path), f.listen("unix", "@"+path)} {
			f.reaches(Spec{}, server, false)
			f.reaches(Spec{Network: true, Display: true}, server, false)
		}
		if f.machine().ABI >= abiPathSockets {
			f.reaches(Spec{Network: true}, "unix socket own", true)
		}
	})
}

func TestDisplayOnlyWhenGranted(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		folder := f.shortFolder()
		t.Setenv("XDG_RUNTIME_DIR", folder)
		t.Setenv("WAYLAND_DISPLAY", "wayland-0")
		display, bus := f.listen("unix", filepath.Join(folder, "wayland-0")), f.listen("unix", filepath.Join(folder, "bus"))
		f.reaches(Spec{}, display, false)
		f.reaches(Spec{Display: true}, `unix "$WAYLAND_DISPLAY"`, true)
		separated := f.Level() != levelLandlock || f.machine().ABI >= abiPathSockets
		f.wantExposed(Spec{Display: true}, "sockets", !separated)
		if separated {
			f.reaches(Spec{Display: true}, bus, false)
		}
		t.Setenv("DISPLAY", ":97")
		f.wantExposed(Spec{Display: true, Network: true}, "sockets", f.Level() == levelLandlock)
	})
}
