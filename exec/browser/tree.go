package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"

	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	maxTreeLines = 2000
	maxIndent    = 12
	textRole     = "StaticText"
)

var (
	// wrappers add nothing to their children, unless they have a name or take the focus.
	wrappers = []string{
		"generic", "none", "paragraph", "LabelText", "MenuListPopup", "rowgroup", "strong", "emphasis", "code", "Legend",
		"sectionheader", "sectionfooter", "LayoutTable", "LayoutTableRow", "LayoutTableCell",
	}
	trifles = []string{"InlineTextBox", "LineBreak", "ListMarker"}
	// pickers have parts of the browser's own, and are set as a whole.
	pickers = []string{"Date", "DateTime", "InputTime"}
	states  = []accessibility.PropertyName{"checked", "pressed", "selected", "expanded", "disabled", "required"}
)

// element is a node of the accessibility tree that is worth a line.
type element struct {
	role, name, value string
	states            []string
	isControl         bool
	depth             int
	node              cdp.BackendNodeID
}

// label is what a step calls it.
func (e element) label() string { return strings.ToLower(cmp.Or(e.name, e.role)) }

// nameCanvases brings them into the tree, which leaves out one without a name, though it may be the chart or the whole game.
const nameCanvases = `for (const canvas of document.querySelectorAll("canvas")) canvas.ariaLabel ??= "canvas"`

func (t *tab) elements() (all []element, err error) {
	if err := t.evaluate(nameCanvases, t.patience); err != nil {
		return nil, err
	}
	tree, err := call(t, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	if err != nil || len(tree.Nodes) == 0 {
		return nil, err
	}
	nodes := make(map[accessibility.NodeID]*accessibility.Node, len(tree.Nodes))
	for _, node := range tree.Nodes {
		nodes[node.NodeID] = node
	}
	var walk func(id accessibility.NodeID, parent element)
	walk = func(id accessibility.NodeID, parent element) {
		node := nodes[id]
		if node == nil {
			return
		}
		delete(nodes, id) // the browser lists some twice
		if e := elementOf(node, parent); !node.Ignored && e.isWorthALine(parent) {
			all, parent = append(all, e), e
		}
		for _, child := range node.ChildIDs {
			walk(child, parent)
		}
	}
	walk(tree.Nodes[0].NodeID, element{depth: -1})
	return all, nil
}

func elementOf(node *accessibility.Node, parent element) element {
	e := element{role: valueOf(node.Role), name: valueOf(node.Name), value: valueOf(node.Value), depth: parent.depth + 1, node: node.BackendDOMNodeID}
	e.isControl = e.role == "Canvas" || e.role == "button"
	for _, property := range node.Properties {
		if valueOf(property.Value) != "true" {
			continue
		}
		if slices.Contains(states, property.Name) {
			e.states = append(e.states, string(property.Name))
		}
		e.isControl = e.isControl || property.Name == accessibility.PropertyNameFocusable && e.depth > 0
	}
	return e
}

func (e element) isWorthALine(parent element) bool {
	switch {
	case slices.Contains(trifles, e.role) || slices.Contains(pickers, parent.role):
		return false
	case e.role == textRole:
		return e.name != "" && (parent.depth == 0 || !strings.Contains(parent.name+" "+parent.value, e.name))
	}
	return e.isControl || e.name != "" || !slices.Contains(wrappers, e.role)
}

func valueOf(value *accessibility.Value) string {
	if value == nil {
		return ""
	}
	return phrase.OneLine(textOf(value.Value))
}

// textOf gives a JSON string's content, and any other value as it is written.
func textOf(value []byte) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// render numbers the controls that share a label, as find counts them.
func render(elements []element) string {
	var tree strings.Builder
	seen := map[string]int{}
	for _, e := range elements[:min(len(elements), maxTreeLines)] {
		var words []string
		if e.depth == 0 {
			words = append(words, "page")
		} else if e.role != textRole {
			words = append(words, e.role)
		}
		if e.name != "" {
			words = append(words, strconv.Quote(phrase.FirstLine(e.name, 2*maxLine)))
		}
		if e.isControl {
			if seen[e.label()]++; seen[e.label()] > 1 {
				words = append(words, fmt.Sprint("#", seen[e.label()]))
			}
		}
		if e.value != "" {
			words = append(words, "= "+strconv.Quote(phrase.FirstLine(e.value, maxLine)))
		}
		tree.WriteString(strings.Repeat(" ", min(e.depth, maxIndent)) + strings.Join(append(words, e.states...), " ") + "\n")
	}
	if rest := len(elements) - maxTreeLines; rest > 0 {
		fmt.Fprintf(&tree, "[and %d more]\n", rest)
	}
	return tree.String()
}

// targetForm is a line of the tree, or its label alone.
var targetForm = lazy.Regexp(`^(?:(\w+ )?"(.*)"|(.*?))(?: #([1-9]\d{0,3}))?$`)

// find prefers a control to plain text, and a whole label to a part of one.
func find(elements []element, target string, suits func(element) bool) (element, bool) {
	target = strings.ToLower(phrase.OneLine(target))
	form := targetForm().FindStringSubmatch(target)
	role, label := strings.TrimSpace(form[1]), form[2]+form[3]
	number, _ := strconv.Atoi(form[4])
	for _, try := range []struct {
		fits   func(element) bool
		number int
	}{
		{func(e element) bool { return e.isControl && e.label() == target }, 0}, // a name may end like a number
		{func(e element) bool { return e.isControl && e.label() == label }, number},
		{func(e element) bool { return e.label() == label }, number},
		{func(e element) bool { return e.isControl && strings.Contains(e.label(), label) }, number},
		{func(e element) bool { return strings.Contains(strings.ToLower(e.name), target) }, 0},
	} {
		// The numbers in the tree count every role.
		found := slices.DeleteFunc(slices.Clone(elements), func(e element) bool {
			isOfOtherKind := !suits(e) || role != "" && !strings.EqualFold(e.role, role)
			return e.depth == 0 || !try.fits(e) || try.number == 0 && isOfOtherKind
		})
		if i := max(try.number-1, 0); i < len(found) {
			return found[i], true
		}
	}
	return element{}, false
}
