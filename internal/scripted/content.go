package scripted

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// content is a message's text, or its list of parts in either API's form.
type content struct {
	text   string
	images int
}

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.text) == nil {
		return nil
	}
	var parts []struct {
		Type, Text string
		Image      any `json:"image_url"`
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		var err error
		switch part.Type {
		case "text", "input_text":
			if c.text += part.Text; part.Text == "" {
				err = errors.New("a text part is empty")
			}
		case "image_url":
			image, _ := part.Image.(object)
			err = c.addImage(image["url"])
		case "input_image":
			err = c.addImage(part.Image)
		default:
			err = fmt.Errorf("unknown type of part %q", part.Type)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *content) addImage(address any) error {
	url, _ := address.(string)
	kind, encoded, _ := strings.Cut(url, ";base64,")
	file, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !strings.HasPrefix(kind, "data:image/") || kind != "data:"+http.DetectContentType(file) {
		return errors.New("an image must be a data URL in base64, with the type of its content")
	}
	c.images++
	return nil
}
