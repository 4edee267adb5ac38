package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// Markdown repeats a margin on each line and a cell for each that it spans, so a small page could make a huge text.
const (
	maxMargins = 8
	maxSpan    = 20
)

// Read gives a page as markdown, and any other text as it is. It runs no script.
func Read(ctx context.Context, address *url.URL) (string, error) {
	a, err := get(ctx, address, http.Header{"Accept": {"text/markdown, text/html;q=0.9, */*;q=0.5"}})
	if err != nil {
		return "", err
	} else if a.status >= http.StatusMultipleChoices {
		return "", fmt.Errorf("its server answers %d %s", a.status, http.StatusText(a.status))
	}
	sniffed := http.DetectContentType(a.body)
	if !strings.HasPrefix(sniffed, "text/") {
		return "", fmt.Errorf("it is no text, but %s", sniffed)
	}
	text := a.body
	if !utf8.Valid(text) {
		encoding, _, _ := charset.DetermineEncoding(text, a.kind)
		if text, err = encoding.NewDecoder().Bytes(text); err != nil {
			return "", err
		}
	}
	page := strings.TrimPrefix(string(text), "\ufeff")
	if strings.Contains(strings.ToLower(a.kind), "html") || a.kind == "" && strings.Contains(sniffed, "html") {
		return markdownOf(ctx, page, a.address)
	}
	return page, nil
}

func markdownOf(ctx context.Context, page string, address *url.URL) (string, error) {
	content, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return "", fmt.Errorf("its HTML cannot be read: %w", err)
	}
	isMain := func(n *html.Node) bool {
		return n.Data == "main" && n.Type == html.ElementNode || dom.GetAttributeOr(n, "role", "") == "main"
	}
	for node := range content.Descendants() {
		if isMain(node) {
			content = node
			break
		}
	}
	prune(content, 0)
	tables := table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve))
	text, err := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), tables)).
		ConvertNode(content, converter.WithDomain(address.String()), converter.WithContext(ctx))
	return string(text), err
}

// prune takes out what is no part of the text.
func prune(parent *html.Node, margins int) {
	for _, node := range dom.AllChildElements(parent) {
		isInlinePicture := node.Data == "img" && strings.HasPrefix(dom.GetAttributeOr(node, "src", ""), "data:")
		if isInlinePicture || slices.Contains([]string{"nav", "svg", "template"}, node.Data) {
			parent.RemoveChild(node)
			continue
		}
		node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool {
			span, err := strconv.Atoi(a.Val)
			return (a.Key == "colspan" || a.Key == "rowspan") && (err != nil || span > maxSpan)
		})
		within := margins
		if slices.Contains([]string{"blockquote", "ul", "ol", "table"}, node.Data) {
			if within++; within > maxMargins {
				node.Data = "div"
			}
		}
		prune(node, within)
	}
}
