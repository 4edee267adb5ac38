package reply

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// Quote is a block of a reply: text that the model shows or delivers, rather than says.
type Quote struct {
	Span
	// Body and Language are set for a closed, unmarked block that names no file.
	Body     Span
	Language string
}

// Quotes returns a text's blocks in order, each from the start of its first line to the end of its last.
func Quotes(text string) []Quote {
	p := newPage(text)
	starts := make([]int, len(p.lines)+1)
	starts[len(p.lines)] = len(text) + 1
	for i := len(p.lines) - 1; i >= 0; i-- { // from the end, since the page has dropped a BOM
		starts[i] = starts[i+1] - len(p.lines[i]) - 1
	}
	var quotes []Quote
	for _, b := range p.blocks() {
		quote := Quote{Span: Span{starts[b.open], starts[b.last+1] - 1}}
		if b.kind == proseBlock && b.ending == closed && b.path == "" {
			quote.Body, quote.Language = Span{starts[b.open+1], starts[b.close]}, b.lang
		}
		quotes = append(quotes, quote)
	}
	return quotes
}
