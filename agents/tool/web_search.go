package tool

import (
	"fmt"

	"teamtui/exec/steps"
	"teamtui/internal/phrase"
)

const maxQuery = 400 // letters, which is Brave's limit

func init() {
	type arguments struct {
		Query string `json:"query" also:"q searchterm keywords"`
	}
	define(definition{
		name: WebSearch, access: Runs, place: 110,
		description: "Search the web. The developer must allow each call.",
		schema:      `{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`,
	}, func(_ Files, a arguments) (Result, error) {
		query := phrase.OneLine(a.Query)
		if query == "" {
			return missing("query")
		} else if len([]rune(query)) > maxQuery {
			return Result{}, fmt.Errorf("the query has more than %d letters; give a few words", maxQuery)
		}
		return Result{Steps: steps.List{{Do: steps.Search, What: query}}}, nil
	})
}
