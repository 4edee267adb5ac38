package reply

import (
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// Move renames the file From to To, or deletes it if To is "".
type Move struct{ From, To string }

const (
	movesInfo = "files"
	movesForm = "in a block that opens with ```files, write one `delete PATH` or `rename OLD -> NEW` a line"
	// A path is in Go's quotes, or holds no arrow.
	movePath = `("(?:[^"\\]|\\.)+"|(?:[^>→]*[^\s>→]))`
)

var (
	deleteLine = lazy.Regexp(`^(?i:delete)\s+` + movePath + `$`)
	renameLine = lazy.Regexp(`^(?i:rename)\s+` + movePath + `\s*(?:->|→)\s*` + movePath + `$`)
	bareName   = lazy.Regexp(`^[\pL\pN_./-]+$`)
)

// takeMoves takes all the lines of a block or none, since they may depend on each other.
func (r *reader) takeMoves(b block) {
	if b.ending == cutOff {
		r.endsInside(b, movesForm)
		return
	}
	var moves []Move
	for line := range strings.Lines(r.body(b)) {
		if isBlank(line) {
			continue
		}
		move, ok := parseMove(strings.TrimSpace(line))
		if !ok {
			r.problem("%.80q deletes or renames no file, so its block was not taken; %s.", strings.TrimSpace(line), movesForm)
			return
		}
		moves = append(moves, move)
	}
	r.Moves = append(r.Moves, moves...)
	r.remove(b)
}

func parseMove(line string) (Move, bool) {
	if m := deleteLine().FindStringSubmatch(line); m != nil {
		from := movedPath(m[1])
		return Move{From: from}, from != ""
	}
	if m := renameLine().FindStringSubmatch(line); m != nil {
		move := Move{movedPath(m[1]), movedPath(m[2])}
		return move, move.From != "" && move.To != ""
	}
	return Move{}, false
}

// movedPath returns a path without its quotes, or "" for a placeholder.
func movedPath(s string) string {
	if exact, err := strconv.Unquote(s); err == nil && s[0] == '"' {
		return exact
	}
	if s = unwrap(s); placeholderPath().MatchString(s) || s == "OLD" || s == "NEW" {
		return ""
	}
	return s
}

// FormatMoves writes the block from which Read returns the same moves, or "" for none.
func FormatMoves(moves []Move) string {
	if len(moves) == 0 {
		return ""
	}
	written := func(path string) string {
		if bareName().MatchString(path) && movedPath(path) == path {
			return path
		}
		return strconv.Quote(path)
	}
	var lines []string
	for _, m := range moves {
		if m.To == "" {
			lines = append(lines, "delete "+written(m.From))
		} else {
			lines = append(lines, "rename "+written(m.From)+" -> "+written(m.To))
		}
	}
	return Fence(movesInfo, strings.Join(lines, "\n"))
}
