package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Each text in a session is marked with where it came from: the prose or the files of a step, or a private message to a role.
var mark = regexp.MustCompile(`(PROSE|FILE|PRIVATE)_(\w+?)_`)

// randomTeam is a team file, and what a reader of the manual would say that each role may see.
type randomTeam struct {
	roles, steps []string
	text         strings.Builder
	only         map[string][]string // by role, its `sees`
	gets         map[string][]string // by role, the steps that it is to be sent
	own          map[string][]string
	saved        []string // steps whose prose becomes a file
}

func newRandomTeam(random *rand.Rand) *randomTeam {
	t := &randomTeam{only: map[string][]string{}, gets: map[string][]string{}, own: map[string][]string{}}
	some := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(string) bool { return random.IntN(2) == 0 })
	}
	for i := range 2 + random.IntN(3) {
		t.roles = append(t.roles, fmt.Sprint("r", i))
	}
	for i := range len(t.roles) + random.IntN(3) {
		t.steps = append(t.steps, fmt.Sprint("s", i))
	}
	t.text.WriteString("rounds: 6\nroles:\n")
	for _, role := range append(slices.Clip(t.roles), "mentor") {
		fmt.Fprintf(&t.text, "  - {name: %s, profile: p, tools: [search, run]", role)
		if random.IntN(2) == 0 {
			t.only[role] = some(t.steps)
			fmt.Fprintf(&t.text, ", sees: [%s]", strings.Join(t.only[role], ", "))
		}
		t.text.WriteString("}\n")
	}
	t.text.WriteString("steps:\n")
	for i, step := range t.steps {
		role := t.roleOf(i)
		sees := slices.DeleteFunc(some(t.steps[:i]), func(seen string) bool { return t.isForbidden(role, seen) })
		t.own[role], t.gets[role] = append(t.own[role], step), append(t.gets[role], sees...)
		fmt.Fprintf(&t.text, "  - {name: %s, role: %s, needs: [%s], sees: [%s]", step, role, strings.Join(t.steps[max(i-1, 0):i], ""), strings.Join(sees, ", "))
		t.addKeys(random, i)
		t.text.WriteString("}\n")
	}
	fmt.Fprintf(&t.text, "  - {name: accept, kind: acceptance, needs: [%s], routes: [{on: failed, to: s0}]}\n", t.steps[len(t.steps)-1])
	t.text.WriteString("  - {name: reflect, kind: reflection, role: mentor, headings: [Lessons]}\n")
	t.gets["mentor"], t.own["mentor"] = t.steps, []string{"reflect"}
	return t
}

func (t *randomTeam) roleOf(step int) string { return t.roles[step%len(t.roles)] }

func (t *randomTeam) addKeys(random *rand.Rand, i int) {
	role, to := t.roleOf(i), random.IntN(len(t.steps))
	switch keys := random.IntN(6); {
	case i == 0:
		t.text.WriteString(", headings: [Tasks]")
	case keys == 0:
		t.saved = append(t.saved, t.steps[i])
		fmt.Fprintf(&t.text, ", saves: %s.md", t.steps[i])
	case keys == 1:
		t.text.WriteString(", talks: true")
	case keys == 2:
		t.gets[t.roleOf(to)] = append(t.gets[t.roleOf(to)], t.steps[i])
		fmt.Fprintf(&t.text, ", routes: [{when: {heading: Objection}, to: %s}]", t.steps[to])
	case keys == 3 && !t.isForbidden(role, "s0"):
		t.gets[role] = append(t.gets[role], "s0")
		t.text.WriteString(", produces: [files], for_each: {step: s0, heading: Tasks}")
	case keys == 4:
		t.text.WriteString(", produces: [files]")
	}
}

func (t *randomTeam) isForbidden(role, step string) bool {
	only, isLimited := t.only[role]
	return isLimited && !slices.Contains(only, step)
}

// leaksTo returns the first mark in a text that a role may not see, and counts the others' marks that it may.
func (t *randomTeam) leaksTo(role, text string, allowed *int) string {
	for _, match := range mark.FindAllStringSubmatch(text, -1) {
		what, from := match[1], match[2]
		isInWorkspace := what == "FILE" || slices.Contains(t.saved, from)
		switch {
		case from == role || slices.Contains(t.own[role], from):
		case what == "PRIVATE", t.isForbidden(role, from), !isInWorkspace && !slices.Contains(t.gets[role], from):
			return match[0]
		default:
			*allowed++
		}
	}
	return ""
}

func markedReply(p *player, random *rand.Rand, call engine.CallModel) model.Message {
	step := p.state.Team.Step(call.Step)
	prose := "PROSE_" + step.Base() + "_ "
	switch random.IntN(6) {
	case 0:
		return p.toolCalls(`search {"pattern": "_"}`)
	case 1:
		return p.toolCalls(`run {"command": "cat *"}`)
	case 2:
		prose += "\n## Objection\n" + prose
	}
	text := prose + strings.Repeat("and so on ", 100) + "\n## Tasks\n- T1: " + prose + "\n- T2: " + prose + "\n## Lessons\nNone"
	if step.Stages() {
		text += fmt.Sprintf("\n\nFile: FILE_%[1]s_%[2]d.txt\n```\nFILE_%[1]s_\n```\n", step.Base(), p.state.Seq)
	}
	return model.Message{Role: model.Assistant, Content: text}
}

// printCopy answers a role's command with every file of its copy.
func printCopy(p *player, work engine.Execute) engine.Executed {
	files := p.disk.files()
	for path, change := range patch.ByPath(work.Layer) {
		files[path] = change.After
		if change.Deleted {
			delete(files, path)
		}
	}
	var marks []string
	for path, content := range files {
		marks = append(marks, mark.FindAllString(path+content, -1)...)
	}
	slices.Sort(marks)
	return engine.Executed{Work: work.Work, Outcome: record.Outcome{Text: strings.Join(slices.Compact(marks), " ")}}
}

func (t *randomTeam) nextInput(p *player, random *rand.Rand) engine.Input {
	calls, commands, gates := wanted[engine.CallModel](p), wanted[engine.Execute](p), p.state.Gates
	role := t.roles[random.IntN(len(t.roles))]
	isAtGate := slices.ContainsFunc(gates, func(gate engine.Gate) bool { return p.state.Team.Role(gate.Role).Base() == role })
	switch dice := random.IntN(10); {
	case len(commands) > 0:
		return printCopy(p, commands[0])
	case dice == 0 && !isAtGate && !p.state.Accepted: // at a gate it would be a rejection, which the mentor hears
		return orders.Say{Text: "@" + role + " PRIVATE_" + role + "_"}
	case len(calls) > 0 && dice < 3 && !calls[0].Compacted:
		return engine.Overflowed{Work: calls[0].Work, Budget: 200}
	case len(calls) > 0:
		return engine.Replied{Work: calls[0].Work, Reply: paid(markedReply(p, random, calls[0]))}
	case len(gates) == 0:
		return engine.Continue{}
	case dice == 1 && gates[0].Role != "":
		return engine.Reject{Gate: gates[0].ID, Reason: "PROSE_" + gates[0].Base + "_"}
	case dice < 4 && gates[0].Kind == engine.HandoffGate:
		return engine.Revise{Gate: gates[0].ID, Handoff: gates[0].Handoff.WithPart(0, gates[0].Handoff.Prose+"\nPROSE_"+gates[0].Base+"_")}
	}
	return engine.Approve{Gate: gates[0].ID}
}

func TestNoRequestHoldsWhatItsRoleMayNotSee(t *testing.T) {
	t.Parallel()
	allowed, compactions, reflections := 0, 0, 0
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 12))
		made, p := newRandomTeam(random), newPlayer(t)
		file := filepath.Join(t.TempDir(), "random.yaml")
		p.must(os.WriteFile(file, []byte(made.text.String()), 0o644))
		played, err := team.Load(file, team.Folders{})
		p.must(err)
		p.disk.put("README", "a project")
		p.skipsReplay = true
		p.store(engine.New(played, engine.Rules{Mode: engine.ChangeGates}))
		p.must(p.send(orders.Say{Text: "play"}))
		for range 60 {
			_ = p.send(made.nextInput(p, random)) // a refusal changes nothing
			for _, call := range wanted[engine.CallModel](p) {
				if leak := made.leaksTo(call.Request.Role, fmt.Sprint(call.Request.Messages), &allowed); leak != "" {
					t.Fatalf("seed %d: %s was told %s in\n%s", seed, call.Role.Name, leak, made.text.String())
				}
				if call.Compacted {
					compactions++
				}
				if call.Step == "reflect" {
					reflections++
				}
			}
		}
	}
	if min(allowed, compactions, reflections) < 20 {
		t.Errorf("%d marks passed between roles, with %d compactions and %d reflections, so the test proves too little", allowed, compactions, reflections)
	}
}
