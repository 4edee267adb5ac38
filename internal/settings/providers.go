package settings

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Provider is a preset: a well-known server, its variables and its habits.
type Provider struct {
	// Local servers have no default Model, and Azure has no BaseURL either.
	Name, BaseURL, Model string
	// ID comes before the colon in a model's name.
	ID string
	// Local says that the user runs the server, which then needs no key and has no prices.
	Local bool
	// Catalogue is the provider's id in catwalk.
	Catalogue string
	Quirks

	addressVariable, keyVariable string
	aliases                      *aliases
	// path completes an address that has none.
	path string
	// modelPrefix starts the names of the provider's own models.
	modelPrefix string
}

// Quirks are the ways in which a provider departs from plain chat completions.
// Patterns are regular expressions in lower case, and an empty one matches nothing.
type Quirks struct {
	// CompletionTokens names the output limit max_completion_tokens.
	CompletionTokens bool
	// OutputLimit is sent when the user sets none, unless the model or its window allows less.
	OutputLimit int
	// PadReasoning demands a reasoning_content on every assistant message.
	PadReasoning bool
	// StandInSignature is the extra_content that passes for a call that another model made.
	StandInSignature string
	// Responses matches the models that need the Responses API, and CacheControl those that cache only when asked.
	Responses, CacheControl string
	// CacheKey says that prompt_cache_key helps requests to reach the same cache.
	CacheKey bool
	// ReportsCost says that usage holds the price paid.
	ReportsCost bool
	// Overflow matches errors about a full window, and Filtered those of a content filter. Final matches those that
	// waiting does not cure, unless Passing matches too. Gateways relay these words, so they count everywhere.
	Overflow, Filtered, Final, Passing string
	// Truncates drops old messages in silence, and EmptyOnOverflow answers with nothing.
	Truncates, EmptyOnOverflow bool
	// WindowPath, from the server's root, tells the window that a model is loaded with.
	WindowPath string
	// ListPrefix comes before each name in the list of models, and is no part of the name.
	ListPrefix string
	// Messages says that the provider's own API is Anthropic's Messages API.
	Messages bool
}

// responsesModels call no tools through chat completions, or only with reasoning off.
const responsesModels = `^gpt-(5\.[6-9]|[6-9])|^(gpt-5|o\d).*-(pro|codex)`

var (
	deepSeek = Provider{
		Name: "DeepSeek", ID: "deepseek", BaseURL: "https://api.deepseek.com", Model: "deepseek-flash", Catalogue: "deepseek",
		addressVariable: "DEEPSEEK_BASE_URL", keyVariable: "DEEPSEEK_API_KEY", modelPrefix: "deepseek-",
		Quirks: Quirks{PadReasoning: true, OutputLimit: 256000, Overflow: `context length`, Filtered: `content exists risk`},
	}
	openAI = Provider{
		Name: "OpenAI", ID: "openai", BaseURL: "https://api.openai.com/v1", Model: "gpt-5.5", Catalogue: "openai",
		addressVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY", modelPrefix: "gpt-",
		Quirks: Quirks{
			CompletionTokens: true, CacheKey: true, Responses: responsesModels,
			Overflow: `context_length|context window`, Filtered: `content_policy_violation|violating our usage polic`,
			Final: `"type":\s*"insufficient_quota"|"code":\s*"insufficient_quota"|credit_balance_exhausted|` +
				`spend_limit_exceeded|organization_usage_limit_exceeded`,
		},
	}
	qwen = Provider{
		Name: "Qwen", ID: "qwen", BaseURL: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", Model: "qwen3.8-flash",
		Catalogue: "alibaba-singapore", addressVariable: "DASHSCOPE_BASE_URL", keyVariable: "DASHSCOPE_API_KEY",
		path: "/compatible-mode/v1", modelPrefix: "qwen",
		// A mere rate limit has the type of OpenAI's billing error here.
		Quirks: Quirks{
			Overflow: `range of input length`, Filtered: `data_?inspection_?failed|may contain inappropriate content`, Final: `arrearage`,
			Passing: `allocated quota|insufficient_quota.*(alibabacloud|aliyun)|(alibabacloud|aliyun).*insufficient_quota`,
		},
	}
	moonshot = Provider{
		Name: "Moonshot", ID: "moonshot", BaseURL: "https://api.moonshot.ai/v1", Model: "kimi-k3", Catalogue: "moonshot",
		addressVariable: "MOONSHOT_BASE_URL", keyVariable: "MOONSHOT_API_KEY", path: "/v1", modelPrefix: "kimi-",
		Quirks: Quirks{
			CompletionTokens: true, PadReasoning: true,
			Overflow: `exceeded model token limit`, Filtered: `considered high risk`, Final: `exceeded_current_quota_error`,
		},
	}

	// presets has one entry for each ID. With several keys and no model, the earliest wins.
	presets = []Provider{
		deepSeek,
		openAI,
		{
			Name: "Anthropic", ID: "anthropic", BaseURL: "https://api.anthropic.com/v1", Model: "claude-sonnet-5-5", Catalogue: "anthropic",
			addressVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY", path: "/v1", modelPrefix: "claude-",
			Quirks: Quirks{
				OutputLimit: 128000, Messages: true,
				Overflow: `prompt is too long|exceed context limit`, Filtered: `content filtering policy`, Final: `spend_limit_reached|credit balance is too low`,
			},
		},
		{
			Name: "Gemini", ID: "gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", Model: "gemini-3.8-flash",
			Catalogue: "gemini", addressVariable: "GEMINI_BASE_URL", keyVariable: "GEMINI_API_KEY", path: "/v1beta/openai", modelPrefix: "gemini-",
			aliases: &aliases{key: "GOOGLE_API_KEY"},
			Quirks: Quirks{
				StandInSignature: `{"google":{"thought_signature":"skip_thought_signature_validator"}}`,
				Overflow:         `input token count.*exceeds`, Final: `"quotaid":\s*"[^"]*perday`, ListPrefix: "models/",
			},
		},
		{
			Name: "OpenRouter", ID: "openrouter", BaseURL: "https://openrouter.ai/api/v1", Model: "deepseek/deepseek-v4-pro",
			Catalogue: "openrouter", addressVariable: "OPENROUTER_BASE_URL", keyVariable: "OPENROUTER_API_KEY", path: "/api/v1",
			Quirks: Quirks{CacheControl: `^anthropic/`, ReportsCost: true, Filtered: `requires moderation`},
		},
		qwen,
		moonshot,
		{
			// Anyone can own an address under Azure's domain, and a deployment's name says nothing of its price.
			Name: "Azure OpenAI", ID: "azure", addressVariable: "AZURE_OPENAI_BASE_URL", keyVariable: "AZURE_OPENAI_API_KEY", path: "/openai/v1",
			aliases: &aliases{address: "AZURE_OPENAI_ENDPOINT", expand: azureAddress},
			Quirks:  Quirks{CompletionTokens: true, Responses: responsesModels, Filtered: `"content_filter"`},
		},
		{
			Name: "Ollama", ID: "ollama", BaseURL: "http://localhost:11434/v1", Local: true,
			addressVariable: "OLLAMA_BASE_URL", keyVariable: "OLLAMA_API_KEY", path: "/v1",
			aliases: &aliases{address: "OLLAMA_HOST", expand: ollamaAddress},
			Quirks:  Quirks{Overflow: `no user query found`, Truncates: true, WindowPath: "/api/ps"},
		},
		{
			Name: "llama.cpp", ID: "llamacpp", BaseURL: "http://127.0.0.1:9931/v1", Local: true,
			addressVariable: "LLAMA_BASE_URL", keyVariable: "LLAMA_API_KEY", path: "/v1",
			Quirks: Quirks{Overflow: `context[ _]size`, WindowPath: "/props"},
		},
		{
			Name: "LM Studio", ID: "lmstudio", BaseURL: "http://localhost:1234/v1", Local: true,
			addressVariable: "LMSTUDIO_BASE_URL", keyVariable: "LM_API_TOKEN", path: "/v1",
			Quirks: Quirks{EmptyOnOverflow: true, WindowPath: "/api/v1/models"},
		},
		{
			Name: "vLLM", ID: "vllm", BaseURL: "http://localhost:8000/v1", Local: true,
			addressVariable: "VLLM_BASE_URL", keyVariable: "VLLM_API_KEY", path: "/v1",
			Quirks: Quirks{WindowPath: "/v1/models"},
		},
	}

	// regions are further addresses of a preset, each with its own keys and prices.
	regions = []Provider{
		qwen.in("US", "https://dashscope-us.aliyuncs.com/compatible-mode/v1", "alibaba-us"),
		qwen.in("China", "https://dashscope.aliyuncs.com/compatible-mode/v1", ""),
		moonshot.in("China", "https://api.moonshot.cn/v1", ""),
	}

	// anyServer is what OPENAI_BASE_URL or base_url names: perhaps a gateway to OpenAI, perhaps not.
	anyServer = Provider{Quirks: Quirks{Responses: responsesModels}}
)

func (p Provider) in(region, address, catalogue string) Provider {
	p.Name, p.BaseURL, p.Catalogue = p.Name+" ("+region+")", address, catalogue
	return p
}

// Providers lists the presets, DeepSeek first, each followed by its regions.
func Providers() []Provider {
	var all []Provider
	for _, p := range presets {
		all = append(all, p)
		for _, region := range regions {
			if region.ID == p.ID {
				all = append(all, region)
			}
		}
	}
	return all
}

// providerAt returns the preset whose usual address has this host and port.
func providerAt(host string) (Provider, bool) {
	for _, p := range Providers() {
		if p.BaseURL != "" && hostOf(p.BaseURL) == host {
			return p, true
		}
	}
	return Provider{}, false
}

// serves leaves out names such as deepseek-r1:8b, which belong to other hosts.
func (p Provider) serves(model string) bool {
	return p.modelPrefix != "" && strings.HasPrefix(strings.ToLower(model), p.modelPrefix) && !strings.ContainsAny(model, ":/")
}

// ollamaTag tells the model qwen:7b from a model at the provider qwen.
var ollamaTag = lazy.Regexp(`(?i)^(latest|[\d.]+b(-.*)?)$`)

// splitModel takes "provider:name" apart. Any other text is a plain name.
func splitModel(model string) (p Provider, name string, named bool) {
	id, name, found := strings.Cut(model, ":")
	p, known := presetNamed(id)
	if !found || !known || ollamaTag().MatchString(name) {
		return Provider{}, model, false
	}
	return p, strings.TrimSpace(name), true
}

func presetNamed(id string) (Provider, bool) {
	if i := slices.IndexFunc(presets, func(p Provider) bool { return strings.EqualFold(p.ID, id) }); i >= 0 {
		return presets[i], true
	}
	return Provider{}, false
}
