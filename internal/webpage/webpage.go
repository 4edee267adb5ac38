// Package webpage builds one HTML file that needs nothing else. Opened, it runs no script and fetches nothing.
//
// Every string that it is given is text: markup in it is shown as written, and invisible
// characters are made visible. The caller masks secrets first.
package webpage

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"teamtui/internal/visible"
)

const (
	policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

	fewestListed = 4 // a page with fewer sections needs no list of them
)

//go:embed page.css
var stylesheet string

// Part is a piece of a page. The zero Part shows nothing.
type Part struct{ html string }

// Section is parts under a heading. One with nothing to show is left out.
type Section struct {
	Heading string
	Parts   []Part
}

// Page is a whole file.
type Page struct {
	Title    string
	Subtitle string
	Sections []Section
}

// HTML returns the file, in UTF-8.
func (p Page) HTML() []byte {
	var links []string
	var sections strings.Builder
	for i, section := range p.Sections {
		body := Join(section.Parts...).html
		switch {
		case body == "":
		case section.Heading == "":
			fmt.Fprintf(&sections, "<section>\n%s</section>\n", body)
		default:
			links = append(links, fmt.Sprintf(`<a href="#s%d">%s</a>`, i, line(section.Heading)))
			fmt.Fprintf(&sections, "<section id=\"s%d\">\n<h2>%s</h2>\n%s</section>\n", i, line(section.Heading), body)
		}
	}
	header := "<h1>" + line(p.Title) + "</h1>\n" + Note(p.Subtitle).html
	if len(links) >= fewestListed {
		header += "<nav>" + strings.Join(links, "\n") + "</nav>\n"
	}
	return fmt.Appendf(nil, `<!doctype html>
<html lang="%s">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
</head>
<body>
<header>
%s</header>
<main>
%s</main>
</body>
</html>
`, languageOf(header+sections.String()), policy, line(p.Title), stylesheet, header, sections.String())
}

// languageOf tells the browser which forms of Han characters to draw, since it might else pick Japanese ones.
func languageOf(text string) string {
	has := func(script *unicode.RangeTable) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(script, r) })
	}
	switch {
	case has(unicode.Hiragana):
		return "ja"
	case has(unicode.Han):
		return "zh-CN"
	}
	return "en"
}

func line(text string) string  { return html.EscapeString(visible.Line(text)) }
func lines(text string) string { return html.EscapeString(visible.Text(text)) }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Join makes one part of several.
func Join(parts ...Part) Part {
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(part.html)
	}
	return Part{all.String()}
}

// Text is a paragraph that keeps its line breaks and spaces.
func Text(text string) Part { return paragraph("text", text) }

// Note is Text in small, dim letters.
func Note(text string) Part { return paragraph("text note", text) }

// Warning is Text that stands out.
func Warning(text string) Part { return paragraph("text warning", text) }

func paragraph(class, text string) Part {
	if isBlank(text) {
		return Part{}
	}
	return Part{fmt.Sprintf("<p class=\"%s\">%s</p>\n", class, lines(strings.Trim(text, "\r\n")))}
}

// Titled is parts under a small heading, or nothing if they show nothing.
func Titled(heading string, parts ...Part) Part {
	return around("<h3>"+line(heading)+"</h3>\n", parts, "")
}

// Folded is parts that a click on their summary shows, or nothing if they show nothing. They are printed unfolded.
func Folded(summary string, parts ...Part) Part {
	return around("<details>\n<summary>"+line(summary)+"</summary>\n", parts, "</details>\n")
}

func around(before string, parts []Part, after string) Part {
	body := Join(parts...).html
	if body == "" {
		return Part{}
	}
	return Part{before + body + after}
}

// Table has no header if that is empty, and shows nothing without rows.
func Table(header []string, rows [][]string) Part {
	if len(rows) == 0 {
		return Part{}
	}
	var table strings.Builder
	addRow := func(tag string, cells []string) {
		table.WriteString("<tr>")
		for _, cell := range cells {
			fmt.Fprintf(&table, `<%s class="text">%s</%[1]s>`, tag, lines(cell))
		}
		table.WriteString("</tr>\n")
	}
	if len(header) > 0 {
		table.WriteString("<thead>")
		addRow("th", header)
		table.WriteString("</thead>\n")
	}
	for _, row := range rows {
		addRow("td", row)
	}
	return Part{"<table>\n" + table.String() + "</table>\n"}
}

// Picture embeds a PNG, JPEG, GIF or WebP. Of other data it shows only the caption.
func Picture(caption string, data []byte) Part {
	kind := http.DetectContentType(data)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return Note(caption)
	}
	return Part{fmt.Sprintf("<figure>\n<img alt=\"%s\" src=\"data:%s;base64,%s\">\n<figcaption>%[1]s</figcaption>\n</figure>\n",
		line(caption), kind, base64.StdEncoding.EncodeToString(data))}
}

// Drawing holds an svg element. It is the one thing that is taken as markup, so the caller escapes the text within it.
func Drawing(svg string) Part { return Part{"<figure class=\"drawing\">\n" + svg + "</figure>\n"} }
