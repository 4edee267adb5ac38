package action

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"teamtui/agents/model"
)

var (
	vote = Must(Of(Choice("target", "player1", "player3", "nobody"), Text("say", 10).Optional()))
	bid  = Must(Of(Number("bid", 0, 9)))
	plan = Must(Of(Text("code", 200), List(Text("steps", 20), 0, 3), YesOrNo("done")))
)

func TestAMoveIsReadAsModelsWriteIt(t *testing.T) {
	call := func(arguments string) model.Message {
		return model.Message{Content: `Not {"target": "player1"}.`, ToolCalls: []model.ToolCall{{Name: Tool, Arguments: arguments}}}
	}
	text := func(content string) model.Message { return model.Message{Content: content} }
	for _, c := range []struct {
		rules       Rules
		reply       model.Message
		move, notes string
	}{
		{vote, call(`{"notes": "He lied.", "target": "player3"}`), `{"target":"player3"}`, "He lied."},
		{vote, call(`{"Target": " Player3", "say": null, "why": "secret"}`), `{"target":"player3"}`, ""},
		{vote, call(`{"notes": "n", "action": {"target": "nobody", "say": "一二三四五六七八九十多余"}}`), `{"say":"一二三四五六七八九十","target":"nobody"}`, "n"},
		{vote, text("First {\"target\": \"player1\"}, but no {really}:\n```json\n{\"target\": \"player3\"}\n```"), `{"target":"player3"}`, ""},
		{vote, text(`{"name": "act", "arguments": {"target": "nobody", "notes": "inner"}}`), `{"target":"nobody"}`, "inner"},
		{bid, text(`{"bid": "７"}`), `{"bid":7}`, ""},
		{plan, call(`{"code": "a < b", "steps": "[\"x\"]", "done": "true"}`), `{"code":"a < b","done":true,"steps":["x"]}`, ""},
		{Must(Of(Text("notes", 9))), text(`{"notes": "public"}`), `{"notes":"public"}`, ""},
	} {
		if move, notes, err := c.rules.Read(c.reply); err != nil || string(move) != c.move || notes != c.notes {
			t.Errorf("%+v gives %s, %q, %v", c.reply, move, notes, err)
		}
	}
	for reply, fault := range map[*model.Message]string{
		new(text("player3")): "no move", new(call(`{"target": "play`)): "no move", new(call(`{"say": "hi"}`)): "lacks `target`",
		new(call(`{"target": "player2"}`)): "one of player1, player3, nobody",
	} {
		if move, _, err := vote.Read(*reply); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%+v gives %s, %v", *reply, move, err)
		}
	}
}

func TestAMoveIsReadAsPeopleTypeIt(t *testing.T) {
	colour := Must(Of(Choice("colour", "red", "green", "grey")))
	for _, c := range []struct {
		rules       Rules
		typed, move string
	}{
		{vote, "3", `{"target":"player3"}`}, {vote, "@PLAYER1", `{"target":"player1"}`}, {vote, "３", `{"target":"player3"}`}, {vote, "no", `{"target":"nobody"}`},
		{vote, "\uFEFFTarget：player1\r\n\r\nsay: 好：是\r\n", `{"say":"好：是","target":"player1"}`},
		{vote, "2", ""}, {vote, "player", ""}, {vote, "", ""},
		{colour, "2", `{"colour":"green"}`}, {colour, "gr", ""},
		{bid, " 4 ", `{"bid":4}`}, {bid, `{"bid": 4}`, `{"bid":4}`}, {bid, "10", ""}, {bid, "4 or 5", ""},
		{plan, "code: x\nsteps: 走，跑\ndone: 否", `{"code":"x","done":false,"steps":["走","跑"]}`}, {plan, "x", ""},
	} {
		if move, err := c.rules.Typed(c.typed); (err == nil) != (c.move != "") || err == nil && string(move) != c.move {
			t.Errorf("%q gives %s, %v", c.typed, move, err)
		}
	}
}

func TestAMoveComesBackFromItsText(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"done: no", "\n", "```", "steps：", " ", "狼", "<b>", `"`, "{}", "1"}
	words := func() (text string) {
		for range dice.IntN(5) {
			text += pieces[dice.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		for _, rules := range []Rules{vote, bid, plan} {
			move := bytes.ReplaceAll(rules.Random(dice, words), []byte(`\n"`), []byte(`."`)) // a fence cannot tell whether its last line ends
			again, err := rules.Typed(rules.Text(move))
			var before, after any
			_, _ = json.Unmarshal(move, &before), json.Unmarshal(again, &after)
			if err != nil || !reflect.DeepEqual(before, after) {
				t.Fatalf("%s as\n%s\ncomes back as %s, %v", move, rules.Text(move), again, err)
			}
		}
	}
}

func TestTheToolStopsChangingOnceItFitsEveryMove(t *testing.T) {
	asks := []Rules{vote, bid, Must(Of(Choice("target", "player2", "nobody"))), Must(Of(Number("bid", 3, 5))), plan}
	var tool json.RawMessage
	for _, rules := range asks {
		tool = rules.Widen(tool)
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for _, rules := range asks {
		if again := rules.Widen(tool); !bytes.Equal(again, tool) {
			t.Errorf("the tool went from %s to %s", tool, again)
		}
		if move := rules.Random(dice, func() string { return "x" }); Must(tool).Check(move) != nil {
			t.Errorf("%s does not fit %s", move, tool)
		}
	}
}

func FuzzWhatIsReadIsLegal(f *testing.F) {
	for _, seed := range []string{`{"target":"player1"}`, "code:\n```\nx", `{"action":{"move":{"bid":"1"}}}`, "{{{{", "steps：\xff", `{"steps":"[[\"a\"]]"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, rules := range []Rules{vote, bid, plan} {
			if move, _, err := rules.Read(model.Message{Content: text}); err == nil && rules.Check(move) != nil {
				t.Errorf("read %s", move)
			}
			if move, err := rules.Typed(text); err == nil && (rules.Check(move) != nil || rules.Text(move) == "") {
				t.Errorf("typed %s", move)
			}
		}
	})
}
