package report

import (
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

const (
	yearForm  = `((?:19|20)\d\d)`
	monthForm = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
)

var (
	yearFirst = lazy.Regexp(`\b` + yearForm + `(?:[-/.]|\s?年\s?)(\d\d?)(?:[-/.]|\s?月\s?)(\d\d?)(?:\s?[日号]|\b|T)`)
	yearLast  = lazy.Regexp(`(?i)\b(\d\d?|` + monthForm + `)(?:st|nd|rd|th)?[-/. ](\d\d?|` + monthForm + `)(?:st|nd|rd|th)?(?:[-/. ]|, )` + yearForm + `\b`)
	anyYear   = lazy.Regexp(`\b` + yearForm + `\b`)
	yearMonth = lazy.Regexp(`\b` + yearForm + `(?:[-/](?:0[1-9]|1[0-2])\b|\s?年\s?\d\d?\s?月)`)
)

// A day is a date as one number, such as 20240305.
type day int

// takeDates calls found with each whole date and the days that it may mean. It leaves only the years of dates in the text.
func takeDates(text string, found func(date string, days []day)) string {
	text = yearFirst().ReplaceAllStringFunc(text, func(date string) string {
		parts := yearFirst().FindStringSubmatch(date)
		found(strings.TrimSuffix(date, "T"), []day{dayOf(parts[1], parts[2], parts[3])})
		return " " + parts[1] + " "
	})
	text = yearLast().ReplaceAllStringFunc(text, func(date string) string {
		parts := yearLast().FindStringSubmatch(date)
		if strings.Trim(date, "0123456789. ") == "" && strings.Contains(date, " ") { // numbers in a row of a table
			return date
		}
		found(date, []day{dayOf(parts[3], parts[1], parts[2]), dayOf(parts[3], parts[2], parts[1])})
		return " " + parts[3] + " "
	})
	return yearMonth().ReplaceAllString(text, " $1 ")
}

func dayOf(year, month, date string) (d day) {
	for _, part := range []string{year, month, date} {
		n, err := strconv.Atoi(part)
		if err != nil {
			n = strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", strings.ToLower(part[:3]))/3 + 1
		}
		d = d*100 + day(n)
	}
	return d
}
