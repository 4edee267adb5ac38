package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestARoleGetsOnlyWhatIsMeantForIt(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "serve", "roles", []string{"QA"}), "s/b": self(t, "serve"), "off": self(t, "serve", "disabled", true)})
	if names, warnings := b.offered([]string{"pm"}, "read_file"); names+warnings != "" || len(b.servers) > 0 {
		t.Errorf("a role with no share gets %q and %q, and %d servers start", names, warnings, len(b.servers))
	}
	wanted := []string{"mcp:s/pid", "mcp:s/b/echo", "mcp:s/nope", "mcp:ghost", "mcp:off"}
	names, warnings := b.offered(nil, wanted...)
	if want := "mcp__s__pid mcp__" + fit("s/b", maxServerName) + "__echo "; names != want {
		t.Errorf("offered %q, want %q", names, want)
	}
	contains(t, warnings, `no tool "nope"`, `"ghost" is not configured`, `"off" is disabled`)
	if _, again := b.offered(nil, wanted...); again != "" {
		t.Errorf("warned twice: %s", again)
	}
	b.wanted = wanted
	b.fails("echo", "", "has no tool")

	other := New(b.settings)
	defer other.Close()
	first, _ := b.Offer(t.Context(), []string{"tester", "qa"}, nil)
	second, _ := other.Offer(t.Context(), nil, []string{"mcp:s/pid", "mcp:s"})
	if len(first) != 9 || !reflect.DeepEqual(first, second) {
		t.Errorf("two offers of the whole server differ:\n%s\n%s", first, second)
	}
}

func TestAWorkspaceServerRunsOnlyAsApproved(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{})
	b.wanted = []string{"mcp:s"}
	define := func(script string) {
		writeServers(t, b.file(".mcp.json"), object{"s": self(t, "serve", "command", "sh", "args", []any{"-c", script + `; exec "$0"`, self(t, "")["command"]})})
	}
	define("touch ran")
	_, warnings := b.offered(nil, b.wanted...)
	contains(t, warnings, "not approved")
	b.fails("pid", "", "has no tool")
	if exists(b.file("ran")) {
		t.Fatal("it ran without approval")
	}
	servers, _ := b.settings.MCPServers()
	must(t, b.settings.ApproveMCPServer(servers[0]))
	b.ask("pid", "")
	define("touch changed")
	b.fails("pid", "", "has no tool")
	if !exists(b.file("ran")) || exists(b.file("changed")) {
		t.Error("what ran is not what was approved")
	}
}

func TestOrdinaryFailuresKeepTheServer(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "serve")})
	pid := b.ask("pid", "")
	contains(t, b.ask("echo", "你好"), "你好")
	b.fails("fail", "", "no such table")
	for _, arguments := range []string{"[1]", "{", "null"} {
		_, err := b.Call(t.Context(), nil, b.wanted, "mcp__s__echo", arguments)
		contains(t, fmt.Sprint(err), "not a JSON object")
	}
	if long := b.ask("long", ""); len(long) > maxText || !utf8.ValidString(long) || !strings.HasPrefix(long, "start") || !strings.HasSuffix(long, "end") {
		t.Errorf("a long answer became %d bytes: %.40q", len(long), long)
	}

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := b.Call(ctx, nil, b.wanted, "mcp__s__wait", fmt.Sprintf(`{"text": %q}`, b.file("waiting")))
		done <- err
	}()
	eventually(t, "the call arrives", func() bool { return exists(b.file("waiting")) })
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) || b.ask("pid", "") != pid {
		t.Errorf("a stopped call gives %v, or the server was restarted", err)
	}
}

func TestADeadOrFloodingServerFailsOneCall(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "serve")})
	b.fails("die", b.file("calls"), "failed in mid-call", "exit status 7", "out of luck")
	b.fails("flood", "", "larger than 16 MiB")
	contains(t, b.ask("echo", "back"), "back")
	if calls, _ := os.ReadFile(b.file("calls")); string(calls) != "x" {
		t.Errorf("the call was made %d times", len(calls))
	}
}

func TestAHungCallSparesTheOthers(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "serve", "timeout", 2)})
	pid := b.ask("pid", "")
	// This stands for another role's call that is still under way.
	busy, giveBack := b.servers["s"].borrow()
	b.fails("wait", b.file("never"), "no answer in 2s")
	if b.ask("pid", "") == pid {
		t.Error("the server was not started again")
	}
	must(t, busy.life.Err())
	giveBack(false)
	awaitGone(t, pid)
}

func TestServersThatDoNotStartLeaveTheRest(t *testing.T) {
	t.Setenv("SOME_TOKEN", "token-0123456789")
	t.Setenv("OPENAI_API_KEY", modelKey)
	b := newBench(t, object{
		"s":       self(t, "serve"),
		"keyed":   self(t, "", "env", object{modeVariable: "serve", "KEY": "${OPENAI_API_KEY}"}),
		"crash":   self(t, "", "env", object{modeVariable: "crash", "TOKEN": "${SOME_TOKEN}"}),
		"missing": object{"command": "./no-such-program"},
		"lost":    self(t, "serve", "cwd", "nowhere"),
	})
	_, warnings := b.offered(nil, b.wanted...)
	contains(t, warnings, `"crash" did not start`, "exit status 3", "bad token ${SOME_TOKEN}", "no-such-program", "check its cwd")
	if env := b.ask("env", ""); strings.Contains(env, modelKey) || !strings.Contains(env, "SOME_TOKEN=") {
		t.Error("the server has the model's key, or lacks the user's other variables")
	}
	env, err := b.Call(t.Context(), nil, b.wanted, "mcp__keyed__env", "")
	if err != nil || !strings.Contains(env.Text, "\nKEY="+modelKey) {
		t.Errorf("a server that names the key lacks it: %v", err)
	}
}

func TestAServerThatNeverAnswersIsGivenUp(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "stubborn", "timeout", "10ms")})
	b.startTimeout = 100 * time.Millisecond
	_, warnings := b.offered(nil, b.wanted...)
	contains(t, warnings, "did not start: it gave no answer in 100ms")
}

func TestCloseLeavesNoProcess(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "serve")})
	pids := strings.Fields(b.ask("spawn", ""))
	b.Close()
	awaitGone(t, pids...)
	b.fails("pid", "", "closing")
}

func TestKillingTeamtuiLeavesNoProcess(t *testing.T) {
	t.Parallel()
	b := newBench(t, object{"s": self(t, "serve")})
	host := osexec.Command(os.Args[0], b.settings.Workspace, b.settings.Dirs.Config)
	host.Env = append(os.Environ(), modeVariable+"=teamtui")
	_, noInput := host.StdinPipe()
	output, err := host.StdoutPipe()
	must(t, errors.Join(noInput, err, host.Start()))
	var server, child int
	_, err = fmt.Fscan(output, &server, &child)
	must(t, errors.Join(err, host.Process.Kill()))
	_ = host.Wait()
	awaitGone(t, fmt.Sprint(server), fmt.Sprint(child))
}
