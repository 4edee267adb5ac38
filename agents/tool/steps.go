package tool

import (
	"cmp"
	"encoding/json"
	"strings"

	"teamtui/exec/steps"
)

// withSteps are the arguments of the tools that use a page or a program.
type withSteps struct {
	Steps []struct {
		Do           string
		Target, Text scalar
	} `json:"steps" also:"actions"`
	Screenshot bool `json:"screenshot"`
}

// scalar is a text, which a model may give as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

// after gives the whole list.
func (a withSteps) after(list ...steps.Step) (Result, error) {
	for _, given := range a.Steps {
		text, target := string(given.Text), string(given.Target)
		step := steps.Step{Do: steps.Verb(strings.ReplaceAll(strings.ToLower(given.Do), "_", "-")), What: cmp.Or(text, target)}
		switch step.Do {
		case steps.Type:
			if list[0].Do == steps.Browse {
				step.What, step.Into = text, target
			}
		case steps.Click, steps.DoubleClick:
			step.What = cmp.Or(target, text)
		case steps.Screenshot, steps.Reload:
			step.What = ""
		case steps.Press:
			if keys := keysIn(step.What); len(keys) > 0 {
				list = append(list, keys...)
				continue
			}
		}
		list = append(list, step)
	}
	if a.Screenshot {
		list = append(list, steps.Step{Do: steps.Screenshot})
	}
	return Result{Steps: list}, steps.List(list).Check()
}

// keysIn gives a step for each of several keys, and none where the text is one key's name.
func keysIn(text string) (list steps.List) {
	if text == " " {
		text = "Space"
	} else if _, err := steps.KeyOf(text); err == nil {
		return nil
	}
	for key := range strings.FieldsSeq(text) {
		list = append(list, steps.Step{Do: steps.Press, What: key})
	}
	return list
}
