package engine_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/exec/picture"
	"teamtui/internal/scripted"
)

// Pictures are told apart by their widths.
func pictureOf(name string, width int, kind picture.Kind) picture.Picture {
	p := picture.Of(name, scripted.PNG(width, 1))
	p.Kind = kind
	return p
}

func (p *player) callOf(step string) engine.CallModel {
	return find(p, "call of "+step, wanted[engine.CallModel](p), func(call engine.CallModel) bool { return call.Step == step })
}

func (p *player) wantsPictures(step string, want ...int) {
	p.Helper()
	var got []int
	for _, m := range p.callOf(step).Request.Messages {
		for _, file := range m.Images {
			got = append(got, picture.SizeOf(file).X)
		}
	}
	if !slices.Equal(got, want) {
		p.Errorf("%s has the pictures %v, want %v", step, got, want)
	}
}

// look has a step's role call a tool that gives a picture.
func (p *player) look(step string, shown picture.Picture) {
	p.Helper()
	reply := p.toolCalls(fmt.Sprintf(`read_file {"path": "%d.png"}`, shown.Width))
	state, events, err := engine.Step(p.state, engine.Replied{Work: p.callOf(step).Work, Reply: paid(reply)})
	p.must(err)
	p.store(state, events)
	stage := wanted[engine.Stage](p)[0]
	p.must(p.send(engine.Staged{Work: stage.Work, Draft: stage.Draft, Answers: []engine.Answer{{Call: reply.ToolCalls[0].ID, Pictures: []picture.Picture{shown}}}}))
}

func startWithPicture(t *testing.T, request string) *player {
	t.Parallel()
	p := newPlayer(t)
	p.play("team default")
	p.must(p.send(orders.Say{Text: request, Pictures: []picture.Picture{pictureOf("mock.png", 100, "")}}))
	return p
}

func TestAPictureGoesWhereItsWordsGo(t *testing.T) {
	p := startWithPicture(t, "like @mock.png")
	p.wantsPictures("spec", 100)
	p.play("until gate spec")
	p.must(p.send(engine.Reject{Gate: p.state.Gates[0].ID, Reason: "no, @b.png", Pictures: []picture.Picture{pictureOf("b.png", 2, "")}}))
	p.wantsPictures("spec", 100, 2)
	p.must(p.send(orders.Say{Text: "@qa mind @c.png", Pictures: []picture.Picture{pictureOf("c.png", 3, "")}}))
	p.must(p.send(orders.Say{Text: "all mind @d.png", Pictures: []picture.Picture{pictureOf("d.png", 4, "")}}))
	p.wantsPictures("spec", 100, 2, 4)
	p.play("until call code")
	p.wantsPictures("code", 100, 4)
	p.wantsPictures("tests", 100, 3, 4)
}

func TestOldPicturesGoBeforeTextAndTheRequestsStays(t *testing.T) {
	p := startWithPicture(t, "like @mock.png")
	for width := 1; width <= 11; width++ {
		p.look("spec", pictureOf("shot", width, ""))
	}
	p.wantsPictures("spec", 100, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
	p.look("spec", pictureOf("shot", 12, ""))
	p.wantsPictures("spec", 100, 11, 12)

	p.look("spec", pictureOf("shot", 13, ""))
	call := p.callOf("spec")
	p.must(p.send(engine.Overflowed{Work: call.Work, Budget: model.EstimateTokens(call.Request) - 200}))
	p.wantsPictures("spec", 100, 12, 13)
	if after := p.callOf("spec").Request.Messages; len(after) != len(call.Request.Messages) {
		t.Errorf("%d messages are left of %d", len(after), len(call.Request.Messages))
	}

	p.must(p.send(engine.Overflowed{Work: p.callOf("spec").Work, Budget: 200}))
	p.wantsPictures("spec", 100, 13)
	stored, file := 0, base64.StdEncoding.AppendEncode(nil, scripted.PNG(100, 1))
	for _, event := range p.log {
		_, data, _ := engine.Encode(event)
		stored += bytes.Count(data, file)
	}
	if stored != 1 {
		t.Errorf("the log holds the request's picture %d times", stored)
	}
}

func TestNewTestsDoNotOutdateAScreenshot(t *testing.T) {
	p := startWithPicture(t, "like @mock.png")
	p.play("until call code")
	p.play("reply code")
	p.play("approve code")
	p.look("tests", pictureOf("/", 3, picture.Screenshot))
	p.play("until gate accept")
	if shots := p.state.Evidence().Screenshots; len(shots) != 1 || shots[0].Outdated || len(p.state.ChangesSince(p.state.Job.Screenshots[0].Taken)) == 0 {
		t.Errorf("after the tests were written: %d screenshots, or an outdated one", len(shots))
	}
}

func TestAcceptanceHasTheLastScreenshotsAndTheSiteThatWasNamed(t *testing.T) {
	p := startWithPicture(t, "like @mock.png and Example.com/pricing")
	p.look("spec", pictureOf("https://www.example.com/pricing", 1, picture.Reference))
	p.look("spec", pictureOf("https://docs.example.org/", 2, picture.Reference))
	p.play("until call code")
	p.wantsPictures("code", 100, 1)
	p.look("code", pictureOf("/", 3, picture.Screenshot))
	p.look("code", pictureOf("/about", 4, picture.Screenshot))
	p.play("until call review")
	p.look("review", pictureOf("/", 5, picture.Screenshot))
	p.play("until gate accept")
	var got []string
	for _, reference := range p.state.Evidence().References {
		got = append(got, reference.Name)
	}
	for _, shot := range p.state.Evidence().Screenshots {
		got = append(got, fmt.Sprint(shot.Name, " ", picture.SizeOf(shot.Data).X, " ", shot.Outdated))
	}
	if want := []string{"mock.png", "https://www.example.com/pricing", "/about 4 true", "/ 5 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if gate, _ := p.state.Acceptance(); !strings.Contains(gate.Handoff.Prose, "## Screenshots\n- `/about`") {
		t.Errorf("the gate says:\n%s", gate.Handoff.Prose)
	}
}
