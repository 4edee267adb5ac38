package breaks

import (
	"cmp"
	"slices"

	"teamtui/exec/source"
)

// ordered gives every statement's best fault before any one's second, and takes the functions in turn.
func (m *maker) ordered() []fault {
	slices.SortStableFunc(m.faults, func(a, b fault) int { return cmp.Compare(a.rule, b.rule) })
	m.limitTelling()
	type owner struct{ statement, line int }
	type turn struct {
		function     *source.Function
		stage, round int
	}
	type placed struct {
		fault
		stage, round, turn int
	}
	var all []placed
	rounds, turns := map[owner]int{}, map[turn]int{}
	for _, f := range m.faults {
		key := owner{statement: f.statement}
		if f.statement < 0 {
			key.line = f.line
		}
		if f.rule == endless && rounds[key] > 0 {
			continue
		}
		p := placed{fault: f, stage: stageOf(f.rule), round: rounds[key]}
		t := turn{m.statementOf(f.token).Function, p.stage, p.round}
		p.turn = turns[t]
		rounds[key]++
		turns[t]++
		all = append(all, p)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.stage-b.stage, a.round-b.round, a.turn-b.turn) })
	faults := make([]fault, len(all))
	for i, p := range all {
		faults[i] = p.fault
	}
	return faults
}

// stageOf holds back the rules that seldom prove anything.
func stageOf(r rule) int { return max(0, int(r)-int(crashing)+1) }
