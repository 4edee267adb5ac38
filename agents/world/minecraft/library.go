package minecraft

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/toolbox"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const skillPrefix = "get_"

var (
	skillName  = lazy.Regexp(`\b` + skillPrefix + `\w+`)
	codeBlock  = lazy.Regexp("(?s)^```[a-z]*[ \t]*\n(.*?)\n?```$")
	declaresAs = lazy.Regexp(`^(?:\s|//.*|/\*(?s:.*?)\*/)*async\s+function\s+(\w+)\s*\((?s:.*)\}\s*;?$`)
)

// skillFor names an item's skill. There is one for each item, so a better one replaces the last.
func skillFor(item string) string { return skillPrefix + item }

// asSkill makes a function of the coder's code, which is its body. Models also write the whole function, or fence it.
func asSkill(item, code string, w words) string {
	code = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(code))
	if block := codeBlock().FindStringSubmatch(code); block != nil {
		code = phrase.Trim(block[1])
	}
	comment := "// " + w.say(skillComment, item) + "\n"
	if declared := declaresAs().FindStringSubmatch(code); declared != nil && declared[1] == skillFor(item) {
		return comment + "\n" + code + "\n"
	}
	if !strings.Contains(code, "`") { // where an indent would change a template's text
		code = "  " + strings.ReplaceAll(code, "\n", "\n  ")
	}
	return fmt.Sprintf("%sasync function %s(count) {\n%s\n}\n", comment, skillFor(item), code)
}

// library is the user's skills. They are read at each use, since the human or another session may change them.
type library struct{ toolbox.Skills }

// sources are skills' texts, by name.
type sources map[string]string

func (l library) all() (sources, error) {
	list, err := l.List()
	known := sources{}
	for _, skill := range list {
		if source, err := l.Source(skill.Name); err == nil && skillName().FindString(skill.Name) == skill.Name {
			known[skill.Name] = source
		}
	}
	return known, err
}

// near lists the skills worth calling for an item: those for what it needs, and then others like them.
func (l library) near(item string, needs []string) ([]string, error) {
	query := item
	for _, need := range needs {
		query += " " + skillFor(need) + ".js" // a file that is named comes first
	}
	found, err := l.Find(query, skillsOffered+1)
	var calls []string
	for _, skill := range found {
		if skill.Name != skillFor(item) && len(calls) < skillsOffered {
			calls = append(calls, skill.Signature)
		}
	}
	return calls, err
}

// calls lists the other skills that one names, in its order.
func (s sources) calls(name string) (others []string) {
	for _, other := range skillName().FindAllString(s[name], -1) {
		if _, isKnown := s[other]; isKnown && other != name && !slices.Contains(others, other) {
			others = append(others, other)
		}
	}
	return others
}

// neededBy is a skill with all that it leads to, so that a broken one fails only its own callers.
func (s sources) neededBy(name string) sources {
	needed := sources{}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if _, isSeen := needed[queue[0]]; !isSeen {
			needed[queue[0]] = s[queue[0]]
			queue = append(queue, s.calls(queue[0])...)
		}
	}
	return needed
}
