package secret

import (
	"encoding/csv"
	"html"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// kind is how a file is read. No parser would do: a value must be known as it is spelled in the file,
// also in a comment, and also when the file is broken or its name does not say what it is.
type kind int

const (
	settings kind = iota // KEY=value, key: value, "key": "value", <key>value</key> and their like
	code                 // the same, but only values in quotes
	table                // with a header
	netrc                // key value
	pgpass               // a password ends each line
	opaque
)

func kindOf(name string) kind {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".py", ".pyi", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".jsx", ".rb", ".php", ".go", ".rs", ".java", ".kt", ".kts", ".gradle", ".swift", ".cs", ".c", ".h", ".cpp", ".exs", ".lua", ".dart", ".r", ".html":
		return code
	case ".csv", ".tsv":
		return table
	case ".netrc", ".authinfo":
		return netrc
	case ".pgpass", ".htpasswd":
		return pgpass
	case ".pyc", ".o", ".a", ".so", ".d", ".class", ".jar", ".rlib", ".rmeta", ".wasm", ".map", ".css", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".woff", ".woff2",
		".pdf", ".zip", ".gz", ".db", ".sqlite", ".parquet", ".npy", ".bin", ".lock":
		return opaque
	}
	if strings.HasSuffix(name, "_netrc") {
		return netrc
	}
	return settings
}

// pair is a value, what stands before it, and how surely its key is a credential's.
type pair struct {
	before, value string
	certainty     certainty
}

// pairsIn lists only those that may be credentials, unless the whole file is secret.
func pairsIn(text string, kind kind, isSecret bool) (pairs []pair) {
	lines := strings.Split(text, "\n")
	switch kind {
	case table:
		return pairsInTable(text, isSecret)
	case netrc:
		fields := strings.Fields(text)
		for i := 1; i < len(fields); i++ {
			pairs = append(pairs, pair{fields[i-1], strings.Trim(fields[i], `"`), certaintyOf(fields[i-1])})
		}
	case pgpass:
		for _, line := range lines {
			if fields := strings.SplitN(line, ":", 5); len(fields) > 1 {
				pairs = append(pairs, pair{fields[len(fields)-2], fields[len(fields)-1], certain})
			}
		}
	}
	for i, line := range lines {
		isMinified := kind == code && len(line) > longestValue
		if isMinified || !isSecret && !mayName(line) {
			continue
		}
		pairs = append(pairs, pairsInLine(line, lines[i+1:], kind == code, isSecret)...)
		if word := strings.TrimSpace(line); isSecret && len(lines) <= 2 && !strings.ContainsAny(strings.TrimRight(word, "="), " =:") {
			pairs = append(pairs, pair{"", word, certain}) // a file such as master.key is its value
		}
	}
	return pairs
}

var (
	// assignmentForm is what follows a key: its quote or bracket and a sign, or only space.
	assignmentForm = lazy.Regexp(`^(?:\\?["']?\]?\s*(?:=>|:=|\?=|[=:：])|["'],|>|["']?\s)\s*`)
	// valueFieldForm follows a key that is itself a value, as in {name: TOKEN, value: …}.
	valueFieldForm = lazy.Regexp(`^["']?,?\s*["']?(?i:value)["']?\s*[:=]\s*`)
	quoteForm      = lazy.Regexp(`^(?:"""|'''|"|')`)
	commentForm    = lazy.Regexp(`\s+(?:[#;]|//).*$`)
	quotedForm     = lazy.Regexp(`^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)'|` + "`([^`]*)`|“([^”]*)”)")
	blockForm      = lazy.Regexp(`^(?:[|>][+-]?|[\[{(\\])?(?:\s*$|\s*# )`)
)

const longestBlock = 100 // in lines

// opening matches a form at the start of a line's rest. A regular expression costs by the size of its text, even so.
func opening(form lazy.Pattern, rest string) string {
	return form().FindString(rest[:min(len(rest), 100)])
}

func isInName(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' || c >= 0x80 }

func pairsInLine(line string, following []string, onlyQuoted, isSecret bool) (pairs []pair) {
	for end := 0; end < len(line); end++ {
		start := end
		for end < len(line) && isInName(line[end]) && !strings.HasPrefix(line[end:], "：") {
			end++
		}
		if start == end {
			continue
		}
		name := line[start:end]
		level := certaintyOf(name)
		if level == possible && start > 1 && line[start-1] == ' ' { // as in "API key: …"
			level = max(level, certaintyOf(line[strings.LastIndexByte(line[:start-1], ' ')+1:end]))
		}
		if level == certain || level == possible && !onlyQuoted || isSecret {
			a := assignment{name: name, rest: line[end:min(end+longestValue, len(line))], level: level, onlyQuoted: onlyQuoted}
			pairs = append(pairs, a.read(line[:start], following)...)
		}
	}
	return pairs
}

// read finds the sign after a key, and then its values. The key's line holds before and then the key.
func (a assignment) read(before string, following []string) []pair {
	a.opensLine = opensLine(before)
	withNext := a.rest
	if len(following) > 0 && len(a.rest) <= len(`",`) {
		withNext += " " + following[0]
	}
	if sign := opening(valueFieldForm, withNext); sign != "" && a.level != unlikely {
		a.name, a.sign, a.rest, a.opensLine = "value", ":", withNext[len(sign):], false
		return a.pairs()
	}
	a.sign = opening(assignmentForm, a.rest)
	a.rest = a.rest[len(a.sign):]
	switch sign := strings.Trim(a.sign, " \t\"'"); {
	case a.sign == "", sign == "," && !strings.HasSuffix(strings.TrimRight(before, ` "'`), "("): // a list of names, and no call of define
		return nil
	case sign == "": // with only a space between, it may be prose
		isProse := func(p pair) bool { return a.level != certain || isWords(p.value) || strings.Contains(p.value, " ") }
		return slices.DeleteFunc(a.pairs(), isProse)
	case a.level == unlikely:
	case a.rest == "" || opening(blockForm, a.rest) != "":
		return a.pairsBelow(indentOf(before), following)
	case a.opensLine:
		a.rest = withRestOfQuote(a.rest, following)
	}
	return a.pairs()
}

// withRestOfQuote adds the lines to which a quote stays open, and gives up on one that never closes.
func withRestOfQuote(rest string, following []string) string {
	quote := opening(quoteForm, rest)
	if quote == "" || strings.Contains(rest[len(quote):], quote) {
		return rest
	}
	last := slices.IndexFunc(following[:min(len(following), longestBlock)], func(line string) bool { return strings.Contains(line, quote) })
	return strings.Join(append([]string{rest}, following[:last+1]...), "\n")
}

// opensLine reports whether a key is the first thing of its line, so that its value runs to the end.
func opensLine(before string) bool {
	return len(before) < 80 && slices.Contains([]string{"", "export", "set"}, strings.Trim(before, " \t#;-\"'"))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// assignment is a key, its sign and the rest of its line.
type assignment struct {
	name, sign, rest      string
	level                 certainty
	onlyQuoted, opensLine bool
}

// pairs has one for each way to read the value: as it is spelled, and as a program would take it.
func (a assignment) pairs() (pairs []pair) {
	add := func(values ...string) {
		for _, value := range slices.Compact(values) {
			for line := range strings.Lines(value) {
				pairs = append(pairs, pair{a.name + a.sign, strings.TrimSpace(line), a.level})
			}
		}
	}
	rest := strings.TrimLeft(a.rest, "[ ")
	if quote := opening(quoteForm, rest); len(quote) > 1 {
		text, _, _ := strings.Cut(rest[len(quote):], quote)
		add(text)
		return pairs
	}
	isList := strings.HasPrefix(a.rest, "[")
	for quoted := quotedForm().FindStringSubmatch(rest); quoted != nil; quoted = quotedForm().FindStringSubmatch(rest) {
		spelled := strings.Join(quoted[1:], "")
		meant, err := strconv.Unquote(strings.ReplaceAll(quoted[0], `\/`, "/"))
		if err != nil {
			meant = strings.ReplaceAll(spelled, "''", "'")
		}
		if add(spelled, meant); !isList {
			return pairs
		}
		rest = strings.TrimLeft(rest[len(quoted[0]):], ", ")
	}
	if pairs != nil || a.onlyQuoted || strings.HasPrefix(rest, "{") {
		return pairs
	}
	rest = strings.TrimLeft(rest, `\"'`)
	scheme := len(opening(schemeForm, rest))
	word := rest
	if end := strings.IndexAny(rest[scheme:], " \t,;&\"'\\}]"); end >= 0 {
		word = rest[:scheme+end]
	}
	switch {
	case a.sign == ">":
		spelled, _, _ := strings.Cut(rest, "<")
		add(spelled, html.UnescapeString(spelled))
	case isList:
		add(strings.Split(strings.TrimRight(rest, "] "), ",")...)
	case !a.opensLine:
		add(word)
	default:
		whole := strings.TrimRight(commentForm().ReplaceAllString(rest, ""), ", \t")
		if add(whole); !isPlaceholder(whole) && isDistinctive(word) {
			add(word)
		}
	}
	return pairs
}

// pairsBelow reads a block of text, a list or a map that a credential's key opens.
func (a assignment) pairsBelow(indent int, lines []string) (pairs []pair) {
	for _, line := range lines[:min(len(lines), longestBlock)] {
		item := a
		item.rest, item.opensLine = strings.TrimPrefix(strings.TrimSpace(line), "- "), true
		isItem := indentOf(line) == indent && strings.HasPrefix(line[indent:], "- ")
		if !isItem && indentOf(line) <= indent && item.rest != "" {
			break
		}
		if name, value, isMap := strings.Cut(item.rest, ": "); isMap {
			if parts := words(name); len(parts) == 0 || isAboutCredential(parts[len(parts)-1]) {
				continue
			}
			item.name, item.rest, item.level = name, strings.TrimSpace(value), possible
		}
		if !hasSuffix(item.rest, ":") && !hasPrefix(item.rest, "#", "-----") {
			pairs = append(pairs, item.pairs()...)
		}
	}
	return pairs
}

// pairsInTable takes the cell to the left for what stands before a value, since its key is far away.
func pairsInTable(text string, isSecret bool) (pairs []pair) {
	const linesBeforeHeader = 5 // a title, a comment, or Excel's sep=;
	const widestSettings = 3    // a name, a value and a note
	head := text[:min(len(text), 4<<10)]
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int { return strings.Count(head, string(a)) - strings.Count(head, string(b)) })
	reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = -1, true, reader.Comma != '\t'
	var columns []int
	for rows := 0; len(pairs) < mostValuesOfFile && (columns != nil || rows <= linesBeforeHeader); rows++ {
		row, err := reader.Read()
		if err == io.EOF {
			break
		}
		for _, i := range columns {
			if i < len(row) {
				pairs = append(pairs, pair{strings.Join(row[max(i-1, 0):i], ""), strings.TrimSpace(row[i]), certain})
			}
		}
		if len(row) > 1 && len(row) <= widestSettings && !isWords(row[1]) && certaintyOf(row[0]) == certain && certaintyOf(row[1]) != certain {
			pairs = append(pairs, pair{row[0], strings.TrimSpace(row[1]), certain})
			rows = 0
			continue
		}
		if columns != nil || len(row) < 2 && strings.ContainsRune(head, reader.Comma) {
			continue
		}
		for i, name := range row {
			// In data, a column such as customer_key joins tables.
			if level := certaintyOf(name); level == certain || level == possible && isSecret {
				columns = append(columns, i)
			}
		}
	}
	return pairs
}
