package secret

import (
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"teamtui/internal/lazy"
)

const (
	mostFiles        = 2000    // beside the secret ones, which are all read
	mostBytes        = 8 << 20 // of those files together
	mostBytesOfFile  = 1 << 20
	mostValuesOfFile = 1000
	longestValue     = 8 << 10 // anything longer is an image or the like
	// A file that was written this lately may be written again under the same time.
	clockStep = 2 * time.Second
)

// stamp tells whether a file has changed since it was read.
type stamp struct {
	size     int64
	modified time.Time
}

// LearnFiles learns from those of the private files that have changed since it last saw them. Paths are
// relative to dir, or absolute. Of very many it reads the secret ones and then those nearest the top.
func (v *Vault) LearnFiles(dir string, paths []string) {
	v.learning.Lock()
	defer v.learning.Unlock()
	if !slices.Equal(paths, v.offered) {
		v.offered = slices.Clone(paths)
		v.secretFiles, v.otherFiles = likeliest(paths)
	}
	room := int64(mostBytes)
	for i, name := range slices.Concat(v.secretFiles, v.otherFiles) {
		full := name
		if !filepath.IsAbs(name) {
			full = filepath.Join(dir, name)
		}
		info, err := os.Stat(full)
		if err != nil || !info.Mode().IsRegular() { // opening a pipe would wait for ever
			continue
		}
		if size := min(info.Size(), mostBytesOfFile); i >= len(v.secretFiles) {
			if size > room {
				continue
			}
			room -= size
		}
		now := stamp{info.Size(), info.ModTime()}
		if v.read[full] == now {
			continue
		}
		isSettled := time.Since(now.modified).Abs() > clockStep
		if content, err := readHead(full); err == nil {
			if v.Learn(name, content); isSettled {
				v.read[full] = now
			}
		}
	}
}

func likeliest(paths []string) (secrets, others []string) {
	const deepest = 8
	var byRank [2 * deepest][]string
	for _, name := range paths {
		depth := min(strings.Count(name, "/"), deepest-1)
		switch kind := kindOf(name); {
		case IsFile(name), filepath.IsAbs(name):
			secrets = append(secrets, name)
		case strings.HasPrefix(path.Base(name), "."):
			byRank[0] = append(byRank[0], name)
		case kind == settings:
			byRank[1+depth] = append(byRank[1+depth], name)
		case kind != opaque:
			byRank[min(3+2*depth, len(byRank)-1)] = append(byRank[min(3+2*depth, len(byRank)-1)], name)
		}
	}
	for _, names := range byRank {
		others = append(others, names[:min(len(names), mostFiles-len(others))]...)
	}
	return secrets, others
}

func readHead(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, mostBytesOfFile))
}

// Learn masks from now on the values in a private file whose keys name a token, a key or a password.
func (v *Vault) Learn(name string, content []byte) {
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	// Fixed-width exports pad with NUL, and UTF-16 may lack its mark.
	text := strings.ReplaceAll(string(content), "\x00", "")
	if len(text) < len(content) && !utf8.ValidString(text) {
		return
	}
	text = strings.ReplaceAll(strings.ReplaceAll(withoutColours(text).text, "\r\n", "\n"), "\r", "\n")
	found := secretsIn(name, text)
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, s := range found[:min(len(found), mostValuesOfFile)] {
		s.Private = true
		v.addSpellings(s)
	}
}

// addSpellings also adds a value as programs print it in JSON and in addresses. It needs mu.
func (v *Vault) addSpellings(s secret) {
	quoted := strconv.Quote(s.Value)
	for _, spelling := range []string{s.Value, quoted[1 : len(quoted)-1], escaped(s.Value), url.QueryEscape(s.Value)} {
		s.Value = spelling
		v.add(s)
	}
}

var (
	schemeForm    = lazy.Regexp(`(?i)^(?:basic|bearer|token) +`)
	randomRunForm = lazy.Regexp(`[\w+-]{16,}`)
	// These programs take a password after an option of one letter, which does not name it.
	optionForm = lazy.Regexp(`\b(?:(?i:mysql|mariadb)[^\n|;&]*? -[pP]|(?i:sshpass +-p) *|(?i:redis-cli[^\n|;&]*? -a) +|` +
		`(?i:curl[^\n|;&]*? (?:-u|--user)) +["']?[^\s:]*:)["']?([^\s"']+)`)
)

// secretsIn lists the surest first.
func secretsIn(name, text string) []secret {
	var sure, others []secret
	isSecret, kind := IsFile(name), kindOf(name)
	spans := findPrivateKeys(text)
	if isSecret {
		spans = append(spans, findByRules(text)...)
	}
	for _, s := range spans {
		sure = append(sure, valueOf("", text[s.start:s.end])...)
	}
	for _, login := range findLogins(text) {
		value := text[login.start:login.end]
		decoded, _ := url.PathUnescape(value)
		sure = append(append(sure, valueOf(login.user, value)...), valueOf(login.user, decoded)...)
	}
	sure = append(sure, inOptions(text)...)
	for _, p := range pairsIn(text, kind, isSecret) {
		if scheme := schemeForm().FindString(p.value); scheme != "" {
			p.before, p.value = scheme, p.value[len(scheme):]
		}
		switch {
		case len(sure) >= mostValuesOfFile:
		case strings.Contains(p.value, "PRIVATE KEY"): // its lines are known, and its first and last are no secret
		case p.certainty == certain:
			sure = append(sure, valueOf(p.before, p.value)...)
		case p.certainty == possible:
			sure = append(sure, doubtful(p, isSecret)...)
		case isSecret:
			others = append(others, unnamed(p)...)
		}
	}
	return append(sure, others...)
}

func inOptions(text string) (found []secret) {
	for line := range strings.Lines(text) {
		if len(line) <= longestValue && strings.Contains(line, " -") { // the pattern is too slow for every line
			for _, match := range optionForm().FindAllStringSubmatch(line, -1) {
				found = append(found, valueOf("", match[1])...)
			}
		}
	}
	return found
}

// valueOf says where a value is masked: everywhere, or only after what stands before it, or nowhere.
func valueOf(before, value string) []secret {
	if len(value) <= longestValue && !isPlaceholder(value) && isDistinctive(value) {
		return []secret{{Value: value, Everywhere: true}}
	}
	return onlyAfter(before, value)
}

func onlyAfter(before, value string) []secret {
	before = strings.Trim(before, separators)
	isCode := strings.EqualFold(before, value) // as password=password is
	if before == "" || isCode || len(value) > longestValue || isPlaceholder(value) {
		return nil
	}
	return []secret{{Value: value, Keys: []string{before}}}
}

// doubtful judges a value whose key may name something else, such as a count of tokens or the key of a cache in CI.
func doubtful(p pair, isSecret bool) []secret {
	switch {
	case strings.Trim(p.value, "0123456789.") == "" && len(p.value) < gramSize:
		return nil
	case isSecret:
		return valueOf(p.before, p.value)
	case strings.EqualFold(strings.TrimSpace(p.before), "key:") && (isPlain(p.value) || !isDistinctive(p.value)):
		return nil
	case isWords(p.value):
		return onlyAfter(p.before, p.value)
	}
	return valueOf(p.before, p.value)
}

// unnamed judges a value of a secret file whose key says nothing, such as the address of a webhook.
func unnamed(p pair) (found []secret) {
	for _, run := range randomRunForm().FindAllString(p.value, -1) {
		if looksRandom(run) {
			found = append(found, valueOf("", run)...)
		}
	}
	if found != nil || isPlain(p.value) || len(p.value) < gramSize || strings.Contains(p.value, "://") {
		return found
	}
	return onlyAfter(p.before, p.value)
}
