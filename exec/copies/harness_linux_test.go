package copies

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

const (
	// levelVariable names the level that the test program was started again to have.
	levelVariable = "COPIES_TEST_LEVEL"
	imageVariable = "TEAMTUI_TEST_IMAGE"
	canary        = "CANARY"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	if os.Getenv(levelVariable) == "none" {
		forbidLandlock()
	}
	if home := os.Getenv(victimVariable); home != "" {
		playVictim(home)
	}
	os.Exit(m.Run())
}

func forbidLandlock() {
	program := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	_, _, _ = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&header)))
}

// TestOtherLevels runs the other tests again, as on machines that offer less, and as a user who is not root.
func TestOtherLevels(t *testing.T) {
	if os.Getenv(levelVariable) != "" || osexec.Command("unshare", "-Ur", "true").Run() != nil {
		t.Skip("no user namespace can be made here")
	}
	self, _ := os.Executable()
	noNamespaces := []string{"-Ur", "sh", "-c", `echo 0 >/proc/sys/user/max_user_namespaces && exec "$0"`, self}
	for level, args := range map[string][]string{
		"landlock": noNamespaces, "none": noNamespaces, "namespaces": {"--map-user=1234", "--map-group=1234", self},
	} {
		t.Run(level, func(t *testing.T) {
			if level == "namespaces" && os.Getuid() != 0 {
				t.Skip("the other tests ran as such a user")
			}
			cmd := osexec.Command("unshare", args...)
			cmd.Env = append(os.Environ(), levelVariable+"="+level)
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
		})
	}
}

type blobs struct{ sync.Map }

func (b *blobs) Put(contents ...func() (io.ReadCloser, error)) (hashes []string, err error) {
	for _, open := range contents {
		content, err := open()
		if err != nil {
			return nil, err
		}
		data, _ := io.ReadAll(content)
		content.Close()
		hashes = append(hashes, patch.HashBytes(data))
		b.Store(patch.HashBytes(data), data)
	}
	return hashes, nil
}

func (b *blobs) Get(hash string, to io.Writer) error {
	data, _ := b.Load(hash)
	_, err := to.Write(data.([]byte))
	return err
}

// fixture is a home folder with a workspace and teamtui's cache in it.
type fixture struct {
	*Store
	t               testing.TB
	kind, home, dir string
}

// everyKind runs a test on each kind of copy that this process can have.
func everyKind(t *testing.T, test func(*testing.T, *fixture)) {
	for _, kind := range kinds(t) {
		t.Run(kind, func(t *testing.T) { test(t, newFixture(t, kind)) })
	}
}

func kinds(t testing.TB) []string {
	if os.Getenv(imageVariable) != "" {
		return []string{"podman"}
	}
	level := sandbox.New(sandbox.Config{}).Level()
	if want := os.Getenv(levelVariable); want != "" && level != want {
		t.Skipf("this machine does not offer %s", want)
	}
	if level == "namespaces" {
		return []string{"overlay", "folder"}
	}
	return []string{level}
}

func newFixture(t testing.TB, kind string) *fixture {
	f := &fixture{t: t, kind: kind, home: workspace.RealPath(t.TempDir())}
	t.Cleanup(func() { sandbox.Remove(f.home) })
	if kind != "podman" { // which has its images there
		t.Setenv("HOME", f.home)
	}
	for name, value := range map[string]string{"PATH": "/usr/bin:/bin", "VIRTUAL_ENV": "", "CONDA_PREFIX": "", "XDG_CONFIG_HOME": ""} {
		t.Setenv(name, value)
	}
	f.open(f.home+"/my project", f.home+"/cache/copies")
	return f
}

// open starts teamtui in a folder.
func (f *fixture) open(dir, copies string) {
	w, err := workspace.Open(dir, f.home+"/cache")
	f.must(err)
	w.KeepBlobsIn(&blobs{})
	config := sandbox.Config{Workspace: dir, Cache: f.home + "/cache/sandbox", Hidden: []string{f.home + "/cache"}}
	if f.kind == "podman" {
		config.Engine, config.Image = f.kind, os.Getenv(imageVariable)
	}
	f.dir, f.Store = dir, New(Config{Workspace: w, Sandbox: sandbox.New(config), Dir: copies, Session: "session"})
	f.overlays.tried = f.kind == "folder"
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) needs(programs ...string) {
	for _, program := range programs {
		if _, err := osexec.LookPath(program); err != nil {
			f.t.Skipf("no %s", program)
		}
	}
}

func (f *fixture) mountDisk(folder string) {
	f.must(os.MkdirAll(folder, 0o700))
	if unix.Mount("tmpfs", folder, "tmpfs", 0, "size=12m") != nil {
		f.t.Skip("only root can mount a small disk")
	}
	f.t.Cleanup(func() { f.must(unix.Unmount(folder, unix.MNT_DETACH)) })
}

// write takes pairs of a path and its content.
func (f *fixture) write(pairs ...string) {
	f.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(f.dir, pair[0])
		f.must(os.MkdirAll(filepath.Dir(path), 0o755))
		f.must(os.WriteFile(path, []byte(pair[1]), 0o644))
	}
}

// human runs a script in the real workspace.
func (f *fixture) human(script string) string {
	f.t.Helper()
	cmd := osexec.Command("sh", "-ec", `git() { command git -c user.name=a -c user.email=a@b -c protocol.file.allow=always "$@"; }; `+script)
	cmd.Dir = f.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s\n%v: %s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (f *fixture) enter(name string, o Options) *Visit {
	f.t.Helper()
	o.Inline = cmp.Or(o.Inline, 1000)
	v, err := f.Enter(f.t.Context(), name, o)
	f.must(err)
	f.t.Cleanup(v.Close)
	return v
}

// command runs a script that must succeed. At each line "pause" that it prints it may read a line, which comes after the next of meanwhile.
func (f *fixture) command(v *Visit, spec sandbox.Spec, meanwhile ...func()) string {
	f.t.Helper()
	v.Confine(&spec)
	spec.Script = "pause() { echo pause; read -r; }\n" + spec.Script
	cmd, cleanup, err := f.config.Sandbox.Command(spec)
	f.must(err)
	defer cleanup()
	input, _ := cmd.StdinPipe()
	lines, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	f.must(cmd.Start())
	var output []string
	for scanner := bufio.NewScanner(lines); scanner.Scan(); {
		if scanner.Text() != "pause" {
			output = append(output, scanner.Text())
			continue
		}
		meanwhile[0]()
		meanwhile = meanwhile[1:]
		fmt.Fprintln(input)
	}
	if err := cmd.Wait(); err != nil {
		f.t.Fatalf("%s\n%v:\n%s", spec.Script, err, strings.Join(output, "\n"))
	}
	return strings.Join(output, "\n")
}

func (f *fixture) collect(v *Visit) Result {
	f.t.Helper()
	result, err := v.Collect()
	f.must(err)
	return result
}

// run is one whole visit to the copy "a".
func (f *fixture) run(o Options, script string, meanwhile ...func()) (string, Result) {
	f.t.Helper()
	v := f.enter("a", o)
	defer v.Close()
	output := f.command(v, sandbox.Spec{Script: script}, meanwhile...)
	result := f.collect(v)
	if o.Keeps {
		f.must(v.KeepDependencies())
	}
	return output, result
}

func (f *fixture) prints(o Options, script, want string) Result {
	f.t.Helper()
	output, result := f.run(o, script)
	f.equal(script, output, want)
	return result
}

func (f *fixture) equal(what string, got any, want string) {
	f.t.Helper()
	if fmt.Sprint(got) != want {
		f.t.Errorf("%s:\n got %q\nwant %q", what, fmt.Sprint(got), want)
	}
}

// wantChanges takes each as "path: old > new".
func (f *fixture) wantChanges(changes []patch.Change, want ...string) {
	f.t.Helper()
	var got []string
	for _, c := range changes {
		line := fmt.Sprintf("%s: %s > %s", c.Path, f.show(c.Old()), f.show(c.New()))
		if c.From != "" {
			line += " from " + c.From
		}
		if c.Ignored {
			line += " ignored"
		}
		got = append(got, line)
	}
	f.equal("changes", strings.Join(got, "; "), strings.Join(want, "; "))
}

func (f *fixture) show(v patch.Version) string {
	var content strings.Builder
	f.must(f.config.Workspace.WriteContent(v, &content))
	text := strings.Join(strings.Fields(content.String()), " ")
	switch {
	case !v.Exists:
		return "none"
	case v.Text == lostBase:
		return "lost"
	case v.IsLink():
		return "link " + text
	case v.Blob != "":
		return fmt.Sprintf("blob %.10s", text)
	case v.Mode&0o100 != 0:
		return "program " + text
	}
	return text
}

func layer(changes ...patch.Change) Options { return Options{Layer: changes} }

func put(path, text string) patch.Change { return patch.Change{Path: path, After: text} }
