package stories

import (
	"strings"
	"testing"

	"teamtui/agents/world/builtin"
	"teamtui/agents/world/puppet"
	_ "teamtui/agents/world/town" // for its scripted player
	"teamtui/internal/scripted"
)

const hamlet = `hours: 8-10
places: [Well, Mill, Hut]
residents:
  - {name: Ann, profile: A miller., home: Mill, routine: 8 Well; 9 Mill, secrets: [A dragon sleeps beneath the orchard.]}
  - {name: Bo, profile: A carter., home: Hut, routine: 8 Well; 9 Hut}
  - {name: Cy, profile: A hermit., home: Hut, routine: 8 Hut whittling, secrets: [The bell is cracked.]}
`

// townWorld has the town's scripted player for a model.
func townWorld(t testing.TB) *world {
	w := worldAtPace(t, nil, 0)
	server, err := puppet.Serve(builtin.Named("town").Player, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	w.model, w.env = server, append(w.env, "OPENAI_BASE_URL="+server.URL())
	w.write("hamlet.yaml", hamlet)
	return w
}

func (w *world) lastCallOf(seat string) scripted.Request {
	calls := w.callsOf(seat)
	return calls[len(calls)-1]
}

// playsAsTown is for the manual's example.
func playsAsTown(t *testing.T, example string) {
	w := townWorld(t)
	w.write("example.yaml", example)
	contains(t, w.start("--gates", "none", "--team", "town", "@example.yaml").await("result").Text, "Who told whom")
}

func TestAWhisperGoesRoundTheTownAndAnInterviewDoesNot(t *testing.T) {
	t.Parallel()
	w := townWorld(t)
	d := w.sitDown("--team", "town", "@hamlet.yaml").shows("08:00  hamlet", "Cy whittling", "Go on?")
	d.types("@Cy what are you carving?\r").shows("I am only a script")
	contains(t, w.lastCallOf("Cy").Last(), "what are you carving?")
	d.types("@Ann pirates have landed\r")
	d.types("\r").shows("Whispered to Ann, and in the end to 3 of 3", "Ann → Bo, 08:00, Well", "Bo → Cy, 09:00, Hut")
	lacks(t, w.lastCallOf("Cy").Prompt, "carving")
	lacks(t, w.lastCallOf("Ann").Prompt, "bell is cracked", "whittling")
}

func TestAHumanPlaysInTheTownWithAFewWords(t *testing.T) {
	t.Parallel()
	w := townWorld(t)
	r := w.start("--team", "town", "--seat", "ann", "@hamlet.yaml")
	for typed := []string{"well", "A dragon sleeps in the orchard! -> mill"}; ; {
		e, ok := r.next()
		if !ok || e.Type == "result" {
			contains(t, e.Text, "Ann → Bo, 08:00, Well", "Cy → Bo, 09:00, Hut")
			break
		}
		if e.Type == "gate" {
			lacks(t, r.transcript(), "bell is cracked", "whittling")
			typed = append(typed, "-")
			r.decide(e, "move", typed[0])
			typed = typed[1:]
		}
	}
	contains(t, r.transcript(), "Ann's plan: 08:30 Mill")
	contains(t, w.lastCallOf("Bo").Prompt, `Ann says: "A dragon sleeps in the orchard!"`)
	if len(w.callsOf("Ann")) > 0 {
		t.Error("a model was called for the human's seat")
	}
}

func TestAMistakeInATownIsNamedBeforeAnyCallAndCanBeMended(t *testing.T) {
	t.Parallel()
	w := townWorld(t)
	w.write("hamlet.yaml", strings.Replace(hamlet, "home: Mill", "home: Mil", 1))
	output, status := w.plain("", "run", "--team", "town", "@hamlet.yaml")
	contains(t, output, `hamlet.yaml, line 4: "Mil" is not a place`)
	if status == 0 || len(w.model.Requests()) > 0 {
		t.Errorf("status %d after %d calls", status, len(w.model.Requests()))
	}
	w.write("hamlet.yaml", hamlet)
	mended := w.start("--gates", "none", "--resume", "last", "@hamlet.yaml with two")
	contains(t, mended.await("result").Text, "hamlet: 2 residents")
}

// BenchmarkATownsDay gives the binary's own processor time for 25 residents from 07:00 to 22:00.
func BenchmarkATownsDay(b *testing.B) {
	w, seconds := townWorld(b), 0.0
	for b.Loop() {
		cmd := w.command("run", "--json", "--gates", "none", "--team", "town", "--seed", "1", "25 residents for a whole day")
		if output, err := cmd.CombinedOutput(); !strings.Contains(string(output), `"type":"result"`) {
			b.Fatal(err, string(output[max(len(output)-2000, 0):]))
		}
		seconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	sent, uncached := scripted.Sent(w.model.Requests()[:len(w.model.Requests())/b.N])
	b.ReportMetric(seconds/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(len(w.model.Requests())/b.N), "calls/op")
	b.ReportMetric(float64(scripted.Tokens(sent)), "tokens/op")
	b.ReportMetric(float64(scripted.Tokens(uncached)), "uncached-tokens/op")
}
