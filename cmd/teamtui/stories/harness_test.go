package stories

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"teamtui/internal/scripted"
)

const (
	testKey = "sk-test-0123456789abcdef"
	// Only a hung test gets this far; nothing is timed against it.
	patience = 90 * time.Second
)

// A shell program and its check stand in for a project, so that most tests need no toolchain.
const (
	spec = "## Goal\nGreet.\n## Features\n- P0 greet\n## Interface\n`sh greet.sh` prints hello\n" +
		"## Acceptance criteria\n- AC1: it prints hello\n## Size\nsmall"
	passingReview = "## Verdict\npass\n## Findings\nNone."
)

var (
	goodCode = file("greet.sh", "echo hello\n")
	badCode  = file("greet.sh", "echo goodbye\n")
	testFile = file("test_greet.sh", "sh greet.sh | grep hello\n")
	tests    = testFile + check("sh test_greet.sh")
)

func file(path, content string) string { return "````text path=" + path + "\n" + content + "````\n\n" }
func check(script string) string       { return "```sh check AC1\n" + script + "\n```\n\n" }
func command(script string) string     { return "```sh run\n" + script + "\n```\n\n" }

func says(texts ...string) []scripted.Reply {
	replies := make([]scripted.Reply, len(texts))
	for i, text := range texts {
		replies[i] = scripted.Reply{Text: text}
	}
	return replies
}

// world is a user's machine: a home for teamtui, a workspace and a model.
type world struct {
	t         testing.TB
	binary    string
	home, dir string
	model     *scripted.Server
	env       []string
}

// newWorld has a model that does the job well, except in the steps that script gives.
func newWorld(t *testing.T, script scripted.Script) *world {
	t.Helper()
	t.Parallel()
	return worldAtPace(t, script, 0)
}

func worldAtPace(t testing.TB, script scripted.Script, tokensPerSecond int) *world {
	if err := dependOnSources(); err != nil {
		t.Fatal(err)
	}
	whole := scripted.Script{"spec": says(spec), "code": says(goodCode), "tests": says(tests), "fix": says(goodCode), "review": says(passingReview)}
	for step, replies := range script {
		whole[step] = replies
	}
	server, err := scripted.Start(whole, tokensPerSecond)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	w := &world{t: t, binary: binary, home: t.TempDir(), dir: t.TempDir(), model: server}
	w.env = []string{"TEAMTUI_HOME=" + w.home, "OPENAI_BASE_URL=" + server.URL(), "OPENAI_API_KEY=" + testKey, "TEAMTUI_MODEL=scripted"}
	return w
}

func (w *world) command(args ...string) *osexec.Cmd {
	cmd := osexec.Command(w.binary, args...)
	cmd.Dir = w.dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.Contains(name, "_API_") || strings.HasSuffix(name, "_BASE_URL") || strings.HasPrefix(name, "TEAMTUI_") ||
			strings.HasPrefix(name, "ANTHROPIC_") || name == "OLLAMA_HOST"
	}), w.env...)
	return cmd
}

// plain runs teamtui to its end, and returns all that it printed.
func (w *world) plain(input string, args ...string) (output string, status int) {
	cmd := w.command(args...)
	cmd.Stdin = strings.NewReader(input)
	data, _ := cmd.CombinedOutput()
	return string(data), cmd.ProcessState.ExitCode()
}

func (w *world) write(path, content string) {
	w.t.Helper()
	path = filepath.Join(w.dir, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		w.t.Fatal(err)
	}
}

const absent = "(no such file)"

func (w *world) read(path string) string {
	data, err := os.ReadFile(filepath.Join(w.dir, path))
	if err != nil {
		return absent
	}
	return string(data)
}

func (w *world) holds(path, want string) {
	w.t.Helper()
	if got := w.read(path); got != want {
		w.t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func (w *world) calls(step string) []scripted.Request {
	return slices.DeleteFunc(w.model.Requests(), func(r scripted.Request) bool { return r.Step != step })
}

func (w *world) called(step string, times int) []scripted.Request {
	w.t.Helper()
	calls := w.calls(step)
	if len(calls) != times {
		w.t.Fatalf("%s was called %d times, want %d", step, len(calls), times)
	}
	return calls
}

func (w *world) eventually(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("never saw that %s", what)
		}
	}
}

type event struct {
	Type, ID, Step, Role, Kind, Text, Reason, Message, Notice, Summary, Title, Status, URL, Task string
	Seat                                                                                         string
	Scores                                                                                       map[string]float64
	Files, Commands, Left                                                                        []string
	OK                                                                                           bool
}

// run is one `teamtui run --json`, driven as an editor would drive it.
type run struct {
	*world
	cmd    *osexec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Scanner
	stderr bytes.Buffer
	events []event
	unseen []event // gates that no test has asked for yet
}

// start accepts a weaker sandbox, since these tests must pass on any machine; the sandbox has tests of its own.
func (w *world) start(args ...string) *run { w.t.Helper(); return w.startAs("run", args...) }

func (w *world) startAs(command string, args ...string) *run {
	w.t.Helper()
	r := &run{world: w, cmd: w.command(append([]string{command, "--json", "--allow-exposed"}, args...)...)}
	r.cmd.Stderr = &r.stderr
	r.stdin, _ = r.cmd.StdinPipe()
	stdout, _ := r.cmd.StdoutPipe()
	r.stdout = bufio.NewScanner(stdout)
	r.stdout.Buffer(nil, 64<<20)
	if err := r.cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	watchdog := time.AfterFunc(patience, func() { _ = r.cmd.Process.Kill() })
	w.t.Cleanup(func() {
		// A kill would let a command that is just starting write into folders while they are removed.
		_ = r.cmd.Process.Signal(os.Interrupt)
		_, _ = io.Copy(io.Discard, stdout)
		_ = r.cmd.Wait()
		watchdog.Stop()
		if w.t.Failed() {
			w.t.Logf("teamtui run %q printed:\n%s%s", args, r.transcript(), &r.stderr)
		}
	})
	return r
}

// unattended runs a request with no gates and no input.
func (w *world) unattended(wantStatus int, args ...string) *run {
	w.t.Helper()
	r := w.start(append([]string{"--gates", "none"}, args...)...)
	r.ends(wantStatus)
	return r
}

func (r *run) transcript() string {
	var text strings.Builder
	for _, e := range r.events {
		fmt.Fprintf(&text, "%s %s %s %v %.400q\n", e.Type, e.Step, e.ID, e.Files, e.Reason+e.Message+e.Notice+e.Summary+e.Text)
	}
	return text.String()
}

func (r *run) next() (e event, ok bool) {
	r.t.Helper()
	if !r.stdout.Scan() {
		return e, false
	}
	if err := json.Unmarshal(r.stdout.Bytes(), &e); err != nil || e.Type == "" {
		r.t.Fatalf("not an event: %s", r.stdout.Bytes())
	}
	r.events = append(r.events, e)
	if e.Type == "gate" {
		r.unseen = append(r.unseen, e)
	}
	return e, true
}

func (r *run) await(eventType string) event {
	r.t.Helper()
	for {
		if e, ok := r.next(); !ok {
			r.t.Fatalf("the run ended without a %s event", eventType)
		} else if e.Type == eventType {
			return e
		}
	}
}

func (r *run) gate(step string) event {
	r.t.Helper()
	for {
		if i := slices.IndexFunc(r.unseen, func(e event) bool { return e.Step == step }); i >= 0 {
			gate := r.unseen[i]
			r.unseen = slices.Delete(r.unseen, i, i+1)
			return gate
		}
		if _, ok := r.next(); !ok {
			r.t.Fatalf("the run ended without a gate at %s", step)
		}
	}
}

func (r *run) handedOn(step string) {
	r.t.Helper()
	for !slices.ContainsFunc(r.events, func(e event) bool { return e.Type == "handoff" && e.Step == step }) {
		r.await("handoff")
	}
}

func (r *run) decide(gate event, decision, text string) {
	r.send(map[string]any{"gate": gate.ID, "decision": decision, "text": text})
}

func (r *run) send(decision map[string]any) {
	line, _ := json.Marshal(decision)
	fmt.Fprintf(r.stdin, "%s\n", line)
}

func (r *run) approve(steps ...string) {
	r.t.Helper()
	for _, step := range steps {
		r.decide(r.gate(step), "approve", "")
	}
}

// ends closes the input and checks the exit status.
func (r *run) exitStatus() int {
	r.t.Helper()
	_ = r.stdin.Close()
	for ok := true; ok; _, ok = r.next() {
		continue
	}
	_ = r.cmd.Wait()
	return r.cmd.ProcessState.ExitCode()
}

func (r *run) ends(wantStatus int) {
	r.t.Helper()
	if got := r.exitStatus(); got != wantStatus {
		r.t.Fatalf("exit status %d, want %d", got, wantStatus)
	}
}

func (r *run) stopReason() string {
	r.t.Helper()
	last := r.events[len(r.events)-1]
	if last.Type != "stopped" {
		r.t.Fatalf("the last event is %s, want stopped", last.Type)
	}
	return last.Reason
}

func (r *run) gateSteps() (steps []string) {
	for _, e := range r.events {
		if e.Type == "gate" {
			steps = append(steps, e.Step)
		}
	}
	return steps
}

func (r *run) kill() {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, one := range unwanted {
		if strings.Contains(text, one) {
			t.Errorf("%q should not be in:\n%s", one, text)
		}
	}
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func needsPython(t *testing.T) {
	t.Helper()
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
}
