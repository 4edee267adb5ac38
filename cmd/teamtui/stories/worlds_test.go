package stories

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// bidders has the world that `teamtui worlds new` writes, with some of its text replaced.
func bidders(t *testing.T, script scripted.Script, replacements ...string) *world {
	t.Helper()
	needsPython(t)
	w := newWorld(t, script)
	if said, status := w.plain("", "worlds", "new", "bids"); status != 0 {
		t.Fatal(said)
	}
	w.rewrite("worlds/bids.py", replacements...)
	return w
}

func (w *world) rewrite(path string, replacements ...string) {
	w.t.Helper()
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(w.read(path), pair[0]) {
			w.t.Fatalf("%s lacks %q", path, pair[0])
		}
		w.write(path, strings.Replace(w.read(path), pair[0], pair[1], 1))
	}
}

func (w *world) callsOf(seat string) []scripted.Request {
	return slices.DeleteFunc(w.model.Requests(), func(r scripted.Request) bool { return r.Seat != seat })
}

func acts(arguments string) []scripted.Reply {
	return []scripted.Reply{{Calls: []scripted.Call{{Name: "act", Arguments: arguments}}}}
}

func threeBidders() scripted.Script {
	return scripted.Script{"player1": acts(`{"notes": "NOTE-1", "bid": 1}`), "player2": acts(`{"notes": "NOTE-2", "bid": 2}`), "player3": says("I fold.", `{"bid": 12}`, `So: {"bid": 0}`)}
}

const beforeRound = `    dice = random`

func inRoundTwo(python string) []string {
	return []string{beforeRound, "    if state['round'] == 1: " + python + "\n" + beforeRound}
}

func TestAWorldOfTheUsersOwnIsPlayedToAcceptance(t *testing.T) {
	w := bidders(t, threeBidders(), beforeRound, "    open('mark', 'w').close()\n"+beforeRound)
	listed, _ := w.plain("", "worlds")
	contains(t, listed, "bids")
	lacks(t, listed, "solo")
	r := w.start("--team", "bids", "--seed", "5", "Play.")
	gate := r.gate("game")
	same(t, gate.Commands, "python3 worlds/bids.py")
	r.decide(gate, "approve", "")
	if result := r.await("result"); len(result.Scores) != 3 || result.Scores["player1"] != 0 {
		t.Errorf("scores: %v", result.Scores)
	}
	contains(t, r.gate("accept").Text, "The bidding is over.")
	r.ends(0)
	contains(t, r.transcript(), "player2 wins with a bid of 2", "player3 is asked once more", "player3 gave no legal move")
	calls := w.callsOf("player1")
	if len(calls) != 3 || len(w.callsOf("player3")) != 4 || calls[0].Role != "player" || calls[0].Step != "game" {
		t.Fatalf("%d calls of player1, and %d of player3", len(calls), len(w.callsOf("player3")))
	}
	if !strings.HasPrefix(calls[2].Prompt, calls[1].Prompt) || !strings.HasPrefix(calls[1].Prompt, calls[0].Prompt) || strings.Count(calls[2].Prompt, "your card") != 3 {
		t.Errorf("the prompt did not just grow by this seat's news:\n%s", calls[2].Prompt)
	}
	lacks(t, calls[2].Prompt, "NOTE-2", "cards", "bash")
	if w.read("mark") != absent {
		t.Error("the world wrote into the workspace")
	}
}

func TestAWorldThatFailsSaysWhyAndResumesFromItsLastFrame(t *testing.T) {
	for fault, cause := range map[string]string{
		"1 / 0":                         "ZeroDivisionError",
		"__import__('time').sleep(999)": "no frame within 3s",
		"print('debug')":                `it printed "debug"`,
		"return {'state': 1, 'tell': [{'to': ['ann'], 'text': 'x'}]}": `the seat "ann"`,
		"return {'state': 'x' * 5_000_000}":                           "over 4 MB",
	} {
		t.Run(cause, func(t *testing.T) {
			w := bidders(t, scripted.Script{"player": acts(`{"bid": 1}`)}, inRoundTwo(fault)...)
			if strings.Contains(fault, "sleep") {
				w.env = append(w.env, "TEAMTUI_COMMAND_TIMEOUT=3s")
			}
			r := w.unattended(1, "--team", "bids", "Play.")
			contains(t, r.stopReason(), cause)
			w.rewrite("worlds/bids.py", fault, "pass")
			w.unattended(0, "--resume", r.events[0].ID)
			w.called("game", 9)
		})
	}
}

func TestASeatedHumanLearnsNothingHiddenUntilTheEnd(t *testing.T) {
	w := bidders(t, threeBidders(), "your card is", "{seat.upper()} holds")
	r := w.unattended(3, "--team", "bids", "--seat", "Player2", "--seed", "424242", "Play.")
	id, seen := r.events[0].ID, r.transcript()
	r = w.start("--resume", id)
	gate := r.gate("game")
	if gate.Kind != "move" || gate.Seat != "player2" || gate.Text != "Bid." {
		t.Fatalf("%+v", gate)
	}
	r.decide(gate, "edit", `{"bid": 77}`)
	contains(t, r.await("error").Message, "maximum")
	r.decide(gate, "edit", `{"bid": 7}`)
	r.decide(r.gate("game"), "move", "8")
	r.gate("game")
	r.ends(3)
	seen += r.transcript()
	for _, format := range [][]string{nil, {"--json"}, {"--html"}} {
		export, _ := w.plain("", append([]string{"sessions", "export", id}, format...)...)
		seen += export
	}
	contains(t, seen, "PLAYER2 holds", "player2 wins with a bid of 7", "player2 wins with a bid of 8", `"usage":{}`)
	lacks(t, seen, "PLAYER1 holds", "NOTE-1", "player3 is asked", "I fold", "424242")
	said, status := w.plain("9\n", "run", "--allow-exposed", "--resume", id)
	if contains(t, said, "bid of 9", "PLAYER1 holds", "NOTE-1", "424242"); status != 0 || len(w.callsOf("player2")) > 0 || len(w.callsOf("player1")) != 3 {
		t.Errorf("exit status %d, with %d calls of player1", status, len(w.callsOf("player1")))
	}
	lacks(t, said, "\n0 tokens in")
	export, _ := w.plain("", "sessions", "export", id, "--json")
	lacks(t, export, `"usage":{}`)
	if export, _ = w.plain("", "sessions", "export", id); strings.Contains(export, "```\n\n## game\n\n```markdown\n[to player3]") {
		t.Errorf("each tell has a heading of its own:\n%s", export)
	}
}

func TestTheCapCountsWhatASeatedHumanIsNotShown(t *testing.T) {
	w := bidders(t, threeBidders())
	said, status := w.plain("1\n1\n1\n", "run", "--allow-exposed", "--gates", "none", "--team", "bids", "--seat", "player3", "--max-tokens", "50", "Play.")
	if contains(t, said, "the cap is 50"); status != 1 || len(w.model.Requests()) != 2 {
		t.Errorf("exit status %d after %d calls", status, len(w.model.Requests()))
	}
}

func TestMovesAreEditedRejectedAndRewoundAtTheirGates(t *testing.T) {
	w := bidders(t, scripted.Script{"player": acts(`{"bid": 1}`)}, `"view": view, "ask"`, `"pause": f"Round {state['round']}", "ask"`)
	w.rewrite(".teamtui/teams/bids.yaml", "player: 3", "player: 1")
	r := w.start("--team", "bids", "--gates", "every", "Play.")
	r.approve("game")
	pause := r.gate("game")
	if pause.Kind != "pause" || pause.Text != "Round 1" || len(w.model.Requests()) > 0 {
		t.Fatalf("%+v", pause)
	}
	r.decide(pause, "approve", "")
	r.decide(r.gate("game"), "reject", "Be bolder.")
	move := r.gate("game")
	if move.Seat != "player" || move.Text != "bid: 1" {
		t.Fatalf("%+v", move)
	}
	r.decide(move, "edit", "bid: 6")
	r.approve("game")
	r.gate("game")
	r.ends(3)
	contains(t, w.called("game", 3)[2].Prompt, "Be bolder.", `in place of your last answer: {"bid":6}`, "a bid of 6")

	id := r.events[0].ID
	timeline, _ := w.plain("", "rewind", id, "--json")
	var point struct{ Point int }
	for line := range strings.Lines(timeline) {
		if strings.Contains(line, "bid: 6") {
			_ = json.Unmarshal([]byte(line), &point)
		}
	}
	w.plain("", "rewind", id, "--to", fmt.Sprint(point.Point))
	r = w.start("--resume", id)
	r.decide(r.gate("game"), "edit", "3")
	r.approve("game")
	r.gate("game")
	r.ends(3)
	contains(t, w.called("game", 4)[3].Prompt, "a bid of 3")
	lacks(t, w.calls("game")[3].Prompt, "a bid of 6")
}

func TestAWatcherWhispersToOneSeatAndInterviewsAnother(t *testing.T) {
	script := threeBidders()
	script["player3"] = says(`{"bid": 0}`, "I was outbid.", `{"bid": 0}`)
	w := bidders(t, script, `"view": view, "ask"`, `"pause": "Next" * (state["round"] == 2), "ask"`,
		beforeRound, "    tell += [{'to': 'watcher', 'text': 'Heard ' + w['text']} for w in request.get('whispers', [])]\n"+beforeRound)
	r := w.start("--team", "bids", "Play.")
	r.approve("game")
	r.gate("game")
	r.ends(3)
	id := r.events[0].ID
	r = w.start("--resume", id, "@player3 How did it go？")
	r.ends(3)
	contains(t, r.transcript(), "I was outbid.")
	w.start("--resume", id, "@player1 Bid high.").ends(3)
	contains(t, w.unattended(0, "--resume", id).transcript(), "Heard Bid high.")
	contains(t, w.callsOf("player1")[2].Prompt, "Bid high.")
	contains(t, w.callsOf("player3")[1].Prompt, "How did it go", "player2 wins")
	lacks(t, w.callsOf("player3")[3].Prompt, "How did it go", "Bid high")
}

func TestAWorldStandsBetweenOtherSteps(t *testing.T) {
	script := threeBidders()
	script["host"], script["guest"] = says("The prize is a goat.", "A fine game."), says("Goats bite.")
	w := bidders(t, script, `"text": __doc__`, `"text": request["request"]`, `"view": view, "ask"`, `"pause": "Next" * (state["round"] == 2), "ask"`)
	w.rewrite(".teamtui/teams/bids.yaml", "roles:\n", "roles:\n  - {name: host, profile: You host.}\n  - {name: guest, profile: You watch.}\n",
		"steps:\n", "steps:\n  - {name: intro, role: host, before: game}\n  - {name: aside, role: guest, on_demand: true, talks: true}\n  - {name: recap, role: host, needs: game}\n")
	r := w.start("--team", "bids", "Play.")
	r.approve("intro")
	r.approve("game")
	r.gate("game")
	r.ends(3)
	contains(t, w.callsOf("player1")[0].Prompt, "The prize is a goat.")
	id := r.events[0].ID
	w.start("--resume", id, "@guest Is that wise?").ends(3)
	contains(t, w.called("aside", 1)[0].Prompt, "Is that wise?")
	said, _ := w.plain("", "run", "--gates", "none", "--resume", id)
	contains(t, said, "The bidding is over.")
	contains(t, w.called("recap", 1)[0].Prompt, "From the world (game)")
}

func TestWorldsCheckFindsEachKindOfFault(t *testing.T) {
	for cause, replacements := range map[string][]string{
		"no fault":             nil,
		"differs in a replay":  {`random.Random(f"{request['seed']} {state['round']}")`, "random.Random()"},
		"a leak: the view for": {`"view": view, "ask"`, `"view": [tell[-1]["text"] + "!"], "ask"`},
		"a leak: the ask of":   {`"prompt": "Bid."`, `"prompt": tell[-1]["text"]`},
		"can see the pause":    {`"view": view, "ask"`, `"pause": tell[-1]["text"], "ask"`},
		"ask nobody":           {`    if state is None:`, "    if state: return {'state': state}\n    if state is None:"},
		"legal `default`":      {`"default": {"bid": 0}`, `"default": {"bid": -1}`},
		"ZeroDivisionError":    {"- bids[winner]", "// bids[seats[0]]"},
		`shows "zq`:            {`"required": ["bid"]`, `"required": ["bid", "why"]`, `"properties": {`, `"properties": {"why": {"type": "string"}, `, `{"bid": 0}`, `{"bid": 0, "why": ""}`, `"view": view, "ask"`, `"view": [request["actions"].get("player1", {}).get("why", "")], "ask"`},
	} {
		t.Run(cause, func(t *testing.T) {
			w := bidders(t, nil, replacements...)
			said, status := w.plain("", "worlds", "check", "bids", "--allow-exposed")
			if contains(t, said, cause); (status == 0) != (replacements == nil) || status > 1 || len(w.model.Requests()) > 0 {
				t.Errorf("exit status %d", status)
			}
		})
	}
}
