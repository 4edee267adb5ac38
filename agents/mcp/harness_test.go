package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/settings"
)

const (
	modeVariable = "TEAMTUI_TEST_MCP_MODE"
	modelKey     = "sk-model-0123456789"
)

// TestMain lets the test binary stand in for a server, its child, or teamtui.
func TestMain(m *testing.M) {
	switch os.Getenv(modeVariable) {
	case "serve":
		fmt.Println("Starting… {")
		_ = testServer().Run(context.Background(), &sdk.StdioTransport{})
	case "crash":
		fmt.Fprintln(os.Stderr, "bad token", os.Getenv("TOKEN"))
		os.Exit(3)
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		fmt.Println("ready")
		time.Sleep(5 * time.Minute)
	case "teamtui":
		pool := New(settings.Settings{Workspace: os.Args[1], Dirs: settings.Dirs{Config: os.Args[2], Data: os.Args[2]}})
		result, err := pool.Call(context.Background(), nil, []string{"mcp:s"}, "mcp__s__spawn", "")
		fmt.Println(result.Text, err)
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		os.Exit(m.Run())
	}
}

func testServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{PageSize: 4})
	type input struct {
		Text string `json:"text,omitempty"`
	}
	add := func(name string, answer func(ctx context.Context, text string) (string, error)) {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(ctx context.Context, _ *sdk.CallToolRequest, in input) (*sdk.CallToolResult, any, error) {
			text, err := answer(ctx, in.Text)
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, err
		})
	}
	plain := func(name string, answer func(text string) string) {
		add(name, func(_ context.Context, text string) (string, error) { return answer(text), nil })
	}
	plain("echo", func(text string) string {
		fmt.Println(`{"level": "debug"}`)
		return text
	})
	plain("pid", func(string) string { return fmt.Sprint(os.Getpid()) })
	plain("env", func(string) string { return strings.Join(os.Environ(), "\n") })
	plain("long", func(string) string { return "start" + strings.Repeat("汉", 100_000) + "end" })
	plain("flood", func(string) string {
		_, _ = os.Stdout.Write(make([]byte, maxMessage+1))
		return ""
	})
	add("fail", func(context.Context, string) (string, error) { return "", errors.New("no such table") })
	add("die", func(_ context.Context, path string) (string, error) {
		before, _ := os.ReadFile(path)
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 10_000), "out of luck", os.WriteFile(path, append(before, 'x'), 0o600))
		os.Exit(7)
		return "", nil
	})
	// wait makes the file named, and answers once it is removed.
	add("wait", func(ctx context.Context, path string) (string, error) {
		err := os.WriteFile(path, nil, 0o600)
		for err == nil && exists(path) && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		return "waited", err
	})
	add("spawn", func(context.Context, string) (string, error) {
		child := osexec.Command(os.Args[0])
		child.Env = []string{modeVariable + "=stubborn"}
		output, err := child.StdoutPipe()
		if err := errors.Join(err, child.Start()); err != nil {
			return "", err
		}
		_, err = output.Read(make([]byte, 1))
		return fmt.Sprint(os.Getpid(), child.Process.Pid), err
	})
	return server
}

// self defines a server that is the test binary. more holds further keys and values.
func self(t *testing.T, mode string, more ...any) object {
	binary, err := os.Executable()
	must(t, err)
	entry := object{"command": binary, "env": object{modeVariable: mode}}
	for i := 0; i < len(more); i += 2 {
		entry[more[i].(string)] = more[i+1]
	}
	return entry
}

type bench struct {
	*Pool
	t      *testing.T
	wanted []string
}

// newBench has a pool with the user's servers, and a role that wants them all.
func newBench(t *testing.T, servers object) *bench {
	home := t.TempDir()
	s := settings.Settings{Workspace: t.TempDir(), Dirs: settings.Dirs{Config: home, Data: home}, Secrets: []string{modelKey}}
	writeServers(t, s.Dirs.MCPFile(), servers)
	b := &bench{Pool: New(s), t: t}
	t.Cleanup(b.Close)
	for name := range servers {
		b.wanted = append(b.wanted, "mcp:"+name)
	}
	return b
}

func writeServers(t *testing.T, path string, servers object) {
	data, err := json.Marshal(object{"mcpServers": servers})
	must(t, errors.Join(err, os.WriteFile(path, data, 0o600)))
}

func (b *bench) file(name string) string { return filepath.Join(b.settings.Workspace, name) }

func (b *bench) try(tool, text string) (string, error) {
	result, err := b.Call(b.t.Context(), nil, b.wanted, "mcp__s__"+tool, fmt.Sprintf(`{"text": %q}`, text))
	return result.Text, err
}

func (b *bench) ask(tool, text string) string {
	b.t.Helper()
	answer, err := b.try(tool, text)
	must(b.t, err)
	return answer
}

func (b *bench) fails(tool, text string, wants ...string) {
	b.t.Helper()
	_, err := b.try(tool, text)
	contains(b.t, fmt.Sprint(err), wants...)
}

func (b *bench) offered(roles []string, wanted ...string) (names, warnings string) {
	tools, said := b.Offer(b.t.Context(), roles, wanted)
	for _, tool := range tools {
		names += tool.Name + " "
	}
	return names, strings.Join(said, "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %.3000q", want, text)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("still waiting until", what)
		}
	}
}

// awaitGone counts a zombie as gone, since a container may have nothing that reaps it.
func awaitGone(t *testing.T, pids ...string) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, "process "+pid+" ends", func() bool {
			state, err := osexec.Command("ps", "-o", "stat=", "-p", pid).Output()
			if errors.Is(err, osexec.ErrNotFound) {
				t.Skip("needs ps")
			}
			return err != nil || strings.Contains(string(state), "Z")
		})
	}
}
