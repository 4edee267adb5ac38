// Package retrieval says what a text is about, in English or Chinese, and how well it
// answers a request. Callers store what Terms and Wording yield, so a change to
// either is a change to their formats.
package retrieval

import "math"

const (
	typicalLength = 12  // terms in a text
	commonWeight  = 0.3 // of a common word, where any other term has 1, which makes a text relevant
)

// Match scores one text against a request by BM25, with each term counted once.
type Match struct {
	Relevance float64
	evidence  float64 // leaves rarity out, since a store of few texts cannot tell which words are rare
}

// Rarity is the worth of a term that some of the stored texts have.
func Rarity(having, stored int) float64 {
	return math.Log(1 + (float64(stored-having)+0.5)/(float64(having)+0.5))
}

// Credit counts a term that the request shares with a text of length terms.
// An emphasis below 1 lowers the term's part in ranking alone.
func (m *Match) Credit(term string, rarity, emphasis float64, length int) {
	weight := 1.0
	if common()[term] {
		weight = commonWeight
	}
	m.evidence += weight
	weight *= emphasis
	const k1, b = 1.2, 0.75
	m.Relevance += rarity * weight * (k1 + 1) / (weight + k1*(1-b+b*float64(length)/typicalLength))
}

// Relevant reports whether the text shares one specific term with the request, or several common ones.
func (m *Match) Relevant() bool { return m.evidence >= 1 }

// Score ranks what is remembered by its relevance and importance, each from 0 to 1, and by its age in half-lives.
func Score(relevance, importance, age float64) float64 {
	return 0.6*relevance + 0.25*importance + 0.15*math.Exp2(-age)
}
