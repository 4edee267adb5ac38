package themes

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
	"teamtui/internal/yamlfile"
)

const maxFileSize = 64 << 10

func readFile(name, path string) (*Family, error) {
	text, err := typed.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, locale.Errorf("read the theme: %w", err)
	}
	return parse(name, path, text, Default)
}

// setting is a line of a theme file, with what is indented under it.
type setting struct {
	name  string
	line  int
	value *yamlfile.Node
}

// mistake is what is wrong at a line.
type mistake struct {
	line  int
	cause error
}

// parse lays a file over the family that it extends, or else over base.
func parse(name, path, text string, base func() *Family) (*Family, error) {
	file := yamlfile.File{Name: path, Text: text, Advice: locale.Errorf("write each setting once, as in accent: \"#82aaff bold\", and indent with spaces")}
	root, err := file.Parse()
	if err != nil {
		return nil, err
	}
	family, wrong := build(root, base)
	if wrong != nil {
		return nil, file.ErrorAt(wrong.line, wrong.cause)
	}
	family.Name = name
	return family, nil
}

func build(root *yamlfile.Node, base func() *Family) (*Family, *mistake) {
	all, wrong := settingsIn(root)
	if wrong != nil {
		return nil, wrong
	}
	var from *Family
	var shared []setting
	sections := map[string][]setting{}
	for _, s := range all {
		switch s.name {
		case "extends":
			if from, _ = find(tidy(text(s.value)), nil); from == nil {
				wrong = &mistake{s.line, unknown(text(s.value), nil)}
			}
		case darkKind, lightKind:
			sections[s.name], wrong = settingsIn(s.value)
		default:
			shared = append(shared, s)
		}
		if wrong != nil {
			return nil, wrong
		}
	}
	if from == nil {
		from = base()
	}
	// One background for every terminal needs the inks that were made for its kind.
	if i := slices.IndexFunc(shared, func(s setting) bool { return s.name == "background" }); i >= 0 {
		if background, _ := parseColour(text(shared[i].value)); background != nil {
			t := from.For(isDark(background), false)
			from = &Family{dark: t, light: t}
		}
	}
	dark, light := *from.dark, *from.light
	for _, t := range []*Theme{&dark, &light} {
		wrong = cmp.Or(wrong, t.setAll(slices.Concat(shared, sections[kindOf(t)])))
	}
	// A pinned family leaves a section unused, and its mistakes are mistakes still.
	unused := slices.Concat(sections[darkKind], sections[lightKind])
	return &Family{dark: &dark, light: &light}, cmp.Or(wrong, new(Theme).setAll(unused))
}

func kindOf(t *Theme) string {
	if t.Dark {
		return darkKind
	}
	return lightKind
}

// isDark judges a theme's background as the terminal's is judged.
func isDark(c color.Color) bool { return uv.BackgroundColorEvent{Color: c}.IsDark() }

func settingsIn(node *yamlfile.Node) ([]setting, *mistake) {
	if node.Shape != yamlfile.Mapping && node.Shape != yamlfile.Blank {
		return nil, &mistake{node.Line, locale.Errorf("settings belong here, each on a line of its own, as in accent: \"#82aaff bold\"")}
	}
	all := make([]setting, len(node.Items))
	for i, item := range node.Items {
		all[i] = setting{tidy(item.Key), item.Line, item}
	}
	return all, nil
}

// text is "" for all but a plain value.
func text(node *yamlfile.Node) string {
	value := strings.TrimSpace(node.Text)
	if isHex(node.Comment) {
		if style, err := parseStyle(value); err == nil && style.GetForeground() == (lipgloss.NoColor{}) {
			return "" // in `bold #82aaff`, the colour was not meant as a comment
		}
	}
	return value
}

func (t *Theme) setAll(all []setting) *mistake {
	// Whoever sets these wants to see them, unless the same file says otherwise.
	if slices.ContainsFunc(all, func(s setting) bool { return s.name == "background" || s.name == "text" }) {
		t.Transparent = false
	}
	styles := t.styles()
	for _, s := range all {
		if err := t.set(s, styles); err != nil {
			return &mistake{s.line, err}
		}
	}
	return nil
}

func (t *Theme) set(s setting, styles []namedStyle) (err error) {
	value := text(s.value)
	switch i := slices.IndexFunc(styles, func(style namedStyle) bool { return style.name == s.name }); {
	case i >= 0 && strings.HasSuffix(s.name, "-line"):
		var tint color.Color
		if tint, err = parseColour(value); tint == nil {
			tint = lipgloss.NoColor{}
		}
		*styles[i].style = lipgloss.NewStyle().Background(tint)
	case i >= 0:
		*styles[i].style, err = parseStyle(value)
	case s.name == "background":
		t.Background, err = parseColour(value)
	case s.name == "text":
		t.Foreground, err = parseColour(value)
	case s.name == "roles":
		t.Roles, err = parseRoles(s.value)
	case s.name == "transparent":
		yes := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(value))
		if t.Transparent = yes%2 == 1; yes < 0 {
			err = locale.Errorf("transparent is true or false")
		}
	default:
		known := []string{"background", "text", "transparent", "roles"}
		for _, style := range styles {
			known = append(known, style.name)
		}
		err = locale.Errorf("there is no setting %q here: a file has extends, dark and light, and it or those two have %s", s.name, strings.Join(known, ", "))
	}
	return err
}

func parseRoles(list *yamlfile.Node) ([]lipgloss.Style, error) {
	if list.Shape != yamlfile.List || len(list.Items) == 0 {
		return nil, locale.Errorf("roles is a list of styles, as in [\"#82aaff\", magenta]")
	}
	roles := make([]lipgloss.Style, len(list.Items))
	for i, value := range list.Items {
		var err error
		if roles[i], err = parseStyle(text(value)); err != nil {
			return nil, err
		}
	}
	return roles, nil
}
