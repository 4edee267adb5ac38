package themes

import (
	"cmp"
	"errors"
	"image/color"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

const maxFileSize = 64 << 10

func readFile(name, path string) (*Family, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize) {
		return nil, locale.Errorf("%s is no theme: that is a file of at most 64 KiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, locale.Errorf("read the theme: %w", err)
	}
	return parse(name, path, data, Default)
}

// setting is a line of a theme file, with what is indented under it.
type setting struct {
	name  string
	line  int
	value ast.Node
}

// mistake is what is wrong at a line.
type mistake struct {
	line  int
	cause error
}

// parse lays a file over the family that it extends, or else over base.
func parse(name, path string, data []byte, base func() *Family) (*Family, error) {
	family, wrong := build(data, base)
	if wrong != nil {
		return nil, locale.Errorf("%s, line %d: %w", path, wrong.line, wrong.cause)
	}
	family.Name = name
	return family, nil
}

func build(data []byte, base func() *Family) (*Family, *mistake) {
	all, wrong := topSettings(data)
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

func topSettings(data []byte) ([]setting, *mistake) {
	file, err := parser.ParseBytes([]byte(typed.Text(data)), parser.ParseComments)
	if err != nil {
		line, problem := 1, err.Error()
		if located, is := errors.AsType[yaml.Error](err); is && located.GetToken() != nil {
			line, problem = located.GetToken().Position.Line, located.GetMessage()
		}
		return nil, &mistake{line, locale.Errorf("this is not YAML (%s): write each setting once, as in accent: \"#82aaff bold\", and indent with spaces", problem)}
	}
	var all []setting
	for _, document := range file.Docs {
		some, wrong := settingsIn(document.Body)
		if wrong != nil {
			return nil, wrong
		}
		all = append(all, some...)
	}
	return all, nil
}

func settingsIn(node ast.Node) ([]setting, *mistake) {
	switch node := node.(type) {
	case nil, *ast.NullNode, *ast.DirectiveNode, *ast.CommentGroupNode:
		return nil, nil
	case *ast.MappingNode:
		all := make([]setting, len(node.Values))
		for i, pair := range node.Values {
			key := pair.Key.GetToken()
			all[i] = setting{tidy(key.Value), key.Position.Line, pair.Value}
		}
		return all, nil
	}
	return nil, &mistake{node.GetToken().Position.Line, locale.Errorf("settings belong here, each on a line of its own, as in accent: \"#82aaff bold\"")}
}

// text is a value as it was written, so that 000000 stays a colour. It is "" for all but a plain value.
func text(node ast.Node) string {
	switch node := node.(type) {
	case *ast.LiteralNode:
		return strings.TrimSpace(node.Value.Value)
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		value := typed.Uncurl(strings.TrimSpace(node.GetToken().Value))
		if comment := node.GetComment(); comment != nil && isHex(comment.String()) {
			if style, err := parseStyle(value); err == nil && style.GetForeground() == (lipgloss.NoColor{}) {
				return "" // in `bold #82aaff`, the colour was not meant as a comment
			}
		}
		return value
	}
	return ""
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

func parseRoles(node ast.Node) ([]lipgloss.Style, error) {
	list, isList := node.(*ast.SequenceNode)
	if !isList || len(list.Values) == 0 {
		return nil, locale.Errorf("roles is a list of styles, as in [\"#82aaff\", magenta]")
	}
	roles := make([]lipgloss.Style, len(list.Values))
	for i, value := range list.Values {
		var err error
		if roles[i], err = parseStyle(text(value)); err != nil {
			return nil, err
		}
	}
	return roles, nil
}
