package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"teamtui/exec/steps"
)

// errCannot marks a step that does not fit the page, which is no fault of the page's.
var errCannot = errors.New("not done")

func cannot(why string) error { return fmt.Errorf("%w: %s", errCannot, why) }

func (t *tab) do(step steps.Step) (err error) {
	switch step.Do {
	case steps.Screenshot:
		shot, err := call(t, page.CaptureScreenshot, page.CaptureScreenshotParams{})
		t.screenshot = shot.Data
		return refusalOf(err)
	case steps.Await:
		_, err = t.await(step.What, t.patience/2, func(element) bool { return true })
	case steps.Click:
		err = t.click(step.What, 1)
	case steps.DoubleClick:
		err = t.click(step.What, 2)
	case steps.Reload:
		if _, err := call(t, page.Reload, page.ReloadParams{}); err != nil {
			return refusalOf(err)
		}
		return t.rest(restAfterLoad)
	case steps.Resize:
		size := step.Point()
		err = t.run(chromedp.EmulateViewport(int64(size.X), int64(size.Y)))
	case steps.Wait:
		select {
		case <-time.After(step.Duration()):
		case <-t.ctx.Done():
		}
	case steps.Press:
		err = t.press(step.What)
	case steps.Type:
		err = t.typeInto(step.Into, step.What)
	default:
		return nil
	}
	if err != nil {
		return refusalOf(err)
	}
	return t.rest(restAfterStep)
}

// refusalOf takes the browser's refusal of a command, such as one about a node that has gone, for a step that does not fit.
func refusalOf(err error) error {
	if refusal, is := errors.AsType[*cdproto.Error](err); is {
		return cannot(refusal.Message)
	}
	return err
}

func (t *tab) await(target string, patience time.Duration, suits func(element) bool) (element, error) {
	for started := time.Now(); ; time.Sleep(5 * pollPause) {
		elements, err := t.elements()
		if found, is := find(elements, target, suits); is || err != nil {
			return found, err
		} else if time.Since(started) > patience {
			return found, cannot("the page has no such thing")
		}
	}
}

// click uses the mouse, so what lies over the target gets the click, as it would from a person.
func (t *tab) click(target string, times int) error {
	e, err := t.await(target, time.Second, func(element) bool { return true })
	if err != nil {
		return err
	} else if e.role == "option" {
		if isSet, _ := t.callOn(e, chooseOption, ""); isSet == "set" {
			return nil
		}
	}
	if _, err := call(t, dom.ScrollIntoViewIfNeeded, dom.ScrollIntoViewIfNeededParams{BackendNodeID: e.node}); err != nil {
		return err
	}
	shape, err := call(t, dom.GetContentQuads, dom.GetContentQuadsParams{BackendNodeID: e.node})
	if err != nil {
		return err
	} else if len(shape.Quads) == 0 || len(shape.Quads[0]) != 8 {
		return cannot("it is not visible")
	}
	corners := shape.Quads[0]
	for count := 1; count <= times && err == nil; count++ {
		err = t.run(chromedp.MouseClickXY((corners[0]+corners[4])/2, (corners[1]+corners[5])/2, chromedp.ClickCount(count)))
	}
	return err
}

// A list and a picker open windows of the browser's own, which take no clicks here. So their values are set,
// through the prototype, since a framework may watch the element's own property.
const (
	setValue = `const set = (field, value) => {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, value);
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, {bubbles: true}));
  return field.value === value ? "set" : "it takes no such value";
};`
	chooseOption = `function () {` + setValue + `
  const list = this.closest("select");
  return list && !list.disabled && !this.disabled ? set(list, this.value) : "";
}`
	readyField = `function (text) {` + setValue + `
  if (this.disabled || this.readOnly) return "it cannot be changed";
  if (this.options) return set(this, [...this.options].find(option => option.label.trim() === text)?.value ?? text);
  if (/^(date|time|month|week|datetime-local|color|range)$/.test(this.type)) return set(this, text);
  if (!this.select && !this.isContentEditable) return "it is no field";
  this.focus();
  this.select ? this.select() : getSelection().selectAllChildren(this);
  return "ready";
}`
)

func (t *tab) callOn(e element, function, text string) (string, error) {
	resolved, err := call(t, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: e.node})
	if err != nil {
		return "", err
	}
	argument, _ := json.Marshal(text) // a string always can be
	answer, err := call(t, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: resolved.Object.ObjectID, Arguments: []*runtime.CallArgument{{Value: argument}},
	})
	if err != nil {
		return "", err
	}
	return describe(answer.Result), nil
}

// typeInto replaces what a field holds.
func (t *tab) typeInto(field, text string) error {
	if field == "" {
		return t.run(chromedp.KeyEvent(text))
	}
	e, err := t.await(field, time.Second, func(e element) bool { return e.isControl && e.role != "button" && e.role != "link" })
	if err != nil {
		return err
	}
	switch state, err := t.callOn(e, readyField, text); {
	case err != nil || state == "set":
		return err
	case state != "ready":
		return cannot(state)
	case text == "":
		return t.run(chromedp.KeyEvent(kb.Backspace))
	}
	_, err = call(t, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

func (t *tab) press(written string) error {
	var held []chromedp.Modifier
	for {
		name, rest, _ := strings.Cut(written, "+")
		modifier, isModifier := map[string]chromedp.Modifier{
			"ctrl": kb.ModifierCtrl, "control": kb.ModifierCtrl, "alt": kb.ModifierAlt, "shift": kb.ModifierShift, "meta": kb.ModifierMeta,
		}[strings.ToLower(name)]
		if !isModifier || rest == "" {
			break
		}
		held, written = append(held, modifier), rest
	}
	if len(held) > 0 {
		written = strings.ToLower(written) // Ctrl+A holds no shift
	}
	key, isKnown := keyNamed(written)
	if !isKnown {
		return cannot("there is no such key; some are Enter, Tab, Escape, Space and ArrowLeft")
	}
	return t.run(chromedp.KeyEvent(key, chromedp.KeyModifiers(held...)))
}

func keyNamed(name string) (string, bool) {
	if utf8.RuneCountInString(name) == 1 {
		return name, true
	}
	for letter, key := range kb.Keys {
		isNamed := strings.EqualFold(key.Key, name) || strings.EqualFold(key.Key, "Arrow"+name) || strings.EqualFold(key.Code, name) && !key.Shift
		if isNamed {
			return string(letter), true
		}
	}
	return "", false
}
