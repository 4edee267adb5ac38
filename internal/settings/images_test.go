package settings

import "testing"

func TestConfigSaysWhichModelsAcceptImages(t *testing.T) {
	c, err := parseConfig("config.yaml", "models: {a: {images: true}, b: {images: false}, c: {window: 9}}")
	if err != nil || !*c.Models["a"].Images || *c.Models["b"].Images || c.Models["c"].Images != nil {
		t.Errorf("got %+v, %v", c.Models, err)
	}
}
