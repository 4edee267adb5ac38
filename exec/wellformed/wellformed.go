// Package wellformed tells whether a change has left a file of JSON, YAML or TOML, or a notebook, unable to parse.
package wellformed

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	maxSize  = 4 << 20 // bounds the time that a parser takes
	maxCause = 200
)

// fault is why a text does not parse.
type fault struct {
	line  int
	cause string
}

// A format's parsers go from the strictest to the most lenient. Each returns nil for a sound text.
type format struct {
	name    string
	parsers []func(text string) *fault
}

var (
	plainJSON     = format{"JSON", []func(string) *fault{parseJSON, parseJSONC, parseJSONLines}}
	commentedJSON = format{"JSON", []func(string) *fault{parseJSONC}}
	formats       = map[string]format{
		".json": plainJSON, ".jsonc": commentedJSON,
		".jsonl": {"JSON Lines", []func(string) *fault{parseJSONLines}},
		".ipynb": {"notebook", []func(string) *fault{parseNotebook, parseJSON}},
		".yaml":  {"YAML", []func(string) *fault{parseYAML, parseYAMLWithRepeats}},
		".yml":   {"YAML", []func(string) *fault{parseYAML, parseYAMLWithRepeats}},
		".toml":  {"TOML", []func(string) *fault{parseTOML}},
	}

	takesComments = lazy.Regexp(`(?i)(?:^|/)(?:\.(?:vscode|devcontainer|zed)/.*|(?:[jt]sconfig|appsettings|launchSettings|\.?cspell)[^/]*|` +
		`\.?(?:eslintrc|babelrc|swcrc|jshintrc|oxlintrc|markdownlint|devcontainer|deno|biome|turbo|nx|project|rush|tslint|typedoc|renovate|pyrightconfig|` +
		`api-extractor|language-configuration|babel\.config|wrangler))\.json$`)
	sample = lazy.Regexp(`(?i)(?:^|/)(?:node_modules|vendor|test_?data|test-data|_*fixtures?_*|__snapshots__|corpus)/|\{\{|` +
		`(?:^|[/_.-])(?:invalid|malformed|broken|bad|corrupt(?:ed)?|truncated)(?:[/_.-]|\d)`)
	// placeholder is a template's, or a build's. GitHub's ${{ x }} is plain YAML.
	placeholder = lazy.Regexp(`(?:^|[^$])\{\{[- ]*[\w.$/#]|\{%|<%|(?m:[:=] *(?:\$\{?\w+\}?|@[\w.-]+@) *,?\r?$)`)
)

// IsData reports whether Problem looks at files of this name.
func IsData(file string) bool {
	_, isKnown := formats[strings.ToLower(path.Ext(file))]
	return isKnown && !sample().MatchString(file)
}

// Problem says, as "path:line: cause", why a changed file does not parse. It is "" if the file
// does, if it did not before either, or if it seems to be a template or broken on purpose.
func Problem(change patch.Change) string {
	if change.Deleted || !change.IsText() || !IsData(change.Path) || max(len(change.After), len(change.Before)) > maxSize {
		return ""
	}
	f := formats[strings.ToLower(path.Ext(change.Path))]
	if takesComments().MatchString(change.Path) {
		f = commentedJSON
	}
	before, after := strings.TrimPrefix(change.Before, patch.ByteOrderMark), strings.TrimPrefix(change.After, patch.ByteOrderMark)
	// A file must stay as strict as it was.
	level := 0
	if strings.TrimSpace(before) != "" {
		level = slices.IndexFunc(f.parsers, func(parse func(string) *fault) bool { return parse(before) == nil })
	} else if strings.TrimSpace(after) == "" || change.From != "" {
		return ""
	}
	if level < 0 {
		return ""
	}
	found := f.parsers[level](after)
	if found == nil || isTemplate(before, after) {
		return ""
	}
	return fmt.Sprintf("%s:%d: %s syntax error: %s", change.Path, found.line, f.name, phrase.FirstLine(found.cause, maxCause))
}

var quoted = lazy.Regexp(`(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`)

// isTemplate looks outside strings. A file that parsed with its placeholders has no excuse in them.
func isTemplate(before, after string) bool {
	count := func(text string) int {
		return len(placeholder().FindAllString(quoted().ReplaceAllString(text, `""`), -1))
	}
	return count(after) > count(before)
}

func lineAt(text string, offset int) int {
	return strings.Count(text[:max(min(offset, len(text)), 0)], "\n") + 1
}
