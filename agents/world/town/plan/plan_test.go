package plan

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func reader() Reader {
	return Reader{Places: NewPlaces([]string{"Inn", "Old Mill", "Mill Pond", "Town Library", "面包房", "Cottage"}), Home: 5, From: 8 * Hour, Until: 22 * Hour, Now: 9 * Hour}
}

func TestPlansAsTheyAreWritten(t *testing.T) {
	for text, want := range map[string]string{
		"inn":                                    "09:00 Inn",
		"library; home":                          "09:00 Town Library; 10:00 Cottage",
		"8 Inn eating; 10:30 old mill":           "08:00 Inn eating; 10:30 Old Mill",
		"Inn at 8, then the Mill Pond at 2":      "08:00 Inn; 14:00 Mill Pond",
		"1. 08:00-09:30 - Inn: tea\n2. 1 pm Inn": "08:00 Inn tea; 13:00 Inn",
		"- 9:00 AM | Inn | tea, and 2 buns":      "09:00 Inn tea and 2 buns",
		"Go to the Inn at noon. 6.30pm go home.": "12:00 Inn; 18:30 Cottage",
		"18:00 dinner":                           "18:00 dinner",
		"7 Inn":                                  "07:00 Inn",
		"12 Inn talk of the Old Mill":            "12:00 Inn talk of the Old Mill",
		"８：３０ 面包房 揉面；下午2点半去面包房，晚上七点回家": "08:30 面包房 揉面; 14:30 面包房; 19:00 Cottage",
		"在面包房喝茶":              "09:00 面包房 喝茶",
		"no change; the mill": "",
		"99:99":               "",
	} {
		if got := reader().Places.Write(reader().Read(text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAChangeKeepsTheRestOfTheDay(t *testing.T) {
	r := reader()
	changed := Change(r.Read("7 Inn; 8 library; 12:30 Inn; 15 home; 23 Inn"), r.Read("12 Mill Pond"))
	if got := r.Places.Write(Within(changed, r.Now, r.Until)); got != "09:00 Town Library; 12:00 Mill Pond; 15:00 Cottage" {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("8 Inn İ eating; 下午2点半 \xff 面包房, at 3 home")
	f.Fuzz(func(t *testing.T, text string) {
		r := reader()
		steps := r.Read(text)
		isWrong := func(s Step) bool {
			return s.At < 0 || s.Place < Stay || s.Place > r.Home || !utf8.ValidString(s.Doing) || utf8.RuneCountInString(s.Doing) > longestDoing
		}
		if len(steps) > mostSteps || slices.ContainsFunc(steps, isWrong) {
			t.Errorf("%+v", steps)
		}
	})
}
