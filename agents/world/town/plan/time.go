package plan

import (
	"fmt"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

const (
	partOfDay = `(早上|早晨|上午|中午|下午|傍晚|晚上)?\s*`
	hour      = `(\d{1,2}|[一二两三四五六七八九十]{1,3})`
	meridiem  = `\s*([ap]\.?m\b\.?)`
	endOfSpan = `(?:\s*(?:[-–—~到至]|to|until)\s*\d{1,2}(?:[:.]\d\d|点半?)?(?:\s*[ap]\.?m\b)?)?`
)

// Each form has four groups: the part of the day, the hour, the minutes, and am or pm. A bare number comes last, as it may be a count.
var timeForms = []lazy.Pattern{
	lazy.Regexp(`(?i)` + partOfDay + `\b(\d{1,2})[:.](\d\d)(?::00)?(?:` + meridiem + `|\b)` + endOfSpan),
	lazy.Regexp(`(?i)()\b(\d{1,2})()` + meridiem + endOfSpan),
	lazy.Regexp(`^\s*` + partOfDay + hour + `\s*[点时](半|\d\d)?()[分钟]?` + endOfSpan),
	lazy.Regexp(partOfDay + `(\d{1,2})\s*[点时](半|\d\d)?()[分钟]?` + endOfSpan),
	lazy.Regexp(`(?i)(?:^\s*|\bat )()(\d{1,2})()()\b` + endOfSpan),
	lazy.Regexp(`(?i)()(\bnoon\b|中午)()()`),
}

// Clock writes a time as 08:30.
func Clock(at int) string { return fmt.Sprintf("%02d:%02d", at/Hour, at%Hour) }

// cutTime finds the time of an entry, and returns the rest. Of a span it takes the start.
func cutTime(entry string, from, until int) (at int, rest string, found bool) {
	for _, form := range timeForms {
		match := form().FindStringSubmatch(entry)
		if match == nil {
			continue
		}
		hours, isNumber := Number(match[2])
		if !isNumber {
			hours = 12
		}
		minutes, _ := strconv.Atoi(strings.Replace(match[3], "半", "30", 1))
		if hours > 24 || minutes >= Hour {
			continue
		}
		at = hours*Hour + minutes
		half := strings.ToLower(match[1] + match[4])
		isLate := strings.ContainsAny(half, "p下晚") || half == "中午" && hours < 3
		isMeantLate := half == "" && match[2][0] != '0' && hours < 7 && at < from && at+12*Hour <= until
		if hours < 12 && (isLate || isMeantLate) {
			at += 12 * Hour
		}
		return at, strings.Replace(entry, match[0], " ", 1), true
	}
	return 0, entry, false
}

// Number reads digits, or a Chinese number below a hundred.
func Number(text string) (n int, isNumber bool) {
	if n, err := strconv.Atoi(text); err == nil {
		return n, true
	}
	for _, r := range strings.ReplaceAll(text, "两", "二") {
		switch digit := strings.IndexRune("一二三四五六七八九", r); {
		case r == '十':
			n = max(n, 1) * 10
		case digit >= 0:
			n += digit/len("一") + 1
		default:
			return 0, false
		}
	}
	return n, text != ""
}
