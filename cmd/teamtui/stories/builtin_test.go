package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func (w *world) speakers() (steps []string) {
	for _, request := range w.model.Requests() {
		steps = append(steps, request.Step)
	}
	return steps
}

func TestSoloIsOneEngineerWithTools(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode + tests)})
	w.unattended(0, "--team", "solo", "greet me")
	same(t, w.speakers(), "code", "fix")
	contains(t, string(w.calls("code")[0].Body), `"name":"run"`)
}

func TestAChatPicksItsSpeakerByRuleAndElseByTheManager(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{
		"talk":   says("Add two and two. I will say TERMINATE when it is done.", "It is 4.\n\nTERMINATE"),
		"code":   says("```python\nprint(two + 2)\n```", "```python\n# filename: add.py\nprint('sum', 2 + 2)\n```\nThen:\n```sh\npython add.py\n```"),
		"manage": says("## Next\nengineer"),
	})
	r := w.unattended(1, "--team", "chat", "what is 2 + 2?")
	same(t, w.speakers(), "talk", "code", "manage", "code", "talk")
	contains(t, w.calls("code")[1].Last(), "NameError")
	contains(t, w.calls("talk")[1].Last(), "sum 4")
	contains(t, r.gate("accept").Text, "It is 4.", "add.py")
	if n := strings.Count(r.transcript(), "command code"); n != 2 {
		t.Errorf("%d commands ran, want 2", n)
	}
}

func TestAChatRunsNothingBeforeItsGateAndTheHumanOverridesTheManager(t *testing.T) {
	w := newWorld(t, scripted.Script{"talk": says("Go."), "code": says("```sh\ntouch ran; false\n```"), "manage": says("## Next\nengineer")})
	r := w.start("--gates", "every", "--team", "chat", "do it")
	r.approve("talk")
	gate := r.gate("code")
	same(t, append(gate.Commands, w.read("ran")), "touch ran; false", absent)
	r.decide(gate, "approve", "")
	r.approve("executor")
	r.gate("manage")
	r.ends(3)
	r = w.start("--resume", "last", "@pm is this worth it?")
	r.ends(3)
	same(t, r.gateSteps(), "talk")
	same(t, w.speakers(), "talk", "code", "manage", "talk")
}

func TestAChatGoesToTheHumanAfterTwelveRounds(t *testing.T) {
	w := newWorld(t, scripted.Script{"talk": says("More."), "code": says("```sh\ndate +%N | tr 0-9 a-j\n```")})
	contains(t, w.unattended(1, "--team", "chat", "do it").stopReason(), "12 rounds")
	w.called("talk", 4)
	w.called("code", 4)
}

func TestAPanelTriesEachCandidateApartAndTheHumanPicks(t *testing.T) {
	vote := func(name string) []scripted.Reply { return says("## Critique\nSome are curt.\n## Vote\n" + name) }
	w := newWorld(t, scripted.Script{
		"alpha": says(badCode), "beta": says(goodCode + command("touch set-up")), "gamma": says(file("greet.sh", "echo hello there\n")),
		"vote1": vote("alpha"), "vote2": vote("alpha"), "vote3": vote("**gamma**"),
	})
	w.configure("roles: {engineer2: other}\n")
	r := w.start("--team", "panel", "--gates", "documents", "greet me")
	r.approve("spec", "vote1", "vote2", "vote3")
	gate := r.gate("pick")
	contains(t, gate.Notice, "alpha, by engineer: 0 of 1 test passed, 2 votes", "gamma, by engineer3: 1 of 1 test passed, 1 vote")
	contains(t, gate.Text, "hello there")
	same(t, []string{w.read("greet.sh"), w.read("set-up")}, absent, absent)
	r.decide(gate, "pick", "beta")
	r.ends(0)
	w.holds("greet.sh", "echo hello\n")
	w.holds("set-up", "")
	contains(t, w.called("vote1", 1)[0].Last(), "hello there", "echo hello\n", "0 of 1 test passed")
	beta := w.called("beta", 1)[0]
	same(t, []string{beta.Role, beta.Model}, "engineer", "other")
}

// companyScript has the company's documents, for a product whose files are given by task.
func companyScript(tasks, qa string, code map[string]string) scripted.Script {
	script := scripted.Script{
		"spec": says("## Goal\ng\n## User stories\n- u\n## Competitive analysis\n- c\n## Requirements\n- P0 r\n## Interface\ni\n## Acceptance criteria\n- AC1: it works"),
		"design": says("## Stack\nPython\n## Modules\nm\n## Interfaces\ni\n## Class diagram\n```mermaid\nclassDiagram\n  class App\n```\n" +
			"## Sequence diagram\n```mermaid\nsequenceDiagram\n  User->>App: act\n```"),
		"plan": says("## Tasks\n" + tasks), "tests": says(qa),
	}
	for task, reply := range code {
		script[task] = says(reply)
	}
	return script
}

func TestTheCompanyDelivers2048AndItsDocuments(t *testing.T) {
	needsPython(t)
	w := newWorld(t, companyScript("- T1: rules (files: board.py)\n- T2: screen (files: game.py; needs: T1)", file("test_board.py", `import subprocess, sys, unittest
from board import move, slide


class T(unittest.TestCase):
    def test_a_tile_merges_once(self):
        self.assertEqual(slide([2, 2, 4, 4]), [4, 8, 0, 0])

    def test_down(self):
        self.assertEqual([row[0] for row in move([[2, 0, 0, 0]] * 4, "s")], [0, 0, 4, 4])

    def test_plays(self):
        played = subprocess.run([sys.executable, "game.py"], input="a\nw\nq\n", text=True, capture_output=True, check=True)
        self.assertEqual(len(played.stdout.splitlines()), 12)
`)+check("python -m unittest test_board"), map[string]string{
		"T1": file("board.py", `def slide(row):
    tiles, out = [n for n in row if n], []
    while tiles:
        merges = tiles[1:2] == tiles[:1]
        out.append(tiles[0] * (1 + merges))
        tiles = tiles[1 + merges:]
    return out + [0] * (4 - len(out))


def move(grid, key):
    turn = (lambda g: [list(c) for c in zip(*g)]) if key in "ws" else list
    step = -1 if key in "ds" else 1
    return turn([slide(row[::step])[::step] for row in turn(grid)])
`),
		"T2": file("game.py", `import random
from board import move

if __name__ == "__main__":
    grid = [[0] * 4 for _ in range(4)]
    while free := [(y, x) for y in range(4) for x in range(4) if not grid[y][x]]:
        y, x = random.choice(free)
        grid[y][x] = 2
        print(*grid, sep="\n")
        if (key := input()) == "q":
            break
        grid = move(grid, key)
`),
	}))
	r := w.start("--team", "company", "--gates", "documents", "write 2048")
	gate := r.gate("spec")
	same(t, append(gate.Files, w.read("docs/prd.md")), "docs/prd.md", absent)
	r.decide(gate, "edit", strings.Replace(gate.Text, "P0 r", "P0 my requirement", 1))
	r.approve("design", "plan")
	contains(t, r.gate("accept").Text, "3 tests passed")
	r.ends(0)
	contains(t, w.read("docs/prd.md")+w.read("docs/design.md")+w.read("docs/tasks.md"), "my requirement", "sequenceDiagram", "T2: screen")
}

func TestTheCompanyDeliversACRUDService(t *testing.T) {
	needsOwnLoopback(t)
	w := newWorld(t, companyScript("- T1: store (files: store.py)\n- T2: API (files: app.py)", file("test_api.py", `import http.client, unittest


def call(method, body=None):
    connection = http.client.HTTPConnection("127.0.0.1", 8472)
    connection.request(method, "/notes/1", body)
    response = connection.getresponse()
    return response.status, response.read()


class T(unittest.TestCase):
    def test_life_of_a_note(self):
        for method, body in ("POST", b"a"), ("PUT", b"b"):
            call(method, body)
            self.assertEqual(call("GET"), (200, body))
        call("DELETE")
        self.assertEqual(call("GET")[0], 404)
`)+check("python -m unittest test_api"), map[string]string{
		"T1": file("store.py", "notes: dict[str, bytes] = {}\n"),
		"T2": file("app.py", `from http.server import BaseHTTPRequestHandler, HTTPServer
from store import notes


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.command in ("POST", "PUT"):
            notes[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        note = notes.pop(self.path, None) if self.command == "DELETE" else notes.get(self.path)
        self.send_response(404 if note is None else 200)
        self.end_headers()
        self.wfile.write(note or b"")

    do_POST = do_PUT = do_DELETE = do_GET


HTTPServer(("127.0.0.1", 8472), Handler).serve_forever()
`) + "```sh serve\npython app.py\n```",
	}))
	contains(t, w.unattended(0, "--team", "company", "a notes service").gate("accept").Text, "1 test passed")
	w.called("fix", 0)
}

func TestACorrectionReachesTheRightRoleNextTimeAndStaysOutOfOtherWork(t *testing.T) {
	const lesson = "Keep invoice amounts in integer cents."
	w := newWorld(t, scripted.Script{"reflect": says("## Lessons\n- engineer (project, 2): " + lesson)})
	r := w.start("--gates", "every", "total an invoice")
	r.approve("spec", "tests")
	r.decide(r.gate("code"), "reject", "never floats for money")
	r.approve("code", "check", "review", "accept")
	gate := r.gate("reflect")
	listing, _ := w.plain("", "memory")
	lacks(t, listing, lesson)
	r.decide(gate, "approve", "")
	r.ends(0)
	contains(t, w.called("reflect", 1)[0].Last(), "told engineer", "never floats for money")

	contains(t, w.unattended(0, "add a discount to invoices").transcript(), "Lessons used")
	contains(t, w.called("code", 3)[2].Last(), lesson)
	lacks(t, w.called("tests", 2)[1].Last(), lesson)
	r = w.start("--gates", "none", "draw a snake")
	r.approve("accept")
	r.ends(0)
	lacks(t, w.called("code", 4)[3].Last(), lesson)
	w.called("reflect", 1)
}

func TestAPromptsExampleHasTheFileThatTheRequestNames(t *testing.T) {
	for request, want := range map[string]string{
		"Write `leap_year.py`, and test leap_year.py in test_leap_year.py": "leap_year",
		"写一个snake.py游戏":        "snake",
		"write a.py and b.py":  "main",
		"write src/greet.py":   "main",
		"greet me with a .pyc": "main",
	} {
		t.Run(request, func(t *testing.T) {
			w := newWorld(t, nil)
			w.configure("prompts: terse")
			w.start("--gates", "none", request).gate("accept")
			contains(t, w.told("code"), "File: "+want+".py")
			contains(t, w.told("tests"), "unittest test_"+want, "from "+want+" import")
		})
	}
}
