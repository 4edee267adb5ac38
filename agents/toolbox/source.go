package toolbox

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"teamtui/internal/lazy"
)

const maxSource = 1 << 20

var (
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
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
		return "", fmt.Errorf("%q is no name for a tool's file; give one such as money.py", file)
	}
	return name, nil
}

// ReadSource returns a file's text as the toolbox keeps it: UTF-8 with LF line ends.
func ReadSource(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file; give one Python file or script", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return plainText(path, file)
}

func plainText(name string, source io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxSource+1))
	switch text := string(data); {
	case err != nil:
		return "", err
	case len(text) > maxSource:
		return "", fmt.Errorf("%s is larger than 1 MiB; keep only code in it", name)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	case strings.TrimSpace(text) == "":
		return "", fmt.Errorf("%s is empty; give a file with code in it", name)
	default:
		return lineEnds.Replace(text), nil
	}
}
