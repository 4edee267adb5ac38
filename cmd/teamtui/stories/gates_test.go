package stories

import (
	"archive/tar"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/scripted"
)

// gateArchives has an archive for each release; see the README there.
const gateArchives = "testdata/gates"

const (
	twoParts  = "- T1: the greeting (files: greet.sh)\n- T2: the rest (files: part.txt)"
	chatCheck = "```sh\nsh greet.sh | grep hello\n```"
)

// faultlessScript finishes a built-in team's job from wherever it stands.
func faultlessScript(team string) scripted.Script {
	part := file("part.txt", "part\n")
	vote := says("## Critique\nSome are curt.\n## Vote\nalpha")
	company := companyScript(twoParts, tests, map[string]string{"T1": goodCode, "T2": part})
	company["review"] = says(passingReview)
	script := map[string]scripted.Script{
		"default": {
			"spec": says(strings.Replace(spec, "small", "large", 1)), "T1": says(goodCode), "T2": says(part), "review": says(passingReview),
			"design": says("## Stack\nsh\n## Modules\nm\n## Interfaces\ni\n## Tasks\n" + twoParts),
		},
		"company": company,
		"panel":   {"alpha": says(goodCode), "beta": says(goodCode), "gamma": says(goodCode), "vote1": vote, "vote2": vote, "vote3": vote},
		"solo":    {"code": says(goodCode + tests)},
		"chat":    {"talk": says("It greets.\n\nTERMINATE"), "code": says(goodCode + chatCheck), "manage": says("## Next\nengineer")},
		"data": {
			"plan": says(twoTasks), "T1": says(cell("sales = [1, 3]\nassert sales")), "T2": says(cell("total = sum(sales)\nprint('total', total)\nassert total")),
			"verify": says(cell("assert total == 4")), "review": says("## Answer\nThe total is 4.\n## Verdict\npass"),
		},
	}[team]
	script["reflect"] = says("## Lessons\n- engineer (project, 2): Greet people kindly.")
	return script
}

// gateWorld has what a team's stored sessions need beside their files.
func gateWorld(t *testing.T, team string, script scripted.Script) *world {
	w := worldAtPace(t, script, 0)
	switch team {
	case "data":
		needsKernel(t)
		w.env = append(w.env, "VIRTUAL_ENV="+os.Getenv("TEAMTUI_TEST_DATA_VENV"))
	case "solo":
		server := sdk.NewServer(&sdk.Implementation{Name: "docs"}, nil)
		sdk.AddTool(server, &sdk.Tool{Name: "find"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "Say hello."}}}, nil, nil
		})
		site := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
		t.Cleanup(site.Close)
		w.configure(fmt.Sprintf("mcpServers: {docs: {url: %q, roles: [engineer]}}\n", site.URL))
	}
	return w
}

// gateName is the same for a gate when it is stored and when it is resumed.
func gateName(gate event) string { return gate.Step + gate.Task + "-" + gate.Kind + "-" + gate.ID }

// pass answers a question, and approves all else.
func (r *run) pass(gate event) {
	if gate.Kind == "question" {
		r.decide(gate, "reject", "the world")
	} else {
		r.decide(gate, "approve", "")
	}
}

func TestASessionStoredAtAnyGateOfAReleaseGoesOnToAcceptance(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"f5947a2", "7d1965b"} {
		archive := readArchive(t, filepath.Join(gateArchives, release+".tar.bz2"))
		for _, team := range []string{"default", "solo", "company", "panel", "chat", "data"} {
			sessions, err := archive.ReadDir(team)
			if err != nil {
				t.Fatal(err)
			}
			for _, session := range sessions {
				t.Run(release+"/"+team+"/"+session.Name(), func(t *testing.T) {
					t.Parallel()
					w := gateWorld(t, team, faultlessScript(team))
					w.unpack(archive, team+"/"+session.Name())
					_, gate, _ := strings.Cut(session.Name(), "-")
					w.goesOnFrom(t, team, gate)
				})
			}
		}
	}
}

func TestAReleasesCriterionIsUnprovenUntilItsCheckRunsAgain(t *testing.T) {
	t.Parallel()
	w := gateWorld(t, "default", faultlessScript("default"))
	w.unpack(readArchive(t, filepath.Join(gateArchives, "f5947a2.tar.bz2")), "default/15-accept-acceptance-g180")
	r := w.start("--resume", w.onlySession(), "-C", w.dir, "--gates", "none")
	gate := r.gate("accept")
	contains(t, gate.Text, "✓ Check 1 passed", "**AC1** unproven", "run the checks again")
	r.decide(gate, "check", "")
	contains(t, r.gate("accept").Text, "**AC1** passed")
}

func (w *world) goesOnFrom(t *testing.T, team, storedGate string) {
	r := w.start("--resume", w.onlySession(), "-C", w.dir)
	// Acceptance is opened anew, with what today's evidence says of the stored checks.
	got := gateName(r.await("gate"))
	if isAcceptance := strings.HasPrefix(got, "accept-") && strings.HasPrefix(storedGate, "accept-"); got != storedGate && !isAcceptance {
		t.Errorf("it waits at %s, and was stored at %s", got, storedGate)
	}
	for e, ok := r.events[len(r.events)-1], true; ok && e.Type != "accepted"; e, ok = r.next() {
		switch {
		case e.Type == "error" || e.Type == "stopped":
			t.Fatal(e.Message + e.Reason)
		case e.Kind == "acceptance" && team != "chat": // which has no checks
			contains(t, e.Text, " passed")
			lacks(t, e.Text, "failed", "stale")
			r.pass(e)
		case e.Type == "gate":
			r.pass(e)
		}
	}
	r.ends(0)
	w.isAccepted()
	if team == "data" {
		contains(t, w.notebookPrinted(), "total 4")
	} else {
		w.holds("greet.sh", "echo hello\n")
	}
	if slices.Contains(r.gateSteps(), "reflect") {
		lessons, _ := w.plain("", "memory")
		contains(t, lessons, "Greet people kindly.")
	}
	if !strings.HasPrefix(storedGate, "spec-") {
		w.called("spec", 0) // nothing starts over
	}
}

func readArchive(t *testing.T, path string) fstest.MapFS {
	packed, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	files := fstest.MapFS{}
	for entries := tar.NewReader(bzip2.NewReader(packed)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		data, readErr := io.ReadAll(entries)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		files[header.Name] = &fstest.MapFile{Data: data}
	}
}
