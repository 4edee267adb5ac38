// Package townfile reads a town, and the options that say how much of it to play. It holds the built-in town too.
package townfile

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/world/town/plan"
	"teamtui/agents/world/town/trace"
	"teamtui/internal/locale"
	"teamtui/internal/typed"
	"teamtui/internal/yamlfile"
)

// The limits of a town.
const (
	MostResidents = 50
	mostPlaces    = 40
	mostSecrets   = 5 // of one resident
	mostWords     = 10
	largestFile   = 256 << 10
	longestName   = 32
	longestLine   = 300
	longestText   = 2000
)

var (
	//go:embed en.yaml
	english string
	//go:embed zh.yaml
	chinese string
)

// Town is places and those who live there.
type Town struct {
	Name, About string
	Places      []Place
	Finder      *plan.Places
	Residents   []Resident
	Extent      Extent // its hours and days, if it gives them
}

// Place is where residents meet.
type Place struct{ Name, About string }

// Resident refers to places and to other residents by their order in the Town.
type Resident struct {
	Name, Profile string
	Seat          string // the name as one word
	Home          int
	Routine       []plan.Step
	Knows         []Acquaintance
	Secrets       []Secret
}

// Acquaintance is someone whom a resident knows.
type Acquaintance struct {
	Resident int
	How      string
}

// Secret is what only one resident knows at first.
type Secret struct {
	Text  string
	Words []string // that give it away, if the file names them
}

// Builtin is our own town, in "zh" or else in English.
func Builtin(language string) (*Town, error) {
	if language == "zh" {
		return Read("zh.yaml", chinese)
	}
	return Read("en.yaml", english)
}

// Read reports the first mistake in a town's file, with its line.
func Read(name, text string) (*Town, error) {
	if len(text) > largestFile {
		return nil, locale.Errorf("%s is larger than %d KB; check that it is the right file, or shorten it", name, largestFile>>10)
	}
	file := yamlfile.File{Name: name, Text: typed.Text([]byte(text)),
		Advice: locale.Errorf("a town is YAML with `places` and `residents`; put quotes around text that holds `: `")}
	root, err := file.Parse()
	if err != nil {
		return nil, err
	}
	r := reader{locate: func(line int, what error) error { return file.ErrorAt(line, what) }}
	town := r.town(root)
	return town, r.err
}

// Find gives the resident with a name or a seat, in any case, or -1.
func (t *Town) Find(name string) int {
	return slices.IndexFunc(t.Residents, func(r Resident) bool { return strings.EqualFold(r.Seat, name) || strings.EqualFold(r.Name, name) })
}

// Seats lists those of all residents.
func (t *Town) Seats() (seats []string) {
	for _, resident := range t.Residents {
		seats = append(seats, resident.Seat)
	}
	return seats
}

// PlaceNames lists them in order.
func (t *Town) PlaceNames() (names []string) {
	for _, place := range t.Places {
		names = append(names, place.Name)
	}
	return names
}

func (r *reader) town(root *yamlfile.Node) *Town {
	root = r.fields(root, "name", "about", "places", "residents", "hours", "days")
	t := &Town{Name: r.text(root.Get("name"), longestName), About: r.text(root.Get("about"), longestText), Extent: r.extent(root)}
	for _, entry := range r.named(r.required(root, "places"), mostPlaces, "about") {
		t.Places = append(t.Places, Place{r.text(entry.Get("name"), longestName), r.text(entry.Get("about"), longestLine)})
	}
	t.Finder = plan.NewPlaces(t.PlaceNames())
	entries := r.named(r.required(root, "residents"), MostResidents, "profile", "home", "routine", "knows", "secrets")
	for _, entry := range entries {
		t.Residents = append(t.Residents, Resident{Name: r.text(entry.Get("name"), longestName),
			Profile: r.text(r.required(entry, "profile"), longestText), Home: r.home(t, r.required(entry, "home")), Secrets: r.secrets(entry.Get("secrets"))})
	}
	if len(entries) == 1 {
		r.refuse(entries[0], locale.Errorf("a town needs two residents, or nobody can meet; add another"))
	}
	r.seat(t, entries)
	for i, entry := range entries {
		t.Residents[i].Knows = r.acquaintances(t, entry.Get("knows"))
		t.Residents[i].Routine = r.routine(t, i, entry.Get("routine"))
	}
	return t
}

// seat gives each resident the first word of their name or, where two share that, all its words with hyphens.
func (r *reader) seat(t *Town, entries []*yamlfile.Node) {
	words, firsts := make([][]string, len(entries)), map[string]int{}
	for i, resident := range t.Residents {
		words[i] = strings.FieldsFunc(resident.Name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) })
		if len(words[i]) == 0 {
			words[i] = []string{""}
		}
		firsts[strings.ToLower(words[i][0])]++
	}
	taken := []string{"", "all", "watcher"}
	for i := range t.Residents {
		seat := words[i][0]
		if firsts[strings.ToLower(seat)] > 1 || slices.Contains([]string{"mr", "mrs", "ms", "dr", "the", "old", "o"}, strings.ToLower(seat)) {
			seat = strings.Join(words[i], "-")
		}
		if slices.Contains(taken, strings.ToLower(seat)) {
			r.refuse(entries[i], locale.Errorf("%q cannot name a seat; give this resident another name", t.Residents[i].Name))
		}
		t.Residents[i].Seat, taken = seat, append(taken, strings.ToLower(seat))
	}
}

func (r *reader) home(t *Town, n *yamlfile.Node) int {
	name := r.text(n, longestName)
	home := slices.IndexFunc(t.Places, func(place Place) bool { return strings.EqualFold(place.Name, name) })
	if home < 0 {
		r.refuse(n, locale.Errorf("%q is not a place; add it to `places`, or use one of %s", name, strings.Join(t.PlaceNames(), ", ")))
	}
	return home
}

func (r *reader) acquaintances(t *Town, n *yamlfile.Node) (known []Acquaintance) {
	for _, entry := range r.named(commaList(n), MostResidents, "about") {
		name := r.text(entry.Get("name"), longestName)
		if t.Find(name) < 0 {
			r.refuse(entry, locale.Errorf("%q is not a resident; use one of %s", name, strings.Join(t.Seats(), ", ")))
		}
		known = append(known, Acquaintance{t.Find(name), r.text(entry.Get("about"), longestLine)})
	}
	return known
}

func (r *reader) secrets(n *yamlfile.Node) (secrets []Secret) {
	items := n.Elements()
	if n.Shape == yamlfile.Mapping {
		items = []*yamlfile.Node{n}
	}
	for _, item := range r.atMost(n, items, mostSecrets) {
		if item.Shape != yamlfile.Mapping {
			item = item.Holding(yamlfile.Mapping, []*yamlfile.Node{keyed(item, "text")})
		}
		item = r.fields(item, "text", "words")
		secret := Secret{Text: r.text(r.required(item, "text"), longestLine)}
		for _, word := range r.atMost(item.Get("words"), commaList(item.Get("words")).Items, mostWords) {
			text := r.text(word, longestName)
			if !trace.Words([]string{text}).IsIn(trace.Hear(secret.Text)) {
				r.refuse(word, locale.Errorf("the secret does not have the word %q; list words of its own text", text))
			}
			secret.Words = append(secret.Words, text)
		}
		secrets = append(secrets, secret)
	}
	return secrets
}

func (r *reader) routine(t *Town, resident int, n *yamlfile.Node) []plan.Step {
	if r.err != nil {
		return nil
	}
	if n.Shape == yamlfile.Blank {
		return t.usualRoutine(resident)
	}
	var lines []string
	for _, item := range n.Elements() {
		r.text(item, longestText)
		lines = append(lines, item.Text)
	}
	reader := plan.Reader{Places: t.Finder, Home: t.Residents[resident].Home, From: 5 * plan.Hour, Until: 24 * plan.Hour, Now: 8 * plan.Hour}
	steps := reader.Read(strings.Join(lines, "\n"))
	if n.Shape == yamlfile.Mapping || len(steps) == 0 || slices.ContainsFunc(steps, func(step plan.Step) bool { return step.Place == plan.Stay }) {
		r.refuse(n, locale.Errorf("each step of a routine needs one of the town's places; write it as `9:00 %s; 18:00 home`", t.Places[0].Name))
	}
	return steps
}

// usualRoutine brings everyone to the first place twice a day, so that even a bare town meets.
func (t *Town) usualRoutine(resident int) []plan.Step {
	return []plan.Step{{At: 9 * plan.Hour}, {At: 11 * plan.Hour, Place: resident / 2 % len(t.Places)}, {At: 13 * plan.Hour},
		{At: 15 * plan.Hour, Place: (resident + 1) / 2 % len(t.Places)}, {At: 19 * plan.Hour, Place: t.Residents[resident].Home}}
}
