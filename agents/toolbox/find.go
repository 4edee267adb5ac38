package toolbox

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/retrieval"
)

type candidate struct {
	Tool
	retrieval.Match
	length, shared int // counts of terms
	named          bool
}

// Find returns the tools that bear on a query, the best first. A tool must be relevant as
// a lesson must, or have every term of the query, or be named in it.
func (b *Box) Find(query string, most int) ([]Tool, error) {
	ix, err := b.current()
	if err != nil {
		return nil, err
	}
	terms := retrieval.Terms(query)
	found := ix.candidates(query, terms)
	found = slices.DeleteFunc(found, func(c *candidate) bool { return !c.named && !c.Relevant() && c.shared < len(terms) })
	slices.SortStableFunc(found, func(a, b *candidate) int {
		if a.named == b.named {
			return cmp.Compare(b.Relevance, a.Relevance)
		} else if a.named {
			return -1
		}
		return 1
	})
	var tools []Tool
	for _, c := range found[:max(min(most, len(found)), 0)] {
		tools = append(tools, c.Tool)
	}
	return tools, nil
}

func (ix *index) candidates(query string, terms []string) (found []*candidate) {
	// A name such as "load" is also a word, so it names a tool only when it is the whole query.
	names := map[string]bool{strings.TrimSpace(query): true}
	for _, word := range slices.Concat(identifier().FindAllString(query, -1), notInScript().Split(query, -1)) {
		names[word] = names[word] || strings.ContainsAny(word, "_.")
	}
	having := make([][]*candidate, len(terms))
	stored := 0
	for _, file := range ix.names() {
		for _, r := range ix.Files[file].Tools {
			stored++
			c := &candidate{Tool: r.tool(file), named: names[r.Name]}
			for term := range strings.FieldsSeq(r.Terms) {
				c.length++
				if at, asked := slices.BinarySearch(terms, term); asked {
					c.shared++
					having[at] = append(having[at], c)
				}
			}
			if c.named || c.shared > 0 {
				found = append(found, c)
			}
		}
	}
	for at, term := range terms {
		rarity := retrieval.Rarity(len(having[at]), stored)
		for _, c := range having[at] {
			c.Credit(term, rarity, 1, c.length)
		}
	}
	return found
}

// Offer describes each tool to a model.
func Offer(tools []Tool) string {
	var offer strings.Builder
	for _, t := range tools {
		if t.Name == t.File {
			offer.WriteString(brief.ToolboxScript(t.Name, t.Description, t.Signature))
		} else {
			offer.WriteString(brief.ToolboxFunction(t.Signature, t.Description, folder+"."+strings.TrimSuffix(t.File, ".py"), t.Name))
		}
	}
	return offer.String()
}
