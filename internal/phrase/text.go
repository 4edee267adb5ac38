package phrase

import (
	"fmt"
	"strings"
	"unicode"
)

const titleLength = 60 // letters

// Paragraphs joins the texts that are not blank.
func Paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// Bullets is a markdown list.
func Bullets(items []string) string { return "- " + strings.Join(items, "\n- ") }

// Listed names the first few items, and counts the rest.
func Listed(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// Excerpt keeps the head, where the first error is, and more of the tail, where the summary is.
func Excerpt(output string, bytes int) string {
	output = strings.TrimSpace(output)
	if len(output) <= bytes {
		return output
	}
	head, tail := output[:bytes/4], output[len(output)-bytes*3/4:]
	return strings.ToValidUTF8(head+"\n[… output left out …]\n"+tail, "")
}

// Title is the start of a text, in one short line.
func Title(text string) string { return FirstLine(text, titleLength) }

// FirstLine has at most so many letters.
func FirstLine(text string, letters int) string {
	line, _, _ := strings.Cut(text, "\n")
	if runes := []rune(strings.TrimSpace(line)); len(runes) > letters {
		// Half a pasted key would escape being masked, so no word of ASCII is cut.
		return strings.TrimRightFunc(string(runes[:letters-1]), func(r rune) bool { return r > ' ' && r <= '~' }) + "…"
	}
	return strings.TrimSpace(line)
}

// LastLine is the last that is not blank.
func LastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// Trim drops the space around a text, but for the indent of the first of several lines, which pasted code needs.
func Trim(text string) string {
	bare := strings.TrimSpace(text)
	if !strings.Contains(bare, "\n") {
		return bare
	}
	lead := LeadingSpace(text)
	return lead[strings.LastIndexAny(lead, "\r\n")+1:] + bare
}

// LeadingSpace is what stands before the first letter.
func LeadingSpace(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
}
