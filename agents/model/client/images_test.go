package client

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
)

func plot(t *testing.T, width, height int) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func withPlots(t *testing.T) []model.Message {
	t.Helper()
	one := [][]byte{plot(t, 4, 3)}
	return []model.Message{
		opening[0],
		{Role: model.User, Content: "Look.", Images: one},
		{Role: model.User, Images: one},
		{Role: model.User, Content: "Well?"},
		{Role: model.Assistant, Content: "Seen."},
		{Role: model.User, Images: one},
	}
}

func seeingRig(t *testing.T, replies ...scripted.Reply) *rig {
	t.Helper()
	r := newRig(t, replies...)
	r.overrides = map[string]settings.ModelFacts{"m": {Images: new(true)}}
	return r
}

func (r *rig) imagesSent() (counts []int) {
	for _, request := range r.server.Requests() {
		total := 0
		for _, m := range request.Messages {
			total += m.Images
		}
		counts = append(counts, total)
	}
	return counts
}

func TestImagesReachAModelThatAcceptsThem(t *testing.T) {
	for path, pattern := range map[string]string{"/v1/chat/completions": "", "/v1/responses": "m"} {
		r := seeingRig(t, okReply)
		r.endpoint.Preset.Responses = pattern
		r.reply(t, withPlots(t)...)
		want := []scripted.Message{
			{Role: model.System, Content: "Be brief."},
			{Role: model.User, Content: "Look.\n\nWell?", Images: 2},
			{Role: model.Assistant, Content: "Seen."},
			{Role: model.User, Images: 1},
		}
		if got := r.server.Requests()[0]; got.Path != path || !slices.Equal(got.Messages, want) {
			t.Errorf("%s got %+v, want %+v at %s", got.Path, got.Messages, want, path)
		}
	}
}

func TestAResultKeepsItsImagesWhereTheAPIAllows(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 4, 3)), nil); err != nil {
		t.Fatal(err)
	}
	messages := append(slices.Clone(opening),
		model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "a", Name: "look"}, {ID: "b", Name: "list"}}},
		model.Message{Role: model.ToolResult, ToolCallID: "a", Content: "A page.", Images: [][]byte{photo.Bytes(), plot(t, 4, 3)}},
		model.Message{Role: model.ToolResult, ToolCallID: "b", Content: "Files."})
	inResult := []scripted.Message{{Role: model.ToolResult, Content: "A page.", Images: 2}, {Role: model.ToolResult, Content: "Files."}}
	for path, want := range map[string][]scripted.Message{
		"/v1/responses": inResult, "/v1/messages": inResult,
		"/v1/chat/completions": {{Role: model.ToolResult, Content: "A page."}, inResult[1], {Role: model.User, Content: "(the pictures of a result above, from look)", Images: 2}},
	} {
		r := seeingRig(t, okReply)
		if r.endpoint.Messages = path == "/v1/messages"; path == "/v1/responses" {
			r.endpoint.Preset.Responses = "m"
		}
		r.reply(t, messages...)
		if got := r.lastRequest(); got.Path != path || !slices.Equal(got.Messages[3:], want) {
			t.Errorf("%s got %+v, want %+v at %s", got.Path, got.Messages[3:], want, path)
		}
	}
}

func TestALargePlotIsScaledDown(t *testing.T) {
	r := seeingRig(t, okReply)
	r.reply(t, opening[0], model.Message{Role: model.User, Images: [][]byte{plot(t, 9000, 90)}})
	_, encoded, _ := strings.Cut(string(r.lastRequest().Body), ";base64,")
	if got, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded[:strings.IndexByte(encoded, '"')]))); got.Width != 2000 || got.Height != 20 {
		t.Errorf("sent %d×%d pixels: %v", got.Width, got.Height, err)
	}
}

func TestAnotherModelIsToldOfTheImagesThatItCannotSee(t *testing.T) {
	r := newRig(t, okReply)
	var unseeing []string
	r.onProgress = func(p model.Progress) {
		if p.Unseeing != "" {
			unseeing = append(unseeing, p.Unseeing)
		}
	}
	messages := withPlots(t)
	r.reply(t, messages...)
	if len(messages[1].Images) != 1 {
		t.Error("the caller's history lost its image")
	}
	if sent := r.lastRequest(); strings.Count(string(sent.Body), "you cannot see pictures") != 3 || r.imagesSent()[0] != 0 {
		t.Errorf("sent %s", sent.Body)
	}
	r.reply(t, append(messages[:5], model.Message{Role: model.User, Content: "Go on."})...)
	if !slices.Equal(unseeing, []string{"m"}) {
		t.Errorf("reported %q, want the model's name for the one request with a new image", unseeing)
	}
}

func TestRefusedImagesAreLeftOutFromThenOn(t *testing.T) {
	for said, code := range map[string]int{
		"unknown variant `image_url`, expected `text`":       http.StatusBadRequest,
		"No endpoints found that support image input":        http.StatusNotFound,
		"image input is not supported - provide the mmproj":  http.StatusInternalServerError,
		"messages[1].content: invalid type, expected string": http.StatusUnprocessableEntity,
	} {
		r := seeingRig(t, status(code, `{"error":{"message":"`+said+`"}}`), okReply)
		warnings := 0
		r.onProgress = func(p model.Progress) {
			if p.Warning != "" {
				warnings++
			}
		}
		r.reply(t, withPlots(t)...)
		r.reply(t, withPlots(t)...)
		if got := r.imagesSent(); !slices.Equal(got, []int{3, 0, 0}) || warnings != 1 {
			t.Errorf("%s: sent %v images, with %d warnings", said, got, warnings)
		}
	}
}

func TestAServerThatTakesFewImagesGetsTheFirstAndTheLatest(t *testing.T) {
	for said, code := range map[string]int{"At most 2 image(s) may be provided in one prompt.": http.StatusBadRequest, "too large": http.StatusRequestEntityTooLarge} {
		r := seeingRig(t, status(code, `{"error":{"message":"`+said+`"}}`), okReply)
		messages := append(withPlots(t), withPlots(t)[4:]...)
		r.reply(t, messages...)
		r.reply(t, messages...)
		sent := r.lastRequest().Messages
		if got := r.imagesSent(); !slices.Equal(got, []int{4, 2, 2}) || sent[1].Images != 1 || !strings.Contains(sent[3].Content, "left out") {
			t.Errorf("%s: sent %v images, at last in %+v", said, got, sent)
		}
	}
}

func TestImagesOutliveOtherFailures(t *testing.T) {
	r := seeingRig(t, status(500, "oops"), status(400, "stream_options is unknown"), okReply)
	r.reply(t, withPlots(t)...)
	if got := r.imagesSent(); !slices.Equal(got, []int{3, 3, 3}) {
		t.Errorf("sent %v images", got)
	}
}

func TestWhichModelsAcceptImages(t *testing.T) {
	for _, c := range []struct {
		catalogue, model string
		set              settings.ModelFacts
		want             bool
	}{
		{"openai", "gpt-5.5", settings.ModelFacts{}, true},
		{"openai", "gpt-5.6-sol", settings.ModelFacts{Input: new(1.0), Output: new(1.0)}, true},
		{"openai", "gpt-5.5", settings.ModelFacts{Images: new(false)}, false},
		{"deepseek", "deepseek-v4-pro", settings.ModelFacts{}, false},
		{"deepseek", "deepseek-flash", settings.ModelFacts{}, true},
		{"alibaba-singapore", "qwen3.8-flash", settings.ModelFacts{}, true},
		{"", "gpt-5.5", settings.ModelFacts{}, false},
	} {
		if got := published(c.catalogue, c.model).with(c.set).Images; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
