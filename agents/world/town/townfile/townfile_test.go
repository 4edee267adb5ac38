package townfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const sample = `places:
  - name: Well
    about: deep
  - name: Mill
residents:
  - name: Ann Lee
    profile: A miller.
    home: Mill
    knows: [Bo]
    secrets:
      - text: A dragon sleeps.
        words: [dragon, sleep]
  - name: Bo
    profile: A carter.
    home: Well
    routine: 9 Mill; 18 home
`

func TestEveryWayToWriteATownGivesTheSame(t *testing.T) {
	want, err := Read("t.yaml", sample)
	if err != nil || want.Residents[0].Seat != "Ann" || want.Residents[0].Knows[0].Resident != 1 {
		t.Fatal(want, err)
	}
	for _, text := range []string{
		"\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n\r\n"),
		strings.NewReplacer("home: Mill", "Home: mill", "[Bo]", "bo", "dragon, sleep", "dragon，sleep", "9 Mill; 18 home", "[9 Mill, 18 home]").Replace(sample),
		strings.NewReplacer("name: Well\n    about: deep", "Well: deep", "name: Mill", "Mill").Replace(sample),
		strings.NewReplacer("- name: Ann Lee", "Ann Lee:", "- name: Bo", "Bo:", "9 Mill; 18 home", "|\n      9 Mill\n      18 home").Replace(sample),
	} {
		got, err := Read("t.yaml", text)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Town{}, "Finder")); err != nil || diff != "" {
			t.Errorf("%s\n%v\n%s", text, err, diff)
		}
	}
}

func TestAMistakeNamesItsLineAndTheNextStep(t *testing.T) {
	for _, c := range [][3]string{
		{"home: Mill", "home: Mil", `line 8: "Mil" is not a place; add it to ` + "`places`, or use one of Well, Mill"},
		{"    home: Well\n", "", "line 13: `home` is missing"},
		{"[Bo]", "[Cy]", `line 9: "Cy" is not a resident; use one of Ann, Bo`},
		{"secrets:", "secret:", `line 10: "secret" is not a key here; use one of name, profile`},
		{"name: Bo", "name: ann lee", `line 13: "ann lee" is here twice`},
		{"name: Bo", "name: All", `line 13: "All" cannot name a seat`},
		{"9 Mill", "9 Moon", "line 16: each step of a routine needs one of the town's places"},
		{"dragon, sleep", "dargon", `line 12: the secret does not have the word "dargon"`},
		{"A carter.", "[a, b]", "line 14: this should be plain text"},
		{"A carter.", strings.Repeat("x", 2001), "line 14: this has more than 2000 characters"},
		{"  - name: Mill\n", strings.Repeat("  - x\n", 40), "line 1: `places` has more than 40 entries"},
		{"places:", "hours: late\nplaces:", "line 1: `hours` is a span"},
		{"places:", "days: 8\nplaces:", "line 1: `days` takes a whole number from 1 to 7"},
		{"A miller.", "A miller: yes", "line 7: "},
		{"A miller.", strings.Repeat("x", largestFile), "larger than 256 KB"},
		{sample, "", "line 1: `places` is missing"},
	} {
		if _, err := Read("t.yaml", strings.Replace(sample, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %s, got %v", c[2], err)
		}
	}
	if _, _, err := Options(json.RawMessage(`{"people":3}`)); err == nil || !strings.Contains(err.Error(), `in the team file: "people" is not a key`) {
		t.Error(err)
	}
}

func TestOurTownIsTheSameInBothLanguages(t *testing.T) {
	var shapes []string
	for _, language := range []string{"en", "zh"} {
		town, err := Builtin(language)
		if err != nil || len(town.Residents) != 25 {
			t.Fatal(err)
		}
		shape := ""
		for _, r := range town.Residents {
			shape += fmt.Sprintln(r.Home, len(r.Secrets))
			for _, known := range r.Knows {
				shape += fmt.Sprintln("knows", known.Resident)
			}
			for _, step := range r.Routine {
				shape += fmt.Sprintln(step.At, step.Place, step.Doing != "")
			}
		}
		shapes = append(shapes, shape)
	}
	if diff := cmp.Diff(shapes[0], shapes[1]); diff != "" {
		t.Error(diff)
	}
}

func TestWhatARequestAsksFor(t *testing.T) {
	for request, want := range map[string]Extent{
		"a short morning with three":              {3, 8 * 60, 11 * 60, 0},
		"Twenty-five residents for two days":      {25, 7 * 60, 22 * 60, 2},
		"an evening with everyone":                {-1, 18 * 60, 22 * 60, 0},
		"a morning with three\n\nagain, with ten": {10, 8 * 60, 12 * 60, 0},
		"9 to 5 with 10":                          {10, 9 * 60, 17 * 60, 0},
		"4 people, 8:30am-1pm":                    {4, 8*60 + 30, 13 * 60, 0},
		"a morning with 4-5 people":               {5, 8 * 60, 12 * 60, 0},
		"三个人，一个短短的上午":                             {3, 8 * 60, 11 * 60, 0},
		"二十五位居民过两天，9点到下午3点":                       {25, 9 * 60, 15 * 60, 2},
		"@morning-2-3.yaml see who talks with me": {},
		"three people, 2-5pm":                     {3, 14 * 60, 17 * 60, 0},
		"9 to 5pm":                                {0, 9 * 60, 17 * 60, 0},
		"1pm to 5":                                {0, 13 * 60, 17 * 60, 0},
		"from 2 to 5 in the afternoon":            {0, 14 * 60, 17 * 60, 0},
		"an evening, 7-22":                        {0, 7 * 60, 22 * 60, 0},
		"三个人，下午2点到5点":                             {3, 14 * 60, 17 * 60, 0},
		"7点到晚上10点半":                               {0, 7 * 60, 22*60 + 30, 0},
		"上午9点到中午12点":                              {0, 9 * 60, 12 * 60, 0},
		"3到5个人":                                   {Residents: 5},
		"2-3 days":                                {0, 7 * 60, 22 * 60, 3},
		"go on, today is 2026-10-12":              {},
	} {
		if got, err := Asked(request, Extent{}); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", request, got, err)
		}
	}
}

func TestANumberOfDaysKeepsTheHoursThatAreSet(t *testing.T) {
	for request, want := range map[string]Extent{
		"@mytown.yaml for two days": {0, 9 * 60, 11 * 60, 2},
		"过三天":                       {0, 9 * 60, 11 * 60, 3},
		"two whole days":            {0, 7 * 60, 22 * 60, 2},
		"two evenings":              {0, 18 * 60, 22 * 60, 2},
		"a day":                     {0, 7 * 60, 22 * 60, 0},
	} {
		if got, err := Asked(request, Extent{From: 9 * 60, Until: 11 * 60}); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", request, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add("places: a\nresidents: [{name: x, knows: y}, z]")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Asked(text, Extent{})
		town, err := Read("t.yaml", text)
		if err != nil {
			return
		}
		for i, r := range town.Residents {
			if town.Find(r.Seat) != i || r.Home < 0 || len(r.Routine) == 0 {
				t.Errorf("%+v", r)
			}
		}
	})
}
