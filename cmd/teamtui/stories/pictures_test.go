package stories

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/scripted"
)

func picturesIn(r scripted.Request) (count int) {
	for _, m := range r.Messages {
		count += m.Images
	}
	return count
}

func TestPicturesReachTheTeamFromMessagesFilesAndMCP(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {
		{Calls: []scripted.Call{{Name: "run", Arguments: `{"command":"cp logo.png made.png; cp logo.png ignored.png"}`}}},
		{Calls: []scripted.Call{
			{Name: "read_file", Arguments: `{"path":"made.png"}`}, {Name: "read_file", Arguments: `{"path":"ignored.png"}`},
			{Name: "mcp__design__frame", Arguments: `{}`},
		}},
		{Text: goodCode},
	}})
	server := sdk.NewServer(&sdk.Implementation{Name: "design"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "frame"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{
			&sdk.ImageContent{MIMEType: "image/png", Data: scripted.PNG(7, 7)}, &sdk.ImageContent{MIMEType: "image/png", Data: []byte("no")},
		}}, nil, nil
	})
	site := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(site.Close)
	if err := os.WriteFile(filepath.Join(w.home, "mcp.json"), fmt.Appendf(nil, `{"mcpServers": {"design": {"url": %q, "roles": ["engineer"]}}}`, site.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	w.configure("models:\n  scripted: {images: true}\n")
	w.write(".gitignore", "ignored.png\n")
	for i, name := range []string{"设计 稿.PNG", "other.png", "logo.png"} {
		w.write(name, string(scripted.PNG(i+1, 5)))
	}

	r := w.start("照着@设计 稿.PNG做")
	r.decide(r.gate("spec"), "reject", "more like @other.png")
	r.gate("spec")
	r.ends(3)
	w.write("设计 稿.PNG", "gone") // the session has it
	r = w.start("--gates", "none", "--resume", "last")
	r.approve("code")
	r.ends(0)
	code := w.called("code", 3)
	same(t, strings.Fields(fmt.Sprint(picturesIn(w.called("spec", 2)[1]), picturesIn(code[0]), picturesIn(code[2]), picturesIn(w.calls("tests")[0]))), "2", "1", "4", "1")
	contains(t, code[2].Prompt, "设计 稿.PNG, 1x5]", "made.png, 3x5]", "ignored.png, 3x5]", "frame, 7x7]", "not shown] frame: it is no PNG")
}

func TestNobodyIsLeftToThinkThatAModelSawAPicture(t *testing.T) {
	w := newWorld(t, nil)
	w.write("mock.png", string(scripted.PNG(4, 4)))
	r := w.unattended(0, "@mock.png greet like this")
	if told := strings.Count(r.transcript(), "scripted is not known to take pictures"); told != 1 {
		t.Errorf("the human was told %d times", told)
	}
	contains(t, w.calls("code")[0].Last(), "mock.png, 4x4]", "you cannot see pictures")
	output, status := w.plain("", "run", "like @mokc.png")
	if contains(t, output, "there is no picture mokc.png"); status != 2 {
		t.Errorf("exit status %d", status)
	}
}
