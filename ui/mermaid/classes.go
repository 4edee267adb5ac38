package mermaid

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"teamtui/internal/lazy"
	"teamtui/ui/mermaid/canvas"
	"teamtui/ui/mermaid/layered"
)

const (
	className = "((?:`[^`]+`|" + `[\pL\pN_]+(?:[-.][\pL\pN_]+)*)(?:~[\pL\pN_,.?\[\]~ ]+~)?)`
	count     = ` *(?:"([^"]*)")? *`
)

var (
	relation    = lazy.Regexp(`^` + className + count + `(<\||[<*o]|\(\))?(--|\.\.)(\|>|[>*o]|\(\))?` + count + className + ` *(?::(.*))?$`)
	declaration = lazy.Regexp(`^class +` + className + ` *(?:\[(".*")\])? *(:::[\w-]+)? *(<<[^>]*>>)? *(\{.*)?$`)
	oneMember   = lazy.Regexp(`^` + className + ` *(?::([^:].*))?$`)
	annotation  = lazy.Regexp(`^(<<[^>]*>>) *` + className + `$`)
	classNote   = lazy.Regexp(`^note +(?:for +` + className + ` +)?(".*")$`)
	namespace   = lazy.Regexp(`^namespace +` + className + ` *(?:\[(".*")\])? *\{$`)
	classStyle  = lazy.Regexp(`^(?:style|classDef|cssClass|click|link|callback) +["\pL\pN_]`)
)

// The sections of a class.
const (
	attributes = iota
	methods
)

type classes struct {
	*source
	*graph
	namespace   *layered.Node // the open one
	annotations map[*layered.Node]string
}

func parseClasses(s *source) (*graph, error) {
	c := &classes{source: s, graph: newGraph(), annotations: map[*layered.Node]string{}}
	c.OfClasses = true
	for s.skipBlank() {
		if match := s.take(description); match != nil {
			s.leaveUndrawn(match[0])
		} else if !c.readStatement(strings.TrimSuffix(s.takeLine(), ";")) {
			return nil, s.notUnderstood()
		}
	}
	if c.namespace != nil {
		return nil, neverClosed()
	}
	for node, lines := range c.annotations {
		node.Label = lines + node.Label
	}
	return c.graph, nil
}

func (c *classes) readStatement(line string) bool {
	if match := relation().FindStringSubmatch(line); match != nil {
		if first, _ := utf8.DecodeRuneInString(match[7]); unicode.IsLower(first) && strings.Contains(line, match[4]+"o"+match[7]) {
			match[5], match[7] = "", "o"+match[7] // as in Cart*--owner
		}
		c.addRelation(match)
	} else if match := declaration().FindStringSubmatch(line); match != nil {
		return c.declare(match)
	} else if match := oneMember().FindStringSubmatch(line); match != nil {
		c.addMember(c.class(match[1]), match[2])
	} else if match := annotation().FindStringSubmatch(line); match != nil {
		c.addMember(c.class(match[2]), match[1])
	} else if match := classNote().FindStringSubmatch(line); match != nil {
		c.addNote(match[1], match[2])
	} else if match := namespace().FindStringSubmatch(line); match != nil {
		c.namespace = c.add(&layered.Node{Label: match[1]})
		c.relabel(&c.namespace.Label, match[1], cmp.Or(labelOf(match[2]), strings.Trim(match[1], "`")))
	} else if match := direction().FindStringSubmatch(line); match != nil {
		return match[0] == line && c.turn(match[1])
	} else if line == "}" && c.namespace != nil {
		c.namespace = c.namespace.Parent
	} else {
		c.leaveUndrawn(line)
		return classStyle().MatchString(line)
	}
	return true
}

// add adds a node that no relation can name.
func (c *classes) add(node *layered.Node) *layered.Node {
	node.Parent, c.Nodes = c.namespace, append(c.Nodes, node)
	return node
}

// class finds a class by its name, which may have backticks and type parameters.
func (c *classes) class(written string) *layered.Node {
	written = strings.ReplaceAll(written, "`", "")
	name, _, isGeneric := strings.Cut(written, "~")
	node := c.node(name)
	if node.Sections == nil {
		node.Sections = make([][]string, 2)
	}
	if generic := withGenerics(written); isGeneric && node.Label == name {
		node.Label = generic
	} else if isGeneric && node.Label != generic {
		c.leaveUndrawn(generic)
	}
	return node
}

func (c *classes) addRelation(match []string) {
	heads := map[string]canvas.Head{
		"<|": canvas.HollowArrow, "|>": canvas.HollowArrow, "<": canvas.Arrow, ">": canvas.Arrow,
		"*": canvas.FilledLozenge, "o": canvas.HollowLozenge, "()": canvas.Circle,
	}
	countOf := func(text string) string { return strings.ReplaceAll(labelOf(text), "\n", " ") }
	link := layered.Link{
		From:  layered.End{Node: c.class(match[1]), Count: countOf(match[2]), Head: heads[match[3]]},
		To:    layered.End{Node: c.class(match[7]), Count: countOf(match[6]), Head: heads[match[5]]},
		Label: labelOf(match[8]), Stroke: canvas.Solid,
	}
	if match[4] == ".." {
		link.Stroke = canvas.Dotted
	}
	c.Links = append(c.Links, link)
}

func (c *classes) declare(match []string) bool {
	node, label, style, body := c.class(match[1]), match[2], match[3], match[5]
	node.Parent = cmp.Or(c.namespace, node.Parent)
	if label != "" {
		c.relabel(&node.Label, match[1], labelOf(label))
	}
	if style != "" {
		c.leaveUndrawn(match[1] + style)
	}
	c.addMember(node, match[4])
	if body == "" {
		return true
	}
	for line := body[1:]; ; line = c.takeLine() {
		line = strings.TrimSpace(line)
		switch unpaired := strings.Count(line, "}") - strings.Count(line, "{"); {
		case unpaired == 1 && strings.HasSuffix(strings.TrimSuffix(line, ";"), "}"):
			c.addMember(node, line[:strings.LastIndex(line, "}")])
			return true
		case unpaired != 0 || !c.skipBlank():
			return false
		}
		c.addMember(node, line)
	}
}

func (c *classes) addMember(node *layered.Node, member string) {
	switch member = strings.TrimSpace(member); {
	case member == "":
	case strings.HasPrefix(member, "<<") && strings.HasSuffix(member, ">>"):
		c.annotations[node] += "«" + member[2:len(member)-2] + "»\n"
	case strings.Index(member, ")") > 0:
		node.Sections[methods] = append(node.Sections[methods], withGenerics(member))
	default:
		node.Sections[attributes] = append(node.Sections[attributes], withGenerics(member))
	}
}

func (c *classes) addNote(class, text string) {
	note := c.add(&layered.Node{Label: flowLabel(text), IsNote: true, Outline: canvas.Round})
	if class != "" {
		c.Links = append(c.Links, layered.Link{From: layered.End{Node: note}, To: layered.End{Node: c.class(class)}, Stroke: canvas.Dotted})
	}
}

// withGenerics writes List~int~ as List<int>. Tildes that do not pair up stay.
func withGenerics(text string) string {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '?' }
	out, depth := []byte(text), 0
	for i := 1; i < len(text); i++ { // A first tilde means package visibility.
		if text[i] != '~' {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+1:])
		if isWord(before) && isWord(after) {
			out[i], depth = '<', depth+1
		} else if out[i], depth = '>', depth-1; depth < 0 {
			return text
		}
	}
	if depth != 0 {
		return text
	}
	return string(out)
}
