package main

import (
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"teamtui/internal/scripted"
)

// pace is the scripted model's, the same for every tool.
type pace struct {
	latency         time.Duration
	tokensPerSecond int
}

// figures are those of one run. Amounts of text are in tokens.
type figures struct {
	calls, sent, uncached, received int
	// work runs from the first call to the exit, so that Python's imports do not count against a peer.
	startUp, work time.Duration
}

// measure has a tool deliver a program, in a folder and with settings of its own. The executable is teamtui, or the Python that has the peer.
func measure(t tool, executable string, p program, at pace) (figures, error) {
	root, err := os.MkdirTemp("", "teamtui-bench-")
	if err != nil {
		return figures{}, err
	}
	defer os.RemoveAll(root)
	var first time.Time
	var received int
	var faults error
	answer, asked := t.model(p), map[string]bool{}
	server, err := scripted.StartLenient(func(r scripted.Request) (string, error) {
		if len(asked) == 0 {
			first = time.Now()
		}
		text, err := answer(r)
		if asked[r.Prompt] {
			err = errors.New("a call was repeated, so its reply was not accepted")
		}
		asked[r.Prompt], received, faults = true, received+len(text), errors.Join(faults, err)
		return text, err
	}, at.latency, at.tokensPerSecond)
	if err != nil {
		return figures{}, err
	}
	defer server.Close()
	cmd, err := t.command(executable, p, root, server.URL())
	if err != nil {
		return figures{}, err
	}
	started := time.Now()
	output, err := cmd.CombinedOutput()
	ended, requests := time.Now(), server.Requests()
	if err := errors.Join(err, faults, p.verify(cmd.Dir), ranTests(requests)); err != nil {
		return figures{}, fmt.Errorf("%s\n%s, %d files: %w", output, t.name, len(p.Modules), err)
	}
	sent, uncached := scripted.Sent(requests)
	return figures{
		calls: len(requests), sent: scripted.Tokens(sent), uncached: scripted.Tokens(uncached), received: scripted.Tokens(received),
		startUp: first.Sub(started), work: ended.Sub(first),
	}, nil
}

// command passes on only the user's PATH and HOME, so no key reaches a tool.
func (t tool) command(executable string, p program, root, url string) (*osexec.Cmd, error) {
	dir, home := filepath.Join(root, "work"), filepath.Join(root, "home")
	args := []string{"run", "--gates", "none", "--allow-exposed", "--model", "scripted"}
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "TEAMTUI_HOME=" + home}
	if t.driver != "" {
		script, err := embedded.ReadFile(t.driver)
		if err != nil {
			return nil, err
		}
		args = []string{"-c", string(script)}
		env = []string{
			"PATH=" + filepath.Dir(executable) + ":" + os.Getenv("PATH"), "HOME=" + home, "METAGPT_PROJECT_ROOT=" + dir,
			"PIP_NO_INDEX=1", "PIP_DISABLE_PIP_VERSION_CHECK=1", // MetaGPT runs pip before each test file
		}
	}
	request, err := p.text("request")
	cmd := osexec.Command(executable, append(args, request)...)
	cmd.Dir, cmd.Env = dir, slices.Concat(env, []string{"OPENAI_BASE_URL=" + url, "OPENAI_API_KEY=sk-scripted-model"})
	return cmd, errors.Join(err, os.Mkdir(home, 0o700), os.Mkdir(dir, 0o700))
}

// ranTests checks that the tool itself ran the tests and showed the model that they pass.
func ranTests(requests []scripted.Request) error {
	passed := regexp.MustCompile(`Ran [1-9]\d* tests in \S+\s+OK`)
	if !slices.ContainsFunc(requests, func(r scripted.Request) bool { return passed.MatchString(r.Prompt) }) {
		return errors.New("no prompt shows passing tests")
	}
	return nil
}
