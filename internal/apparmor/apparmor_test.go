package apparmor

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const oddPath = `/home/a b/[go]*/@{x}/"é"/teamtui`

func TestProfileNamesOneProgram(t *testing.T) {
	if got := profileFor(packagedPath); got != packaged {
		t.Errorf("the deb's profile differs from:\n%s", got)
	}
	const want = `profile home.a.b.go.x.teamtui "/home/a b/\[go\]\*/\@\{x\}/\"é\"/teamtui" flags=(unconfined) {`
	if got := profileFor(oddPath); !strings.Contains(got, want) || strings.Contains(got, "usr") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAppArmorParsesTheProfile(t *testing.T) {
	parse := func(profile string) ([]byte, error) {
		cmd := osexec.Command("apparmor_parser", "--skip-kernel-load", "--skip-cache")
		cmd.Stdin = strings.NewReader(profile)
		return cmd.CombinedOutput()
	}
	if _, err := parse("abi <abi/4.0>,\nprofile empty {}\n"); err != nil {
		t.Skip("no AppArmor 4:", err)
	}
	for _, program := range []string{packagedPath, oddPath} {
		if output, err := parse(profileFor(program)); err != nil {
			t.Errorf("%s: %v\n%s", program, err, output)
		}
	}
}

func TestRestricts(t *testing.T) {
	setting := filepath.Join(t.TempDir(), "setting")
	if Restricts(setting) {
		t.Error("a kernel without the setting restricts")
	}
	for value, want := range map[string]bool{"0\n": false, "1\n": true} {
		if err := os.WriteFile(setting, []byte(value), 0o600); err != nil || Restricts(setting) != want {
			t.Errorf("%q: want %v (%v)", value, want, err)
		}
	}
}
