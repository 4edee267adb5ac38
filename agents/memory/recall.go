package memory

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/retrieval"
)

const (
	secondsADay       = 24 * 60 * 60
	halfLifeDays      = 90
	topicWeight       = 0.7 // of a term of the topic, in ranking
	standingRelevance = 0.7 // the least that a standing lesson has, where the best match has 1
	maxMisfits        = 20  // lessons that are passed over for their size before a budget counts as full
)

// candidate is a lesson that shares something with the request.
type candidate struct {
	posting
	retrieval.Match
	id       int
	standing bool
	score    float64
}

// Recall gives each role its best lessons for a request, the best first, within a budget of tokens for each.
// A lesson must be relevant, unless it is the project's own and of the top importance.
func (s *Store) Recall(project, request string, roles []string, budget int) (map[string][]Lesson, error) {
	given := map[string][]Lesson{}
	err := s.view(func(sh *shelf) error {
		ranked := rank(sh.candidates(project, request), time.Now())
		for _, role := range roles {
			lessons, err := sh.fill(ranked, roleCode(role), budget)
			if err != nil {
				return err
			} else if len(lessons) > 0 {
				given[role] = lessons
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return given, nil
}

func (sh *shelf) candidates(project, request string) []candidate {
	var found []candidate
	places := map[int]int{}
	var hits []int
	stored := int(sh.lessons.Sequence())
	for _, term := range append(retrieval.Terms(request), standing) {
		hits = hits[:0]
		for _, scope := range slices.Compact([]string{"", project}) {
			prefix, cursor := []byte(termPrefix(scope, term)), sh.index.Cursor()
			for key, value := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, value = cursor.Next() {
				id := idOf(key)
				place, seen := places[id]
				if !seen {
					place, places[id] = len(found), len(found)
					found = append(found, candidate{id: id})
				}
				found[place].posting = decodePosting(value)
				hits = append(hits, place)
			}
		}
		rarity := retrieval.Rarity(len(hits), stored)
		for _, place := range hits {
			found[place].credit(term, rarity)
		}
	}
	return found
}

func (c *candidate) credit(term string, rarity float64) {
	if term == standing {
		c.standing = true
		return
	}
	emphasis := 1.0
	if c.inText == 0 {
		emphasis = topicWeight
	}
	c.Credit(term, rarity, emphasis, int(c.length))
}

// rank puts the project's standing lessons below the closest matches and above
// the looser ones, so that neither kind crowds the other out of a budget.
func rank(found []candidate, now time.Time) []candidate {
	found = slices.DeleteFunc(found, func(c candidate) bool { return !c.standing && !c.Relevant() })
	best := math.SmallestNonzeroFloat64
	for _, c := range found {
		best = max(best, c.Relevance)
	}
	for i, c := range found {
		age := max(float64(now.Unix()/secondsADay)-float64(c.day), 0)
		relevance := c.Relevance / best
		if c.standing {
			relevance = max(relevance, standingRelevance)
		}
		found[i].score = retrieval.Score(relevance, float64(c.importance)/topImportance, age/halfLifeDays)
	}
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), b.id-a.id) })
	return found
}

func (sh *shelf) fill(ranked []candidate, role uint32, budget int) (lessons []Lesson, err error) {
	misfits := 0
	said := map[string]bool{} // the user and the project may hold the same lesson
	for _, c := range ranked {
		if c.role != 0 && c.role != role {
			continue
		}
		l, err := sh.get(c.id)
		if err != nil {
			return nil, err
		}
		cost, gist := model.EstimateTokens(model.Request{Messages: []model.Message{{Content: l.Text}}}), retrieval.Wording(l.Text)
		if cost <= budget && !said[gist] {
			lessons, budget, said[gist] = append(lessons, l), budget-cost, true
		} else if misfits++; misfits == maxMisfits {
			break
		}
	}
	return lessons, nil
}
