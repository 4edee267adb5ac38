package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// A flag makes an answer count as not verified, so where a figure can be read in several ways, any one of them backs it.

const (
	numberForm = `(?:\d+(?:[.,'’\x{a0}\x{2009}\x{202f}]\d+)*|\B\.\d+)(?:[eE][-+]?\d+)?`
	unitForm   = `[%‰]|个?百分点|万亿|[百千]万|[万亿千萬億]|(?i:percent(?:age)?|per cent|thousand|million|billion|trillion)`
	// Only digits make these units.
	letterForm = `(?:pp|[kKmMB]|bn|mn|w)\b`

	largestCount = 12  // of things that a reader counts for themselves, as in "the 3 regions"
	loosest      = 0.1 // share of its value by which "about 100" may be off
)

var (
	figureForm = lazy.Regexp(`(` + numberForm + `)(?:[ \x{a0}]?(` + unitForm + `)|(` + letterForm + `))?`)
	anyUnit    = lazy.Regexp(unitForm)
	grouped    = lazy.Regexp(`^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$`)
	inParts    = lazy.Regexp(`\d+亿\d+万(?:\d{3,4}|\d千)?|\d+亿\d千万|\d+万(?:\d{3,4}|\d千)`)

	// noFigure matches what has digits and states no amount: a list's numbers, names, paths, ordinals, times, versions, and days without a year.
	noFigure = lazy.Regexp(`(?m)^[ \t>#*]*\d+(?:[.)]\s|[、）])|\]\([^)\s]*\)|[\w./-]*\w\.(?:png|csv|tsv|xlsx|jsonl?|ipynb|html)\b|` +
		`(?i:\b(?:\d{1,2}(?:st|nd|rd|th)? ` + monthForm + `|` + monthForm + ` \d{1,2}(?:st|nd|rd|th)?)\b)|` +
		`\b[A-Za-z_]+-?\d\w*|\b\d+(?:st|nd|rd|th)\b|第\s?\d+|\b\d{1,2}:\d\d(?::\d\d)?\b|\d{1,2}\s?月\s?\d{1,2}\s?[日号]`)
	hedgeBefore    = lazy.Regexp(`(?i)(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|above|below|than|some|least)|[~≈<>约近超逾]|超过|不到|不足)[\s*]*\p{Sc}?$`)
	hedgeAfter     = lazy.Regexp(`^(?:\+|\p{Han}{0,2}(?:多|余|左右|以上))`)
	countedNoun    = lazy.Regexp(`^[*]*[ -]?\pL`)
	measure        = lazy.Regexp(`(?i)^[*]* ?(?:[倍元天块吨岁分秒成]|小时|美元|(?:x|times|fold|per|days?|hours?|minutes?|seconds?|weeks?|points?|dollars?|euros?|yuan|kg|km)\b)`)
	currencyBefore = lazy.Regexp(`\p{Sc}[\s*]*$`)
	currencyCode   = lazy.Regexp(`\b(?:RMB|CNY|USD|EUR|GBP|JPY|HKD)-? ?(\d)`)
	amountGoesOn   = lazy.Regexp(`^(?:%|[.,]\d)`)
	divisor        = lazy.Regexp(`/=?\s*(1e\d+|1[0_]{3,})\b`)
)

var plainDigits = strings.NewReplacer("０", "0", "１", "1", "２", "2", "３", "3", "４", "4", "５", "5", "６", "6", "７", "7", "８", "8", "９", "9", "．", ".", "％", "%")

func worthOf(unit string) float64 {
	switch strings.ToLower(unit) {
	case "":
		return 1
	case "‰":
		return 1e-3
	case "千", "thousand", "k":
		return 1e3
	case "万", "萬", "w":
		return 1e4
	case "百万", "million", "m", "mn":
		return 1e6
	case "千万":
		return 1e7
	case "亿", "億":
		return 1e8
	case "billion", "b", "bn":
		return 1e9
	case "万亿", "trillion":
		return 1e12
	}
	return 0.01
}

// A reading is one value that some digits may have, and the worth of the last of them.
type reading struct{ value, step float64 }

// readingsOf takes a mark for thousands or for decimals, wherever it can be that. Signs are left aside, since words often give them.
func readingsOf(digits string) (readings []reading) {
	digits = strings.Map(func(r rune) rune {
		if r > '~' || r == '\'' {
			return -1
		}
		return r
	}, strings.ToLower(digits))
	swapped := strings.NewReplacer(".", ",", ",", ".").Replace(digits)
	for _, text := range slices.Compact([]string{digits, swapped}) {
		if grouped().MatchString(text) {
			text = strings.ReplaceAll(text, ",", "")
		}
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			mantissa, exponent, _ := strings.Cut(text, "e")
			_, fraction, _ := strings.Cut(mantissa, ".")
			power, _ := strconv.Atoi(exponent)
			readings = append(readings, reading{value, math.Pow10(power - len(fraction))})
		}
	}
	return readings
}

// known is the values that the sources hold, in order.
type known []float64

func valuesIn(text string) (values known) {
	for _, match := range figureForm().FindAllStringSubmatch(text, -1) {
		readings := readingsOf(match[1])
		readings = readings[:min(len(readings), 1)] // Python prints a point for decimals
		if strings.Contains(match[1], ",") && (len(readings) == 0 || strings.Count(match[1], ",") == 1 && !grouped().MatchString(match[1])) {
			for part := range strings.SplitSeq(match[1], ",") { // a list, or a line of CSV
				readings = append(readings, readingsOf(part)...)
			}
		}
		for _, r := range readings {
			values = append(values, r.value, r.value*worthOf(match[2]+match[3]))
		}
	}
	slices.Sort(values)
	return values
}

func (k known) has(value, tolerance float64) bool {
	tolerance += value * 1e-12 // a half may fall either way
	i, _ := slices.BinarySearch(k, value-tolerance)
	return i < len(k) && k[i] <= value+tolerance
}

// A figure is a number in the answer, with the words around it.
type figure struct {
	digits, unit  string
	before, after string
}

func (f figure) isSmallCount() bool {
	n, err := strconv.Atoi(f.digits)
	isMeasured := f.unit != "" || measure().MatchString(f.after) || currencyBefore().MatchString(f.before)
	return err == nil && n <= largestCount && !isMeasured && countedNoun().MatchString(f.after)
}

// scalesIn gives the worth of the units in which a cell may have printed bare numbers: those that a text names or divides by, and shares.
func scalesIn(text string) map[float64]bool {
	scales := map[float64]bool{worthOf(""): true, worthOf("%"): true}
	for _, unit := range anyUnit().FindAllString(text, -1) {
		scales[worthOf(unit)] = true
	}
	for _, match := range divisor().FindAllStringSubmatch(text, -1) {
		worth, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], "_", ""), 64)
		scales[worth] = true
	}
	return scales
}

// onlyFigures blanks the digits that state no amount. In "March 25%" they do.
func onlyFigures(text string) string {
	var kept strings.Builder
	from := 0
	for _, at := range noFigure().FindAllStringIndex(text, -1) {
		endsInDigit := text[at[1]-1] >= '0' && text[at[1]-1] <= '9'
		if !endsInDigit || !amountGoesOn().MatchString(text[at[1]:]) {
			kept.WriteString(text[from:at[0]] + " ")
			from = at[1]
		}
	}
	return kept.String() + text[from:]
}

// isBacked lets a bare number take a unit from nearby, as in a table's heading or in "10 to 20%".
func (f figure) isBacked(by known, nearby []string, scales map[float64]bool) bool {
	factors := []float64{worthOf(f.unit)}
	for scale := range scales {
		if scale > 1 || scale == worthOf(f.unit) {
			factors = append(factors, worthOf(f.unit)/scale)
		}
	}
	for _, unit := range nearby {
		if f.unit == "" {
			factors = append(factors, worthOf(unit))
		}
	}
	isHedged := hedgeBefore().MatchString(f.before) || hedgeAfter().MatchString(f.after)
	readings := readingsOf(f.digits)
	for _, r := range readings {
		tolerance := r.step / 2
		if isHedged {
			roundTo := r.step
			for r.value > 0 && r.step == 1 && math.Mod(r.value, roundTo*10) == 0 {
				roundTo *= 10
			}
			tolerance = max(tolerance, min(roundTo, r.value*loosest))
		}
		if slices.ContainsFunc(factors, func(factor float64) bool { return by.has(r.value*factor, tolerance*factor) }) {
			return true
		}
	}
	return len(readings) == 0 // a version, or a list
}

// unbacked lists the figures and dates of an answer that the sources do not hold, rounded or in another unit.
func unbacked(answer, sources string, scales map[float64]bool) (flagged []string) {
	printedDays := map[day]bool{}
	values := valuesIn(takeDates(plain(sources), func(_ string, days []day) {
		for _, d := range days {
			printedDays[d] = true
		}
	}))
	flag := func(text string) {
		if !slices.Contains(flagged, text) {
			flagged = append(flagged, text)
		}
	}
	answer = takeDates(plain(answer), func(text string, days []day) {
		if !slices.ContainsFunc(days, func(d day) bool { return printedDays[d] || values.has(float64(d), 0) }) {
			flag(text)
		}
	})
	for paragraph := range strings.SplitSeq(onlyFigures(answer), "\n\n") {
		nearby := slices.Compact(slices.Sorted(slices.Values(anyUnit().FindAllString(paragraph, -1))))
		for _, at := range figureForm().FindAllStringSubmatchIndex(paragraph, -1) {
			const around = 24 // bytes
			f := figure{
				digits: paragraph[at[2]:at[3]], unit: strings.TrimSpace(paragraph[at[3]:at[1]]),
				before: paragraph[max(0, at[0]-around):at[0]], after: paragraph[at[1]:min(len(paragraph), at[1]+around)],
			}
			if !f.isSmallCount() && !f.isBacked(values, nearby, scales) {
				flag(paragraph[at[0]:at[1]])
			}
		}
	}
	return flagged
}

// plain writes digits in ASCII, and an amount such as 1亿2000万 in its smallest unit.
func plain(text string) string {
	return inParts().ReplaceAllStringFunc(currencyCode().ReplaceAllString(plainDigits.Replace(text), "¤$1"), func(amount string) string {
		sum, unit := 0.0, ""
		for _, part := range figureForm().FindAllStringSubmatch(amount, -1) {
			value, _ := strconv.ParseFloat(part[1], 64)
			sum, unit = sum+value*worthOf(part[2]), part[2]
		}
		if unit == "千" || unit == "千万" { // 3万5千 is as exact as 3.5万
			unit = map[string]string{"千": "万", "千万": "亿"}[unit]
		}
		return strconv.FormatFloat(sum/worthOf(unit), 'f', -1, 64) + unit
	})
}
