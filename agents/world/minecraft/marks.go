package minecraft

import (
	"strings"

	"teamtui/agents/world"
)

const botMark = '@'

// mark is how a map shows the blocks whose names end in one way. Marks are ASCII, which has one width in every terminal.
type mark struct {
	ending string
	letter byte
	style  world.Style
}

// The first that fits counts.
var blockMarks = [...]mark{
	{"air", ' ', ""}, {"_log", 'T', world.Warning}, {"_leaves", '*', world.Success}, {"grass_block", ',', world.Success},
	{"dirt", ':', world.Warning}, {"sand", ':', world.Warning}, {"water", '~', world.Accent}, {"lava", '!', world.Danger},
	{"coal_ore", 'c', ""}, {"copper_ore", 'u', world.Warning}, {"iron_ore", 'i', world.Title}, {"gold_ore", 'g', world.Warning},
	{"redstone_ore", 'r', world.Danger}, {"diamond_ore", 'D', world.Accent},
	{"stone", '.', world.Muted}, {"deepslate", '.', world.Muted}, {"bedrock", '=', world.Muted}, {"", '#', ""},
}

// marks draws a map of blocks' names, with the bot in the middle.
func marks(names [][]string) (lines []string) {
	for y, row := range names {
		line := make([]byte, len(row))
		for x, name := range row {
			for _, m := range blockMarks {
				if strings.HasSuffix(name, m.ending) {
					line[x] = m.letter
					break
				}
			}
		}
		if y == len(names)/2 && len(line) > 0 {
			line[len(line)/2] = botMark
		}
		lines = append(lines, string(line))
	}
	return lines
}

// mapRows styles the middle of a map.
func mapRows(lines []string, width, height int) (rows column) {
	for _, line := range middle(lines, height) {
		var row world.Row
		for _, letter := range middle([]byte(line), width) {
			style := world.Danger // the bot's
			for _, m := range blockMarks {
				if m.letter == letter {
					style = m.style
				}
			}
			row = row.Add(world.Span{Text: string(letter), Style: style})
		}
		rows = append(rows, row)
	}
	return rows
}

func middle[T any](all []T, most int) []T {
	margin := max(len(all)-most, 0) / 2
	return all[margin : len(all)-margin]
}
