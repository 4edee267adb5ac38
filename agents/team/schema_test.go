package team

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
)

func doc(t *testing.T, name string) string {
	data, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func examples(t *testing.T) (texts []string) {
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(doc(t, "team-files.md"), -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func TestTheDocsExamplesAreShortAndValid(t *testing.T) {
	texts := examples(t)
	equal(t, len(texts), 3)
	equal(t, valid(t, texts[2]).Step("verdict").Sees, []string{"economist", "doctor", "lawyer"})
	equal(t, slices.Contains(valid(t, texts[0]).Step("code").Sees, "ui"), true)
	equal(t, valid(t, texts[1]).Step("review").Routes[0].To, "code")
	if strings.Count(texts[0], "\n") >= 10 || strings.Count(texts[1], "\n") > 20 {
		t.Error("an example has grown too long")
	}
}

func TestTheSchemaAndTheDocsHaveEveryKey(t *testing.T) {
	if doc(t, "team.schema.json") != string(Schema()) {
		t.Error("run: go run ./cmd/teamtui teams schema > docs/team.schema.json")
	}
	page := doc(t, "team-files.md")
	for holder, meaning := range meanings {
		keys := keysOf(holder).names
		equal(t, slices.Sorted(maps.Keys(meaning)), slices.Sorted(slices.Values(keys)))
		for _, key := range keys {
			if !strings.Contains(page, "`"+key+"`") {
				t.Errorf("team-files.md lacks `%s`", key)
			}
		}
	}
}

func TestTheSchemaAcceptsWhatLoads(t *testing.T) {
	var schema jsonschema.Schema
	equal(t, json.Unmarshal(Schema(), &schema), nil)
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		data, err := yaml.YAMLToJSON([]byte(text))
		equal(t, err, nil)
		equal(t, json.Unmarshal(data, &value), nil)
		return resolved.Validate(value)
	}
	texts := append(examples(t), pair, fmt.Sprintf(scaffold, "x"))
	for _, source := range (Folders{}).Sources() {
		text, _ := Folders{}.text(source)
		texts = append(texts, text)
	}
	for _, text := range texts {
		valid(t, text)
		equal(t, validate(text), nil)
	}
	for _, text := range []string{"gates: none", "rounds: x", "roles: [{name: a, tools: [fly]}]", "steps: [{name: a, kind: x}]", "steps: [{name: a, task: {}}]", "steps: [{}]"} {
		if validate(text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}
