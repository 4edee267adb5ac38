// Package browser opens an address with $BROWSER, or else with the system's own opener.
package browser

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// An opener that has not failed by now is the browser itself.
const openerPatience = 2 * time.Second

// Open reports whether a browser started. It may take seconds to find out.
func Open(url string) bool {
	return slices.ContainsFunc(openers(), func(opener string) bool { return opens(opener, url) })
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
