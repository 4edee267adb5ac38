package sandbox

import (
	osexec "os/exec"
	"strings"
	"testing"
)

// makeWheel writes a package that installs without a network.
const makeWheel = `python - <<'END'
import zipfile
with zipfile.ZipFile("tiny-1-py3-none-any.whl", "w") as wheel:
    wheel.writestr("tiny.py", "print('tiny')")
    wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
    wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    wheel.writestr("tiny-1.dist-info/RECORD", "")
END
`

func withSystemPython(t *testing.T, modules string) *fixture {
	if osexec.Command("/usr/bin/python3", "-c", "import "+modules).Run() != nil {
		t.Skipf("no system Python with %s", modules)
	}
	return best(t)
}

func TestPipInstallsForTheNextCommand(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T, *fixture){
		"no environment": func(*testing.T, *fixture) {},
		"one without pip": func(t *testing.T, f *fixture) {
			f.succeeds("python -m venv --without-pip .venv")
			t.Cleanup(func() { f.prints("ls .venv/lib/*/site-packages/tiny.py | wc -l", "1") })
		},
		"an active one": func(t *testing.T, f *fixture) {
			f.must(osexec.Command("/usr/bin/python3", "-m", "venv", "--without-pip", "--system-site-packages", f.home+"/env").Run())
			f.write(f.home+"/env/bin/pip", "#!/bin/sh\nexec python -m pip \"$@\"")
			t.Setenv("VIRTUAL_ENV", f.home+"/env")
			f.prints(`python -c 'import sys; print(sys.prefix)'`, f.home+"/env")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := withSystemPython(t, "ensurepip, pip")
			prepare(t, f)
			f.succeeds(makeWheel + "pip install --no-index tiny*.whl")
			f.prints("python3 -c 'import tiny'", "tiny")
		})
	}
}

func TestEnvironmentIsMadeOnceDespiteRacesAndKills(t *testing.T) {
	f := withSystemPython(t, "sys")
	python := f.config.Cache + "/tools/python"
	f.write(python+".draft/bin/half", "")
	var commands []*running
	for range 3 {
		commands = append(commands, f.attach(f.Command(Spec{Script: `python -c 'import sys; print(sys.prefix)'`})))
	}
	for _, command := range commands {
		if output, _ := command.finish(); output != python {
			t.Errorf("prefix %q, want %q", output, python)
		}
	}
	f.wantMissing(python+"/bin/half", python+".draft")
}

func TestCommandsRunWithoutPythonOrBash(t *testing.T) {
	f := best(t)
	t.Setenv("PATH", f.home+"/bin")
	f.prints("echo $0", "/bin/sh")

	f.write(f.home+"/bin/python3", "#!/bin/sh\nexit 1")
	if output := f.succeeds("echo broken $VIRTUAL_ENV"); strings.TrimSpace(output) != "broken" {
		t.Errorf("got %q", output)
	}
}
