package stories

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (w *world) mcpSays(wantStatus int, args ...string) string {
	w.t.Helper()
	output, status := w.plain("", append([]string{"mcp"}, args...)...)
	if status != wantStatus {
		w.t.Fatalf("mcp %q exits %d, want %d:\n%s", args, status, wantStatus, output)
	}
	return output
}

func TestMCPServerOfAWorkspaceWaitsForApproval(t *testing.T) {
	w := newWorld(t, nil)
	server := sdk.NewServer(&sdk.Implementation{Name: "docs"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "find", Description: "Finds \x1b[2Ja page\nMore."},
		func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return nil, nil, nil
		})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	var contacted atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		contacted.Store(true)
		handler.ServeHTTP(rw, r)
	}))
	defer site.Close()
	define := func(header string) {
		w.write(".mcp.json", fmt.Sprintf(`{"mcpServers": {"docs": {"url": %q, "roles": ["pm"], "headers": {"X-Key": %q}}}}`, site.URL, header))
	}

	contains(t, w.mcpSays(0), "No MCP server", filepath.Join(w.home, "mcp.json"))
	define("${OPENAI_API_KEY}")
	contains(t, w.mcpSays(0), "docs: not approved", ".mcp.json", "pm", site.URL, `X-Key="${OPENAI_API_KEY}"`)
	contains(t, w.mcpSays(2, "tools", "docs"), "not approved")
	contains(t, w.mcpSays(2, "approve", "dogs"), `no MCP server "dogs"`)
	contains(t, w.mcpSays(0, "approve", "docs"), "docs: approved", site.URL, "outside the sandbox")
	if contacted.Load() {
		t.Error("the server was contacted before it was needed")
	}
	contains(t, w.mcpSays(0, "tools", "docs"), "mcp:docs/find  Finds ␛[2Ja page\n")
	define("changed")
	contains(t, w.mcpSays(2, "tools", "docs"), "not approved")
}

func TestMCPListHidesOwnKeysAndNamesBrokenFiles(t *testing.T) {
	w := newWorld(t, nil)
	own := `{"mcpServers": {"db": {"command": "db-server", "args": ["a b", "\u001b"], "env": {"TOKEN": "my-own-token"}}}}`
	if err := os.WriteFile(filepath.Join(w.home, "mcp.json"), []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	w.write(".mcp.json", "{\n\"mcpServers\": {\n,}}")
	output := w.mcpSays(2)
	contains(t, output, "db: yours", `"db-server" "a b" "\x1b"`, "TOKEN", ".mcp.json, line 3")
	lacks(t, output, "my-own-token")
}
