package headless

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/exec/grant"
)

const maxDecisionSize = 64 << 20

type line struct {
	text string
	last bool
	err  error
}

// lineReader reads a line only when one is asked for, so that a decision sent
// early waits for its gate, and a run in the background does not touch the terminal.
type lineReader struct {
	wanted       chan struct{}
	lines        chan line
	asked, ended bool
}

func newLineReader(ctx context.Context, input io.Reader) *lineReader {
	r := &lineReader{wanted: make(chan struct{}, 1), lines: make(chan line, 1)}
	go func() {
		scanner := bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(nil, maxDecisionSize)
		for {
			select {
			case <-r.wanted:
				more := scanner.Scan()
				r.lines <- line{text: scanner.Text(), last: !more, err: scanner.Err()}
			case <-ctx.Done():
				return
			}
		}
	}()
	return r
}

func (r *lineReader) next() <-chan line {
	if !r.asked && !r.ended {
		r.asked = true
		r.wanted <- struct{}{}
	}
	return r.lines
}

func (r *lineReader) took(l line) line {
	r.asked, r.ended = false, l.last
	return l
}

// decision is a line of input.
type decision struct {
	Gate     string   `json:"gate"`
	Decision string   `json:"decision"`
	Text     *string  `json:"text"`
	Except   []string `json:"except"` // files that an approval leaves out
	Items    []string `json:"items"`  // what to send, where a name has spaces
}

var shortDecisions = map[string]string{
	"a": "approve", "y": "approve", "accept": "approve", "A": "always", "r": "reject", "k": "keep", "p": "pick", "g": "grant", "G": "grant-always",
	"t": "tick", "s": "send", "c": "check",
}

func (f *Follower) decide(ctx context.Context, state *engine.State, input line) error {
	text := strings.TrimSpace(input.text)
	if input.err != nil {
		return fmt.Errorf("cannot read decisions: %w; a line may have up to %d MB", input.err, maxDecisionSize>>20)
	} else if text == "" {
		return nil
	}
	var d decision
	if gate := state.Gates[0]; gate.Kind == orders.MoveGate && isBareMove(text, f.Printer.JSON) {
		d = decision{Gate: gate.ID, Decision: "move", Text: &text}
	} else if f.Printer.JSON || text[0] == '{' {
		if err := json.Unmarshal([]byte(text), &d); err != nil {
			return fmt.Errorf(`a decision is one line such as {"gate":%q,"decision":"approve"}: %w`, state.Gates[0].ID, err)
		}
	} else {
		word, reason, _ := strings.Cut(text, " ")
		d = decision{Gate: state.Gates[0].ID, Decision: cmp.Or(shortDecisions[word], word), Text: &reason}
		if strings.EqualFold(word, "edit") || (d.Decision == "approve" || d.Decision == "always") && reason != "" {
			return errors.New("answer with a, A, or r and a reason; to edit, use `teamtui resume` or a line of JSON")
		}
	}
	decisions, err := d.meaning()
	if err != nil {
		return err
	}
	return f.session.Decide(ctx, decisions...)
}

func (d decision) meaning() ([]app.Decision, error) {
	text, approve := *cmp.Or(d.Text, new(string)), app.Approve{Gate: d.Gate}
	switch verb := strings.ToLower(strings.TrimSpace(d.Decision)); verb {
	case "grant", "grant-always":
		g, err := grant.Parse(text)
		return []app.Decision{app.Grant{Gate: d.Gate, Grant: g, Always: verb == "grant-always"}}, err
	case "approve", "always":
		return []app.Decision{app.Approve{Gate: d.Gate, Always: verb == "always", Except: d.Except}}, nil
	case "keep":
		return []app.Decision{app.Keep{Gate: d.Gate}}, nil
	case "promote":
		name, description, _ := strings.Cut(strings.TrimSpace(text), " ")
		return []app.Decision{app.Promote{Name: name, Description: description}}, nil
	case "pick":
		return []app.Decision{app.Order(orders.Choose{Gate: d.Gate, Candidate: strings.TrimSpace(text)}), approve}, nil
	case "move":
		return []app.Decision{app.Order(orders.Move{Gate: d.Gate, Text: text})}, nil
	case "tick":
		return []app.Decision{app.Order(orders.Tick{Gate: d.Gate, Name: strings.TrimSpace(text)})}, nil
	case "check":
		return []app.Decision{app.Order(orders.Recheck{})}, nil
	case "send":
		names := strings.Fields(strings.ReplaceAll(text, ",", " "))
		return []app.Decision{app.Order(orders.Send{Gate: d.Gate, Names: append(names, d.Items...)})}, nil
	case "reject":
		return []app.Decision{app.Reject{Gate: d.Gate, Reason: text}}, nil
	case "edit":
		if strings.TrimSpace(text) == "" {
			return nil, errors.New(`an edit needs the whole handoff in "text"`)
		}
		return []app.Decision{app.Rewrite{Gate: d.Gate, Text: text}, approve}, nil
	}
	return nil, fmt.Errorf("the decision %q is unknown; use approve, always, edit, reject, keep, pick, move, tick, send, check, promote, grant or grant-always", d.Decision)
}
