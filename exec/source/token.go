package source

// Class says what sort of thing a token is.
type Class uint8

// The classes of tokens.
const (
	Word    Class = iota // a name or keyword
	Number               // in any base, with its suffix
	Symbol               // an operator or punctuation
	Bracket              // an opening one
	Quote                // opens a string, a regular expression or a JSX element
	Hole                 // opens code within one of those
	Close                // closes any of the last three
	Text                 // a string's content, up to the end of a line
	Format               // what follows the code in a hole, such as :02
	Opaque               // anything else, such as a tag's name or a directive
)

// Token is a piece of one line.
type Token struct {
	Text      string
	Start     int // in bytes
	Line      int // from 1
	Pair      int // the token that closes or opens this one; for others, its own index
	Statement int // the innermost that holds it, or -1
	Class     Class
	Fresh     bool // a line end comes before it, outside any string and with no backslash
	Type      bool // part of a type or signature
}

// End is the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// At is a token's text if it is plain code, and otherwise "", as it is outside the file.
func (f *File) At(i int) string {
	if i < 0 || i >= len(f.Tokens) || f.Tokens[i].Class > Bracket && f.Tokens[i].Class != Close {
		return ""
	}
	return f.Tokens[i].Text
}

// Is reports whether a token's text is in a list, as for Among.
func (f *File) Is(i int, list string) bool { return Among(f.At(i), list) }

// Has reports whether there is such a token, and of this class.
func (f *File) Has(i int, class Class) bool {
	return i >= 0 && i < len(f.Tokens) && f.Tokens[i].Class == class
}

// Next is the token after i and all that i opens.
func (f *File) Next(i int) int { return max(i, f.Tokens[i].Pair) + 1 }

// Find gives the first token outside brackets that is in the list, or else end.
func (f *File) Find(first, end int, list string) int {
	for i := first; i < end; i = f.Next(i) {
		if f.Is(i, list) && !f.Tokens[i].Type {
			return i
		}
	}
	return end
}

// Span is the text of the tokens from first up to end.
func (f *File) Span(first, end int) string {
	if first >= end {
		return ""
	}
	return f.Text[f.Tokens[first].Start:f.Tokens[end-1].End()]
}

// Touches reports whether nothing lies between a token and the one before it.
func (f *File) Touches(i int) bool {
	return i > 0 && i < len(f.Tokens) && f.Tokens[i-1].End() == f.Tokens[i].Start
}

// The keywords after which a value is still to come.
const leadingWords = "return throw raise yield await new delete typeof instanceof in is not and or if elif else while for " +
	"case do const let var export default extends implements as satisfies keyof lambda assert import"

// EndsValue reports whether a value can end with this token, so that an operator after it has two operands.
func (f *File) EndsValue(i int) bool {
	switch {
	case f.Has(i, Word):
		return f.Is(i-1, ". ?.") || !f.Is(i, leadingWords)
	case f.Has(i, Symbol):
		return f.Tokens[i].Type && f.Is(i, "> >> >>>") || f.Touches(i) && f.Is(i, "++ -- !") && (f.Has(i-1, Word) || f.Has(i-1, Close))
	}
	return f.Has(i, Number) || f.Has(i, Close) || f.Has(i, Opaque)
}

func (f *File) markType(first, end int) {
	for i := first; i < end; i++ {
		f.Tokens[i].Type = true
	}
}
