package project

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"teamtui/exec/patch"
	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

//go:embed format.sh
var formatFunctions string

const (
	// FormatTime is how long Format's script may take. It begins no file in the second half.
	FormatTime = 20 * time.Second

	maxFormatted     = 100
	maxFormattedSize = 256 << 10
	textsFolder      = ".teamtui-format/"
	// formattedMark ends each result, so that one which equals the workspace's file still shows as a change.
	formattedMark = "formatted"
)

// A formatter's command reads a text on standard input, as the file at PATH, and prints it.
type formatter struct {
	tool    string
	suits   lazy.Pattern
	command string
}

// Where a folder is configured for two, the first is its formatter and the second only its linter.
var formatters = []formatter{
	{"gofmt", goCode, "gofmt"},
	{"rustfmt", lazy.Regexp(`\.rs$`), "in_folder rustfmt OPTION"},
	{"black", pythonCode, "black --quiet --stdin-filename PATH -"},
	{"ruff", pythonCode, "ruff format --no-cache --force-exclude --stdin-filename PATH -"},
	{"prettier", lazy.Regexp(`\.(?:[cm]?[jt]sx?|vue|svelte|s?css|less|html|jsonc?|ya?ml|graphql|mdx?)$`), "prettier --stdin-filepath PATH"},
	{"biome", lazy.Regexp(`\.(?:[cm]?[jt]sx?|css|jsonc?|graphql)$`), "biome format --stdin-file-path PATH"},
	{"clang-format", lazy.Regexp(`\.(?:[ch](?:c|h|pp|xx)?|cu|mm?)$`), "clang-format --style=file --assume-filename PATH"},
}

// Format is a script that formats the files that changes leave, or "" if no formatter suits any.
// It is for a copy that has the layer but not the changes, and Formatted reads what it writes
// there. It leaves alone a file that was not formatted before its change, and never fails.
func Format(changes []patch.Change, tools []Tool) (text string, layer []patch.Change) {
	tools = append(slices.Clip(tools), Tool{Name: "gofmt"}) // which has no settings
	var offers, takes, files, names []string
	for _, change := range changes {
		tool, command := formatterOf(change, tools)
		if command == "" || len(files) == maxFormatted {
			continue
		}
		at, inside := textsFolder+strconv.Itoa(len(files)), change.Path[len(tool.Dir):]
		if layer = append(layer, patch.Change{Path: at + ".new", After: change.After, Created: true}); change.Before != "" {
			layer = append(layer, patch.Change{Path: at + ".old", After: change.Before, Created: true})
		}
		command = strings.NewReplacer("OPTION", tool.Option, "PATH", script.Quote(inside)).Replace(command)
		offers = append(offers, "offer "+arguments([]string{at, tool.Dir, inside})+" "+command)
		takes, files = append(takes, "take "+arguments([]string{at, change.Path})), append(files, change.Path)
		if !slices.Contains(names, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	if len(files) == 0 {
		return "", nil
	}
	functions := strings.NewReplacer("SOON", fmt.Sprint(FormatTime.Seconds()/2), "MARK", formattedMark).Replace(formatFunctions)
	return fmt.Sprintf("# format %s with %s\n%s%s%s\nexit 0\n", listed(files), strings.Join(names, ", "), enterPackage, functions, strings.Join(append(offers, takes...), "\n")), layer
}

// Formatted gives the text of each file that Format's script has formatted, by path.
func Formatted(written []patch.Change) map[string]string {
	texts := map[string]string{}
	for _, change := range written {
		if text, isResult := strings.CutSuffix(change.After, formattedMark); isResult && change.IsText() {
			texts[change.Path] = text
		}
	}
	return texts
}

var (
	generatedPath   = lazy.Regexp(`(?:^|/)__snapshots__/|[.-]lock\.(?:json|yaml)$|\.min\.\w+$`)
	generatedHeader = lazy.Regexp(`\A(?:.*\n){0,9}\W*(?:@generated\b|.*[Gg]enerated .*DO NOT EDIT)`)
)

// IsBorrowed reports whether a file is other people's code or a program's output, which nobody formats or writes tests for.
func IsBorrowed(change patch.Change) bool {
	return foreign().MatchString(change.Path) || generatedPath().MatchString(change.Path) || generatedHeader().MatchString(change.After)
}

func formatterOf(change patch.Change, tools []Tool) (tool Tool, command string) {
	if change.Deleted || change.Ignored || !change.IsText() || change.After == change.Before || len(change.After) > maxFormattedSize || IsBorrowed(change) {
		return tool, ""
	}
	var names []string
	for _, f := range formatters {
		if f.suits().MatchString(change.Path) {
			names = append(names, f.tool)
		}
	}
	tool, found := nearest(tools, change.Path, names...)
	if !found {
		return tool, ""
	}
	return tool, formatters[slices.IndexFunc(formatters, func(f formatter) bool { return f.tool == tool.Name })].command
}
