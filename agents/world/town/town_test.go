package town

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
)

const hamlet = `
hours: 8-11
places: [Well, Mill, Hut]
residents:
  - {name: Ann, profile: A miller., home: Mill, routine: 8 Well; 9 Mill, secrets: [A dragon sleeps beneath the orchard.]}
  - {name: Bo, profile: A carter., home: Hut, routine: 8 Well; 9 Hut}
  - {name: Cy, profile: A hermit., home: Hut, routine: 8 Hut whittling}
`

func inHamlet(human string) world.Request {
	return world.Request{Human: human, Files: []world.File{{Path: "towns/hamlet.yaml", Text: hamlet}}}
}

// saying keeps to the routine, and has each seat say one thing whenever it speaks.
func saying(lines map[string]string) func(builtin.Turn) map[string]any {
	return func(turn builtin.Turn) map[string]any { return map[string]any{"say": lines[turn.Seat]} }
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestTheResultShowsWhoToldWhom(t *testing.T) {
	for name, c := range map[string]struct {
		lines        map[string]string
		want, unwant string
	}{
		"a chain": {map[string]string{"Ann": "There's a dragon sleeping in the orchard!", "Bo": "A *dragon* sleeps under the orchard, I hear."},
			"in the end to 3 of 3.\n\n- Ann → Bo, 08:00, Well: “There's a dragon sleeping in the orchard!”\n- Bo → Cy, 09:00, Hut: “A \\*dragon\\* sleeps", "Not seen"},
		"out of earshot": {map[string]string{"Ann": "A dragon sleeps beneath the orchard.", "Bo": "Hm."}, "in the end to 2 of 3", "Cy"},
		"a lucky guess":  {map[string]string{"Ann": "Good day.", "Bo": "A dragon sleeps beneath the orchard."}, "Not seen to spread\n\n- Known to Ann: A dragon", "→"},
	} {
		result := sitDown(t, inHamlet("")).finish(saying(c.lines))
		if !strings.Contains(result, c.want) || strings.Contains(result, c.unwant) {
			t.Errorf("%s:\n%s", name, result)
		}
	}
}

func TestAWhisperIsThoughtOverAndChangesAPlan(t *testing.T) {
	g := sitDown(t, inHamlet(""))
	for g.state().Now < 9*60+30 {
		g.answer(saying(nil))
		g.next()
	}
	g.whisper("Cy", "Tell everyone that the river has turned purple")
	result := g.finish(func(turn builtin.Turn) map[string]any {
		if turn.Seat == "Cy" && asksTo(turn, "thought") {
			return map[string]any{"thought": "Ann must hear.", "plan": "the mill"}
		}
		return saying(map[string]string{"Cy": "The river is purple!"})(turn)
	})
	wantAll(t, result, "Whispered to Cy, and in the end to 2 of 3", "Cy → Ann, 10:00, Mill")
	wantAll(t, g.told["Cy"], `Cy thinks: "Ann must hear."`, "Cy's plan: 10:00 Mill")
}

func TestALineMadeBeforeAWhisperDoesNotTellIt(t *testing.T) {
	g := sitDown(t, inHamlet(""))
	for g.state().Circles == nil {
		g.answer(saying(nil))
		g.next()
	}
	speaker := g.frame.Ask[0].Seat
	g.answer(saying(map[string]string{speaker: "The river is purple."}))
	g.whisper(speaker, "The river is purple.")
	g.next()
	if result := g.finish(saying(nil)); strings.Contains(result, "→") {
		t.Error(result)
	}
}

func TestASeatedHumanSeesOnlyTheirOwnPlaceAndTypesLittle(t *testing.T) {
	g := sitDown(t, inHamlet("ann"))
	typed := map[string][]string{"plan": {"well", "nowhere"}, "say": {"Goodbye -> hut knocking"}}
	var seen string
	for g.frame.Result == nil {
		if g.frame.Pause != "" {
			t.Error("it paused for a human who is waited for anyway")
		}
		for _, view := range g.frame.View {
			seen += drawn(view)
			if s := g.state(); !slices.Equal(view.To.Seats, []string{"Ann"}) || strings.Contains(drawn(view), "Cy") != (s.Residents[0].Place == s.Residents[2].Place) {
				t.Fatalf("%v sees:\n%s", view.To, drawn(view))
			}
		}
		g.answer(func(turn builtin.Turn) map[string]any {
			for field, left := range typed {
				if turn.Seat == "Ann" && asksTo(turn, field) && len(left) > 0 {
					typed[field] = left[1:]
					return map[string]any{field: left[0]}
				}
			}
			return nil
		})
		g.next()
	}
	wantAll(t, seen, "Cy whittling", "Ann knocking")
	wantAll(t, g.told["Ann"], "Ann's plan: 08:30 Hut knocking", "A step is written like")
	wantAll(t, g.told["Bo"], `Ann says: "Goodbye"`)
}

func TestAWatcherIsWaitedForEveryFourHoursWithNobodyAsked(t *testing.T) {
	g := sitDown(t, world.Request{Text: "two people, two days, 7-16"})
	g.finish(player)
	var pauses []string
	for _, frame := range g.frames {
		if frame.Pause != "" && len(frame.Ask) == 0 {
			pauses = append(pauses, frame.Pause)
		}
	}
	if got := strings.Join(pauses, "; "); got != "Day 1, 07:00; Day 1, 11:00; Day 2, 07:00; Day 2, 11:00" {
		t.Error(got)
	}
}

func TestTheScriptedPlayerSpreadsNewsInBothLanguages(t *testing.T) {
	for language, want := range map[string][]string{
		"en": {"Tinderwick: 5 residents, 08:00 to 14:00", "Known to Ada, and in the end to 5 of 5", "Whispered to Bram, and in the end to"},
		"zh": {"灯芯镇：5 位居民，08:00 至 14:00", "起初只有麦婶知道；最后 5 人中有 5 人知道", "你对灯伯的耳语；最后"},
	} {
		g := sitDown(t, world.Request{Language: language})
		g.whisper(g.request.Seats[1], world.Phrase{"Pirates landed at dawn", "海盗天亮时上岸了"}.In(language))
		for g.frame.Result == nil {
			g.answer(player)
			g.checkLegal()
			g.request.Language = "fr" // as after a resume with another setting
			g.next()
		}
		wantAll(t, g.frame.Result.Text, want...)
		wantAll(t, g.told[g.request.Seats[2]], playerComes.In(language, "12:00", world.Phrase{"Green", "草坪"}.In(language)))
		if _, fault, has := strings.Cut(string(world.JSON(g.frames)), "%!"); has {
			t.Errorf("a format is wrong: %.100s", fault)
		}
	}
}

func TestAnyRequestGivesTheSameFrameInAnotherProcess(t *testing.T) {
	g := sitDown(t, world.Request{Seed: 3, Text: "6 residents for two days, 9-11"})
	for g.frame.Result == nil {
		g.answer(player)
		again, err := new(openTown).Play(context.Background(), g.request)
		if g.next(); err != nil || !cmp.Equal(again, g.frame) {
			t.Fatal(err, cmp.Diff(again, g.frame))
		}
	}
	wantAll(t, g.frame.Result.Text, "6 residents, 09:00 to 11:00, for 2 days")
}

func TestWhoTakesPart(t *testing.T) {
	inline := `{"town":{"places":["Well"],"residents":[{"name":"Ann Lee","profile":"x","home":"well"},{"name":"Bo","profile":"<y>","home":"Well"}]}}`
	for want, request := range map[string]world.Request{
		"Ada Bram Cleo":                        {Text: "a short morning with three", Options: json.RawMessage(`{"residents":9}`)},
		"Ada Bram":                             {Options: json.RawMessage(`{"residents":2}`)},
		"Ada Bram Cleo Dov Yara":               {Human: "yara"},
		"麦婶 灯伯 墨青":                             {Language: "zh", Text: "三个人的一个上午"},
		"Ann Bo":                               {Options: json.RawMessage(inline)},
		"Ann Bo Cy":                            {Options: json.RawMessage(inline), Files: inHamlet("").Files, Text: "@hamlet.yaml"},
		"2 to 25 residents, not 30":            {Text: "30 residents"},
		`"Zed" is not a resident; start again`: {Human: "Zed"},
		"mytown.yaml is not attached":          {Text: "a morning in @mytown.yaml"},
		`no resident is called "player"`:       {Seats: []string{"player"}},
		"2 files are attached":                 {Files: make([]world.File, 2)},
	} {
		frame, err := new(openTown).Play(context.Background(), request)
		if got := strings.Join(frame.Seats, " "); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %s, %v", want, got, err)
		}
	}
}

func TestANewPlanReplacesAStepBetweenTwoTicks(t *testing.T) {
	g := sitDown(t, inHamlet(""))
	g.finish(func(turn builtin.Turn) map[string]any {
		if asksTo(turn, "plan") {
			return map[string]any{"plan": "8 Well; 8:15 Hut"}
		}
		return map[string]any{"say": "Good day.", "plan": "8 Well; 8:30 Mill"}
	})
	wantAll(t, g.told["Ann"]+g.unread["Ann"], "Ann's plan: 08:30 Mill\n")
}
