package ui

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"teamtui/agents/engine"
)

// An opener that has not failed by now is the browser itself.
const openerPatience = 2 * time.Second

func (m *model) stopServer() {
	m.Runner.StopRun(m.runs.Server().ID)
	m.tell("Stopping the server. /run starts it again.")
}

func (m *model) openServer(servers ...*engine.Run) {
	var options []alternative
	for _, server := range servers {
		for _, port := range server.Ports {
			options = append(options, alternative{port.URL(), server.Display(), func() { m.open(port.URL()) }})
		}
	}
	if len(options) == 0 {
		m.warn("No server listens on a port yet.")
		return
	}
	m.askIfSeveral("", "Open which address?", options)
}

func (m *model) open(url string) {
	m.tell("Opening " + url)
	m.aside(func() followUp {
		if slices.ContainsFunc(openers(), func(opener string) bool { return opens(opener, url) }) {
			return func() {}
		}
		return func() { m.warn("No browser started; set $BROWSER, or open this yourself: " + url) }
	})
}

func openers() []string {
	if chosen := os.Getenv("BROWSER"); chosen != "" {
		return filepath.SplitList(chosen)
	}
	if runtime.GOOS == "darwin" {
		return []string{"open"}
	}
	return []string{"xdg-open", "wslview"}
}

// opens runs an opener with no shell, and in a session of its own, so that it neither takes the terminal nor ends with it.
func opens(opener, url string) bool {
	words := []string{opener}
	if _, err := osexec.LookPath(opener); err != nil && strings.TrimSpace(opener) != "" {
		words = strings.Fields(opener)
	}
	if at := slices.Index(words, "%s"); at > 0 {
		words[at] = url
	} else {
		words = append(words, url)
	}
	cmd := osexec.Command(words[0], words[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case err := <-ended:
		return err == nil
	case <-time.After(openerPatience):
		return true
	}
}
