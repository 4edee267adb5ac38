package townfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"teamtui/agents/world/town/plan"
	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

const (
	mostDays           = 7
	dayBegins, dayEnds = 7, 22
	noon               = 12 * plan.Hour
)

// Extent is how much of a town is played. What is zero was not asked for.
type Extent struct {
	Residents   int
	From, Until int
	Days        int
}

// Or fills in what is not asked for.
func (e Extent) Or(other Extent) Extent {
	if e.Until == 0 {
		e.From, e.Until = other.From, other.Until
	}
	e.Residents, e.Days = cmp.Or(e.Residents, other.Residents), cmp.Or(e.Days, other.Days)
	return e
}

// Options reads those of a team file. The town is nil unless they hold one.
func Options(options json.RawMessage) (*Town, Extent, error) {
	r := reader{locate: func(_ int, what error) error { return locale.Errorf("the town's `options` in the team file: %w", what) }}
	var spaced bytes.Buffer // and so also YAML
	if err := json.Indent(&spaced, options, "", " "); err != nil && len(options) > 0 {
		return nil, Extent{}, r.locate(0, err)
	}
	root, err := yamlfile.File{Name: "options", Text: spaced.String()}.Parse()
	if err != nil {
		return nil, Extent{}, err
	}
	root = r.fields(root, "town", "residents", "hours", "days")
	extent := r.extent(root)
	extent.Residents = r.number(root.Get("residents"), 2, MostResidents)
	var town *Town
	if root.Has("town") {
		town = r.town(root.Get("town"))
	}
	return town, extent, r.err
}

func (r *reader) extent(n *yamlfile.Node) Extent {
	var e Extent
	if hours := n.Get("hours"); hours.Shape != yamlfile.Blank {
		if e = hoursIn(strings.ToLower(width.Fold.String(hours.Text))); e.Until == 0 {
			r.refuse(hours, locale.Errorf("`hours` is a span within one day; write it as `8-12`, or as `morning`"))
		}
	}
	e.Days = r.number(n.Get("days"), 1, mostDays)
	return e
}

func (r *reader) number(n *yamlfile.Node, least, most int) int {
	number, err := strconv.Atoi(width.Fold.String(n.Text))
	if n.Shape != yamlfile.Blank && (err != nil || number < least || number > most) {
		r.refuse(n, locale.Errorf("`%s` takes a whole number from %d to %d", n.Key, least, most))
	}
	return number
}

const (
	numberWords = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
	count       = `(\d+|twenty[- ](?:one|two|three|four|five)|[a-z]+)`
	hanCount    = `(\d+|[一二两三四五六七八九十]+)\s*`
	clock       = `(上午|早上|早晨|中午|下午|傍晚|晚上)?\s*(\d{1,2})(?::([03]0)|点(半)?)?\s*([ap]m)?`
)

var (
	mention       = lazy.Regexp(`@"[^"]*"|@[^\s，。]*?\.ya?ml|@[!-~]+`)
	hourSpan      = lazy.Regexp(`(?:^|[^\d:-])` + clock + `\s*(?:[-–—~到至]|to|until|till)\s*` + clock + `(?:$|[^\d:-])`)
	residentCount = []lazy.Pattern{
		lazy.Regexp(`\b` + count + ` (?:residents?|people|neighbou?rs|villagers|townsfolk|characters|of them)\b`),
		lazy.Regexp(`\b(?:with|town of|all) (?:just |only |all )?` + count + `(?:$|[,.;!]| (?:for|over|from|in|on|and)\b)`),
		lazy.Regexp(hanCount + `[个位名]?(?:人|居民)`),
	}
	everyone = lazy.Regexp(`\b(?:with every(?:one|body)|all (?:the )?residents|whole town)\b|所有居民|全部居民|全镇|所有人`)
	dayCount = []lazy.Pattern{lazy.Regexp(`\b` + count + `[- ](?:whole |full )?(?:days?|mornings|afternoons|evenings)\b`), lazy.Regexp(`(?:^|[^第])` + hanCount + `整?天`)}
)

// Asked reads a request such as "a short morning with three" or "十个人过两天", and ignores the rest of it.
// A later paragraph wins, as when a result is sent back, and all win over what is set. To ask for everyone gives -1 residents.
func Asked(request string, set Extent) (Extent, error) {
	e := set
	for text := range strings.SplitSeq(strings.ToLower(width.Fold.String(mention().ReplaceAllString(request, ""))), "\n\n") {
		later := hoursIn(text)
		later.Days, later.Residents = countIn(text, dayCount), countIn(strings.TrimSpace(text), residentCount)
		if later.Residents == 0 && everyone().MatchString(text) {
			later.Residents = -1
		}
		if e = later.Or(e); later.Days > 1 { // they are whole days only if nobody has given their hours
			e = e.Or(Extent{From: dayBegins * plan.Hour, Until: dayEnds * plan.Hour})
		}
	}
	if e.Days > mostDays {
		return e, locale.Errorf("a town runs for at most %d days; ask for fewer", mostDays)
	}
	return e, nil
}

func countIn(text string, forms []lazy.Pattern) int {
	for _, form := range forms {
		for _, match := range form().FindAllStringSubmatch(text, -1) {
			n, _ := plan.Number(match[1])
			for word := range strings.FieldsSeq(strings.ReplaceAll(match[1], "-", " ")) {
				n += slices.Index(strings.Fields(numberWords), word) + 1
			}
			if n > 0 {
				return n
			}
		}
	}
	return 0
}

var partsOfDay = []struct {
	words       lazy.Pattern
	from, until int
}{
	{lazy.Regexp(`\bmornings?\b|上午|早上|早晨`), 8, 12},
	{lazy.Regexp(`\bafternoons?\b|下午`), 12, 18},
	{lazy.Regexp(`\bevenings?\b|晚上|傍晚`), 18, 22},
	{lazy.Regexp(`\bday\b|\b(?:whole|full) days\b|[1一整全]\s*天`), dayBegins, dayEnds},
}

func hoursIn(text string) Extent {
	part := partOfDayIn(text)
	for _, counted := range []lazy.Pattern{residentCount[0], residentCount[2], dayCount[0], dayCount[1]} {
		text = counted().ReplaceAllString(text, "") // "4-5 people" are no hours
	}
	match := hourSpan().FindStringSubmatch(text)
	if match == nil {
		return part
	}
	from, until := timeOf(match[1:6]), timeOf(match[6:11])
	switch isBare := match[1]+match[5] == ""; {
	case until <= from && until < noon && match[10] != "am": // "9 to 5"
		until += noon
	case isBare && match[10] == "pm" && from+noon < until: // "2-5pm"
		from += noon
	case isBare && part.From >= noon && until < noon: // "2 to 5 in the afternoon"
		from, until = from+noon, until+noon
	}
	if from >= until || until > 24*plan.Hour {
		return part
	}
	return Extent{From: from, Until: until}
}

func partOfDayIn(text string) Extent {
	for _, part := range partsOfDay {
		if !part.words().MatchString(text) {
			continue
		}
		if strings.Contains(text, "short") || strings.Contains(text, "短") {
			return Extent{From: max(part.from, 8) * plan.Hour, Until: (max(part.from, 8) + 3) * plan.Hour}
		}
		return Extent{From: part.from * plan.Hour, Until: part.until * plan.Hour}
	}
	return Extent{}
}

// timeOf takes the groups of a clock.
func timeOf(parts []string) int {
	hours, _ := strconv.Atoi(parts[1])
	if hours < 12 && (parts[4] == "pm" || strings.ContainsAny(parts[0], "下晚")) {
		hours += 12
	}
	if parts[2] == "30" || parts[3] != "" {
		return hours*plan.Hour + plan.Hour/2
	}
	return hours * plan.Hour
}
