package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"teamtui/agents/app"
	"teamtui/exec/sandbox"
	"teamtui/internal/apparmor"
	"teamtui/internal/locale"
)

func (x *examination) examineSandbox(context.Context) {
	box := app.NewSandbox(x.settings, x.settings.Workspace)
	x.await(locale.T("Trying the sandbox"), func() { x.noSandbox = box.Check() })
	if x.noSandbox != nil {
		x.fail("level", x.noSandbox, "")
		return
	}
	x.add(levelFinding(box.Describe(), apparmor.Restricts(apparmor.Switch)))
	exposed := box.Exposed(sandbox.Spec{})
	remedy := locale.T("A gate asks you to accept this. Without a screen, pass --allow-exposed.")
	if x.settings.AllowExposed {
		remedy = locale.T("You have accepted this for the workspace.")
	}
	if len(exposed) == 0 {
		x.add(finding{Name: "exposed", Status: good, Detail: locale.T("nothing")})
	} else {
		x.add(finding{Name: "exposed", Status: warning, Detail: locale.Stored(strings.Join(exposed, "\n")), Remedy: remedy})
	}
}

func levelFinding(level string, isRestricted bool) finding {
	f := finding{Name: "level", Status: good, Detail: level}
	if level != "landlock" && level != "none" {
		return f
	}
	f.Status, f.Remedy = warning, locale.T("Allow user namespaces, or set `sandbox: docker` or `podman` in config.yaml.")
	if program, err := os.Executable(); isRestricted && err == nil {
		f.Remedy = locale.T("AppArmor denies user namespaces to a program without a profile. These commands give teamtui one:")
		f.Commands = apparmor.Commands(program)
	}
	return f
}

type toolchain struct{ name, version, remedy string }

func toolchains() []toolchain {
	install := func(what string) string { return locale.F("Install it if you want the team to work in %s.", what) }
	return []toolchain{
		{"python3", "python3 --version", locale.T("Install Python 3: Python projects and the data team need it.")},
		{"venv", `python3 -c 'import venv, ensurepip; print("python3 -m venv")'`,
			locale.T("Install python3-venv if your project makes its own environment. teamtui's own does without.")},
		{"pip", `python3 -c 'from importlib.metadata import version; print("pip", version("pip"))'`,
			locale.T("Install python3-pip, or let teamtui fetch pip at the first install.")},
		{"git", "git --version", locale.T("Install git to commit the team's work.")},
		{"node", "node --version", install("JavaScript")},
		{"npm", "npm --version", install("JavaScript")},
		{"go", "go version", install("Go")},
		{"cargo", "cargo --version", install("Rust")},
		{"cc", "cc --version", install("C")},
		{"make", "make --version", locale.T("Install it if your project has a Makefile.")},
	}
}

// toolchainPatience is for all of them together.
const toolchainPatience = 30 * time.Second

func (x *examination) examineToolchains(ctx context.Context) {
	if x.noSandbox != nil {
		x.add(finding{Name: "commands", Status: skipped, Detail: locale.T("none can run until the sandbox works")})
		return
	}
	box, remove, err := x.scratchSandbox()
	var versions map[string]string
	if err == nil {
		defer remove()
		x.await(locale.T("Looking for toolchains"), func() { versions, err = findVersions(ctx, box) })
	}
	if err != nil {
		x.fail("commands", locale.Errorf("no command runs in the sandbox: %w", err), "")
		return
	}
	for _, tool := range toolchains() {
		if version := versions[tool.name]; version != "" {
			x.add(finding{Name: tool.name, Status: good, Detail: version})
		} else {
			x.add(finding{Name: tool.name, Status: warning, Detail: locale.T("not found, or it does not start"), Remedy: tool.remedy})
		}
	}
	x.examineBrowser(ctx, box)
	x.examineDisplay(ctx, box)
}

// scratchSandbox works in an empty folder, so that it runs nothing of the workspace's and leaves nothing in it.
func (x *examination) scratchSandbox() (box *sandbox.Sandbox, remove func(), err error) {
	scratch, err := os.MkdirTemp("", "teamtui-doctor-")
	if err != nil {
		return nil, nil, err
	}
	s, empty := x.settings, filepath.Join(scratch, "workspace")
	s.Dirs.Cache, remove = filepath.Join(scratch, "cache"), func() { os.RemoveAll(scratch) }
	if err := os.Mkdir(empty, 0o700); err != nil {
		remove()
		return nil, nil, err
	}
	return app.NewSandbox(s, empty), remove, nil
}

// findVersions asks in the sandbox, where a container has other toolchains than this machine.
func findVersions(ctx context.Context, box *sandbox.Sandbox) (map[string]string, error) {
	var script strings.Builder
	for _, tool := range toolchains() {
		script.WriteString("{ v=$(" + tool.version + " 2>/dev/null) && printf '%s\\n' \"" + tool.name + "=$v\"; } &\n")
	}
	cmd, cleanup, err := box.Command(sandbox.Spec{Script: script.String() + "wait"})
	if err != nil {
		return nil, err
	}
	defer cleanup()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, toolchainPatience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })() // It may just have ended.
	if err := cmd.Wait(); err != nil && ctx.Err() == nil {
		return nil, errors.New(cmp.Or(strings.TrimSpace(output.String()), err.Error()))
	}
	versions := map[string]string{}
	for line := range strings.Lines(output.String()) {
		if name, version, found := strings.Cut(strings.TrimSpace(line), "="); found {
			versions[name] = version
		}
	}
	return versions, nil
}
