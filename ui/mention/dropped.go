package mention

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"teamtui/exec/picture"
	"teamtui/internal/lazy"
)

var (
	word    = lazy.Regexp(`(?:'[^']*'|"[^"]*"|\\.|\S)+`)
	quoting = lazy.Regexp(`'([^']*)'|"([^"]*)"|\\(.)`)
)

// Dropped turns a paste that is only the paths of pictures, as when they are dragged onto a terminal, into their mentions.
// It returns any other paste as it is. before is the text that the paste follows.
func Dropped(before, paste string) string {
	const longestDrop = 8 << 10
	paths := []string{strings.TrimSpace(paste)}
	if len(paste) > longestDrop || AtEnd(before) != "" || !strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(paths[0], `'"`), "file://"), "/") {
		return paste
	}
	if pictureAt(paths[0]) == "" { // most terminals quote each path as a shell would
		paths = unquoted(paste)
	}
	mentions := ""
	for _, path := range paths {
		if path = pictureAt(path); path == "" {
			return paste
		}
		mentions += Of(path) + " "
	}
	if mentions == "" {
		return paste
	} else if before != "" && strings.TrimRight(before, " \n") == before {
		return " " + mentions
	}
	return mentions
}

func unquoted(text string) (words []string) {
	for _, quoted := range word().FindAllString(text, -1) {
		words = append(words, quoting().ReplaceAllString(quoted, "$1$2$3"))
	}
	return words
}

// pictureAt is "" unless a path, or a file's address, is that of a picture that can be mentioned.
func pictureAt(path string) string {
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		path = address.Path
	}
	if !filepath.IsAbs(path) || !picture.IsFile(path) || strings.ContainsAny(path, "\"\n") {
		return ""
	} else if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}
