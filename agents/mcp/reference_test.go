package mcp

import (
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// referenceFolder is where npm has installed the protocol's reference servers.
func referenceFolder(t *testing.T) string {
	folder := os.Getenv("TEAMTUI_TEST_MCP_SERVERS")
	if folder == "" {
		t.Skip("TEAMTUI_TEST_MCP_SERVERS names no folder with @modelcontextprotocol/server-everything and server-filesystem")
	}
	t.Parallel()
	return folder
}

// answers returns the text of a call, or of its error.
func (b *bench) answers(tool, arguments string) string {
	result, err := b.Call(b.t.Context(), nil, b.wanted, "mcp__s__"+tool, arguments)
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Text
}

func tryEverything(t *testing.T, definition object) {
	b := newBench(t, object{"s": definition})
	tools, warnings := b.Offer(t.Context(), nil, b.wanted)
	if len(tools) < 10 || len(warnings) > 0 || strings.Contains(fmt.Sprintf("%s", tools), "$schema") {
		t.Fatalf("offered %s with warnings %q", tools, warnings)
	}
	contains(t, b.answers("echo", `{"message": "你好"}`), "Echo: 你好")
	contains(t, b.answers("get-sum", `{"a": 2, "b": 40}`), "is 42")
	contains(t, b.answers("get-sum", `{"a": "two"}`), "error: ")
	contains(t, b.answers("get-tiny-image", ""), "\n[image]\n")
	contains(t, b.answers("get-resource-links", `{"count": 1}`), "[link to ")
	contains(t, b.answers("get-resource-reference", `{"resourceType": "Blob"}`), "not shown]")
	contains(t, b.answers("get-structured-content", `{"location": "Chicago"}`), "temperature")
}

func TestReferenceEverythingThroughNpx(t *testing.T) {
	tryEverything(t, object{"command": "npx", "args": []string{"--offline", "--no", "mcp-server-everything"}, "cwd": referenceFolder(t)})
}

func TestReferenceEverythingOverHTTP(t *testing.T) {
	// By itself the server listens on every interface, and does not say which free port it got.
	const onLoopback = `data:text/javascript,import net from "node:net"; import fs from "node:fs";
		const listen = net.Server.prototype.listen;
		net.Server.prototype.listen = function () { return listen.call(this, 0, "127.0.0.1", () => fs.writeSync(3, this.address().port + " ")) }`
	server := osexec.Command("node", "--import", onLoopback, filepath.Join(referenceFolder(t), "node_modules/.bin/mcp-server-everything"), "streamableHttp")
	ports, portsEnd, err := os.Pipe()
	must(t, err)
	defer ports.Close()
	server.ExtraFiles = []*os.File{portsEnd}
	must(t, errors.Join(server.Start(), portsEnd.Close()))
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	var port int
	_, err = fmt.Fscan(ports, &port)
	must(t, err)
	tryEverything(t, object{"url": fmt.Sprintf("http://127.0.0.1:%d/mcp", port)})
}

func TestReferenceFilesystem(t *testing.T) {
	command := filepath.Join(referenceFolder(t), "node_modules/.bin/mcp-server-filesystem")
	b := newBench(t, object{"s": object{"command": command, "args": []string{"${workspaceFolder}"}}})
	contains(t, b.answers("write_file", fmt.Sprintf(`{"path": %q, "content": "hello"}`, b.file("a.txt"))), "Successfully")
	contains(t, b.answers("read_text_file", fmt.Sprintf(`{"path": %q}`, b.file("a.txt"))), "hello")
	contains(t, b.answers("read_text_file", fmt.Sprintf(`{"path": %q}`, b.settings.Dirs.MCPFile())), "error: ", "Access denied")
}
