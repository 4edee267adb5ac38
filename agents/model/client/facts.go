package client

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"teamtui/internal/settings"
)

// Facts is what is known of a model before it is called.
type Facts struct {
	// Window is the context window in tokens, or 0 if it is unknown.
	Window int
	// Priced says that a reply will have a cost.
	Priced bool
}

const (
	probeTimeout = 2 * time.Second
	// windowLife lets a server that was restarted with a larger window be asked again.
	windowLife = 30 * time.Second
)

// A seenWindow is one that the server has named, which outranks a published one.
type seenWindow struct {
	size int
	at   time.Time
}

// facts takes "" for the server's only model.
func (c *link) facts(ctx context.Context, model string) Facts {
	c.mu.Lock()
	model = cmp.Or(model, c.defaultModel)
	seen := c.windows[model]
	c.mu.Unlock()
	l := c.listing(model)
	window := c.override(model).Window
	if window == 0 && time.Since(seen.at) > windowLife {
		window = c.loadedWindow(ctx, model)
		c.noteWindow(model, window)
	}
	return Facts{Window: cmp.Or(window, seen.size, l.Window), Priced: l.priced || c.endpoint.Preset.ReportsCost}
}

func (c *link) override(model string) settings.ModelFacts {
	if set, found := c.overrides[c.endpoint.Preset.ID+":"+model]; found {
		return set
	}
	return c.overrides[model]
}

func (c *link) listing(model string) listing {
	return published(c.endpoint.Preset.Catalogue, model).with(c.override(model))
}

func (c *link) noteWindow(model string, window int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if window > 0 {
		c.windows[model] = seenWindow{window, time.Now()}
	}
}

// loadedModel is an entry of a list of models at Ollama, vLLM or LM Studio.
type loadedModel struct {
	Name, ID, Key string
	Ollama        int `json:"context_length"`
	VLLM          int `json:"max_model_len"`
	LMStudio      []struct {
		Config struct {
			Window int `json:"context_length"`
		}
	} `json:"loaded_instances"`
}

// loadedWindow asks a local server for the window in use, which is often far below the
// model's own. It returns 0 if the server is away, or has not loaded the model yet.
func (c *link) loadedWindow(ctx context.Context, model string) int {
	path := c.endpoint.Preset.WindowPath
	if path == "" {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.endpoint.BaseURL, "/v1")+path, nil)
	if err != nil {
		return 0
	}
	if c.endpoint.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.endpoint.Key)
	}
	response, err := c.server(nil).Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	var said struct {
		Models, Data []loadedModel
		LlamaCpp     struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	if json.NewDecoder(response.Body).Decode(&said) != nil {
		return 0
	}
	for _, m := range append(said.Models, said.Data...) {
		if name := cmp.Or(m.Key, m.ID, m.Name); name != model && name != model+":latest" {
			continue
		}
		if len(m.LMStudio) > 0 {
			return m.LMStudio[0].Config.Window
		}
		return cmp.Or(m.Ollama, m.VLLM)
	}
	return said.LlamaCpp.Window
}
