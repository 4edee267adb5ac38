package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/settings"
)

const (
	maxTail = 2000
	// grace is how long a server has to leave by itself once its input is closed.
	grace = 500 * time.Millisecond
)

// watchdog ends a process group when its own input closes, which also happens when teamtui is killed.
const watchdog = `read -r group || exit
read -r rest
kill -s TERM -- "-$group"
for try in 1 2 3 4 5 6 7 8 9 10; do kill -s 0 -- "-$group" || exit; sleep 0.1; done
kill -s KILL -- "-$group"`

// process is a server that speaks on its standard input and output.
type process struct {
	transport sdk.Transport
	// stop returns when the process and its children are gone.
	stop func()

	mu     sync.Mutex
	tail   []byte
	ending string
}

// startProcess runs a server until it exits, life ends or stop is called.
func startProcess(life context.Context, launch settings.MCPLaunch, secrets []string) (*process, error) {
	if _, err := os.Stat(launch.Dir); err != nil {
		return nil, fmt.Errorf("check its cwd: %w", err)
	}
	guard := osexec.Command("/bin/sh", "-c", watchdog)
	guard.Env, guard.Dir = []string{"PATH=/usr/bin:/bin"}, "/"
	lifeline, err := startAlone(guard)
	if err != nil {
		return nil, err
	}
	endGroup := sync.OnceFunc(func() {
		_ = lifeline.Close()
		_ = guard.Wait()
	})

	p := &process{}
	// env looks the program up on the server's own PATH, which people set for that purpose.
	cmd := osexec.Command("/usr/bin/env", append([]string{"--"}, launch.Command...)...)
	cmd.Dir = launch.Dir
	cmd.Env = append(withoutKeys(cmd.Environ(), secrets), launch.Env...)
	output, outputEnd := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = outputEnd, p, grace
	input, err := startAlone(cmd)
	if err != nil {
		endGroup()
		return nil, err
	}
	_, _ = fmt.Fprintln(lifeline, cmd.Process.Pid)

	messages, messagesEnd := io.Pipe()
	p.transport = &sdk.IOTransport{Reader: messages, Writer: input}
	go func() {
		_ = messagesEnd.CloseWithError(p.sift(output, messagesEnd))
		_ = output.Close()
	}()
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		p.note(cmd.ProcessState.String())
		_ = outputEnd.Close()
		close(exited)
	}()
	p.stop = sync.OnceFunc(func() {
		_ = input.Close()
		_ = messages.Close()
		select {
		case <-exited:
		case <-time.After(grace):
		}
		endGroup()
		<-exited
	})
	context.AfterFunc(life, p.stop)
	return p, nil
}

// startAlone starts a command in its own session, out of the terminal's reach, and returns its input.
func startAlone(cmd *osexec.Cmd) (io.WriteCloser, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return input, cmd.Start()
}

func withoutKeys(environment, keys []string) []string {
	for _, key := range keys {
		environment = slices.DeleteFunc(environment, func(entry string) bool {
			// A short stand-in, such as "ollama", may be part of an ordinary value.
			return strings.HasSuffix(entry, "="+key) || len(key) >= 8 && strings.Contains(entry, key)
		})
	}
	return environment
}

// sift passes on the lines that are messages. Many servers also log to their output, which would end the session.
func (p *process) sift(output io.Reader, messages io.Writer) error {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line := []byte(strings.TrimSpace(lines.Text()) + "\n")
		to := messages
		if _, err := jsonrpc.DecodeMessage(line); err != nil {
			to = p
		}
		if _, err := to.Write(line); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		p.note(fmt.Sprintf("an answer larger than %d MiB", maxMessage>>20))
	}
	return lines.Err()
}

// Write keeps the end of what the server prints.
func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tail = append(p.tail, data[max(len(data)-maxTail, 0):]...)
	p.tail = p.tail[max(len(p.tail)-maxTail, 0):]
	return len(data), nil
}

// note keeps the first reason for the end.
func (p *process) note(reason string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ending == "" {
		p.ending = " (" + reason + ")"
	}
}

func (p *process) lastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if tail := strings.TrimSpace(strings.ToValidUTF8(string(p.tail), "")); tail != "" {
		return p.ending + "; it last printed: " + tail
	}
	return p.ending
}
