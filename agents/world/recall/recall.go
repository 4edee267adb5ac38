// Package recall chooses which of a seat's memories go into a prompt that cannot hold them all.
package recall

import (
	"cmp"
	"math"
	"slices"
	"unicode"

	"teamtui/agents/model"
	"teamtui/agents/retrieval"
	"teamtui/agents/world"
	"teamtui/internal/lazy"
)

const (
	halfLife     = 100 // memories
	newsEmphasis = 0.3 // of a term of the latest news, where one of the question has 1
)

// Memory is something that a seat was told, or did, or noted.
type Memory struct {
	Text       string
	Importance int
	IsOwn      bool // its conversation has this as a reply, so it is no news
}

// Cue is what brings memories back.
type Cue struct{ Question, News string }

// A seat's memories are ranked again with each of its moves.
var termsOf = lazy.Memo(50_000, terms)

// terms adds single Chinese characters to the pairs, since in everyday speech many words are one.
func terms(text string) []string {
	all := retrieval.Terms(text)
	for _, letter := range text {
		if unicode.Is(unicode.Han, letter) {
			all = append(all, string(letter))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

type candidate struct {
	retrieval.Match
	index int
	score float64
}

// Best lists the places of the best memories that fit a budget of tokens, the oldest first.
// It passes over those for which isAtHand holds and, with onlyRelevant, those that have nothing to do with the cue.
func Best(memories []Memory, cue Cue, budget int, onlyRelevant bool, isAtHand func(int) bool) (places []int) {
	said := map[string]bool{} // what happened twice is recalled once
	for _, c := range rank(memories, cue) {
		text := memories[c.index].Text
		if cost := model.TokensIn(text) + 1; cost <= budget && !said[text] && (c.Relevant() || !onlyRelevant) {
			if said[text] = true; !isAtHand(c.index) {
				places, budget = append(places, c.index), budget-cost
			}
		}
	}
	slices.Sort(places)
	return places
}

func rank(memories []Memory, cue Cue) []candidate {
	emphasis := map[string]float64{}
	for _, term := range terms(cue.News) {
		emphasis[term] = newsEmphasis
	}
	for _, term := range terms(cue.Question) {
		emphasis[term] = 1
	}
	having, words := map[string]int{}, make([][]string, len(memories))
	for i, memory := range memories {
		words[i] = termsOf(memory.Text)
		for _, term := range words[i] {
			if emphasis[term] > 0 {
				having[term]++
			}
		}
	}
	all, best := make([]candidate, len(memories)), math.SmallestNonzeroFloat64
	for i := range all {
		for _, term := range words[i] {
			if having[term] > 0 {
				all[i].Credit(term, retrieval.Rarity(having[term], len(all)), emphasis[term], len(words[i]))
			}
		}
		all[i].index, best = i, max(best, all[i].Relevance)
	}
	for i, c := range all {
		all[i].score = retrieval.Score(c.Relevance/best, float64(memories[i].Importance)/world.Unforgettable, float64(len(all)-i)/halfLife)
	}
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), b.index-a.index) })
	return all
}
