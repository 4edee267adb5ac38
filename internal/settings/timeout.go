package settings

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"time"

	"teamtui/internal/locale"
)

const timeoutVariable = "TEAMTUI_COMMAND_TIMEOUT"

func commandTimeout(cfg config, dirs Dirs) (time.Duration, error) {
	name := timeoutVariable
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		name, text = dirs.setting("command_timeout"), cmp.Or(cfg.CommandTimeout, "2m")
	}
	return ParseTimeout(name, text)
}

// ParseTimeout reads a time such as 5m. A bare number is seconds.
func ParseTimeout(name, text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || timeout <= 0 {
		return 0, locale.Errorf("%s is %q: write a time above zero, such as 90s or 5m", name, text)
	}
	return timeout, nil
}
