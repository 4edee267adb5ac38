package sandbox

import (
	"cmp"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// imageVariable names an image with bash, coreutils, util-linux, and python3 with venv and pip.
	imageVariable = "TEAMTUI_TEST_IMAGE"
	// enginesVariable lists the engines that have it.
	enginesVariable = "TEAMTUI_TEST_ENGINES"
)

// checked holds each engine as it was found before a fixture changed HOME and PATH.
var checked = map[string]*container{}

// inContainers runs a test on each real engine, and wants no container left after it.
func inContainers(t *testing.T, test func(*testing.T, *fixture)) {
	for engine := range strings.FieldsSeq(cmp.Or(os.Getenv(enginesVariable), "podman")) {
		t.Run(engine, func(t *testing.T) {
			image := os.Getenv(imageVariable)
			if image == "" {
				t.Skipf("set %s to an image, and %s to docker, podman or both", imageVariable, enginesVariable)
			}
			if checked[engine] == nil {
				c, err := New(Config{Workspace: t.TempDir(), Engine: engine, Image: image}).container()
				if err != nil {
					t.Fatal(err)
				}
				checked[engine] = c
			}
			c := *checked[engine]
			f := newFixture(t, c.machine)
			f.config.Engine, f.container = engine, func() (*container, error) { return &c, nil }
			test(t, f)
			f.wantNoContainer()
		})
	}
}

func (f *fixture) teamtuiVariables() []string {
	if c := checked[f.Engine()]; c != nil {
		return c.clientVariables.list()
	}
	return os.Environ()
}

// containers describes those that have the fixture's workspace, since other tests may share the engine.
func (f *fixture) containers() (described []string) {
	ask := func(args ...string) (string, error) {
		cmd := osexec.Command(checked[f.Engine()].Client, args...)
		cmd.Env = f.teamtuiVariables()
		output, err := cmd.Output()
		return string(output), err
	}
	ids, err := ask("ps", "--all", "--quiet", "--filter", "label=teamtui")
	f.must(err)
	for id := range strings.FieldsSeq(ids) {
		if text, _ := ask("inspect", id); strings.Contains(text, f.home) {
			described = append(described, text)
		}
	}
	return described
}

func (f *fixture) wantNoContainer() {
	for deadline := time.Now().Add(patience); len(f.containers()) > 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("a container is left: %s", f.containers())
		}
	}
}

func TestContainerTakesAnyPath(t *testing.T) {
	inContainers(t, func(_ *testing.T, f *fixture) {
		f.workspace = f.home + `/项目 a,b:c="d",readonly`
		f.config.Workspace = f.workspace
		f.write("x,y:z\n/.env", secret)
		f.write(f.home+"/数据,1/table", "rows\n")
		f.write(f.home+"/数据,1/.env", secret)
		f.must(os.Symlink("数据,1", f.home+"/data"))
		if output, _ := f.run(Spec{}); strings.Contains(output, "specgen") {
			f.t.Skipf("Podman's Docker socket splits paths at commas: %s", output)
		}
		f.wantOutput(f.granting("folder ~/data"), "cat x*/.env ../data/.env ../data/table; touch made; pwd", "rows\n"+f.workspace)
		if info, err := os.Stat(f.path("made")); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
			f.t.Errorf("the new file is not the user's: %v", err)
		}
	})
}

func TestEngineSeesNoValue(t *testing.T) {
	inContainers(t, func(t *testing.T, f *fixture) {
		spec := f.granting("variable URL")
		spec.Script, spec.Values = `echo "got $URL"; read`, map[string]string{"URL": "db://granted"}
		r := f.attach(f.Command(spec))
		r.await("got db://granted")
		if described := f.containers(); len(described) != 1 || strings.Contains(described[0], "db://granted") {
			t.Errorf("the engine has %s", described)
		}
		r.send("\n")
		r.finish()
	})
}

func TestContainerEndsWithItsSupervisor(t *testing.T) {
	inContainers(t, func(_ *testing.T, f *fixture) {
		r := f.attach(f.Command(Spec{Script: daemon + "trap '' TERM HUP; sleep 300"}))
		r.await("ready")
		f.must(syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL))
		r.finish()
		f.wantNoContainer()
		f.wantNoDaemon()
	})
}

func TestContainerStoppedWhileItStarts(t *testing.T) {
	inContainers(t, func(t *testing.T, f *fixture) {
		for _, delay := range []time.Duration{20, 60, 150} {
			r := f.attach(f.Command(Spec{Script: "sleep 300"}))
			time.Sleep(delay * time.Millisecond)
			f.must(r.cmd.Process.Signal(syscall.SIGTERM))
			if output, status := r.finish(); status == 0 || output != "" {
				t.Errorf("exit %d: %s", status, output)
			}
		}
	})
}

func TestContainerHasItsOwnPython(t *testing.T) {
	inContainers(t, func(t *testing.T, f *fixture) {
		t.Setenv("VIRTUAL_ENV", f.path(".venv"))
		f.write(".venv/lib/python2.1/site-packages/old.py", "")
		f.write(f.config.Cache+"/tools/python/bin/python", "#!/bin/sh\necho the host")
		f.must(os.Mkdir(f.path(".venv/bin"), 0o755))
		f.must(os.Symlink("/usr/bin/python3", f.path(".venv/bin/python")))
		f.succeeds(makeWheel + "pip install --no-index tiny*.whl")
		f.prints("python -c 'import tiny'; ls .venv/lib", "tiny\npython2.1")

		f.succeeds("python -m venv --without-pip venv")
		f.prints("python -c 'import sys; print(sys.prefix)'", f.path("venv"))
	})
}

func TestMountThatWasSwappedIsNoticed(t *testing.T) {
	m := mount{Source: "/proc", Target: "/proc"}
	if err := cmp.Or(m.identify(), m.verify()); err != nil {
		t.Fatal(err)
	}
	if m.Target = "/dev"; m.verify() == nil {
		t.Error("another mount passed for it")
	}
	if (&mount{Source: "/proc/self/fd"}).identify() == nil {
		t.Error("a link was followed")
	}
}

func TestUnusableEngineIsRefused(t *testing.T) {
	const answers = `case $1 in info) echo '{}';; image) echo '[{"Id": "1"}]';; run) echo no runtime >&2; exit 125;; esac`
	for _, test := range []struct{ engine, image, client, script, want string }{
		{"lxc", "a", "", "", "builtin, docker or podman"},
		{"docker", "", "", "", "--image"},
		{"docker", "--privileged", "", "", "not the name of an image"},
		{"docker", "a", "../bin/podman", "", "not on PATH"},
		{"docker", "a", "bin/docker", answers, "in the workspace"},
		{"docker", "a", "../bin/docker", `echo "no daemon$KEY." >&2; exit 1`, "`docker info` works for you. It said: no daemon."},
		{"docker", "a", "../bin/docker", `echo '{"ServerErrors": ["no daemon"]}'`, "It said: no daemon"},
		{"podman", "a", "../bin/podman", `test $1 = info && echo '{}'`, "`podman pull a`"},
		{"podman", "a", "../bin/podman", answers, "The cause: no runtime"},
	} {
		f := newFixture(t, machine{})
		t.Setenv("KEY", secret)
		t.Setenv("PATH", f.path("bin")+":"+filepath.Join(f.home, "bin"))
		f.write(cmp.Or(test.client, "none"), "#!/bin/sh\n"+test.script)
		config := f.config
		config.Engine, config.Image = test.engine, test.image
		box := New(config)
		if err := box.Check(); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
		if _, _, err := box.Command(Spec{}); err == nil {
			t.Errorf("%+v: a command was made", test)
		}
	}
}
