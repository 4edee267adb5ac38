package toolbox

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

const maxSource = 1 << 20

var (
	notInModule = lazy.Regexp(`[^\pL\pN_]+`)
	notInScript = lazy.Regexp(`[^\pL\pN_.-]+`)
	noModule    = lazy.Regexp(`^(?:\pN|__|(?:|False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)$)`)
)

func isPython(file string) bool { return strings.EqualFold(filepath.Ext(file), ".py") }

// storedName returns a name that an import or a command can hold as it is.
func storedName(file string) (string, error) {
	name := filepath.Base(file)
	if isPython(name) {
		module := notInModule().ReplaceAllString(name[:len(name)-len(".py")], "_")
		if noModule().MatchString(module) {
			module = "tool_" + module
		}
		return module + ".py", nil
	}
	if name = strings.Trim(notInScript().ReplaceAllString(name, "_"), "."); name == "" {
		return "", locale.Errorf("%q is no name for a tool's file; give one such as money.py", file)
	}
	return name, nil
}

// ReadSource returns a file's text as the toolbox keeps it: UTF-8 with LF line ends.
func ReadSource(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", locale.Errorf("%s is not a file; give one Python file or script", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSource+1))
	if err != nil {
		return "", err
	}
	return plainText(path, data)
}

func plainText(name string, data []byte) (string, error) {
	switch text := typed.Text(data); {
	case max(len(data), len(text)) > maxSource:
		return "", locale.Errorf("%s is larger than 1 MiB; keep only code in it", name)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", locale.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	case strings.TrimSpace(text) == "":
		return "", locale.Errorf("%s is empty; give a file with code in it", name)
	default:
		return text, nil
	}
}
