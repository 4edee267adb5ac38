package toolbox

import (
	"bytes"
	"context"
	_ "embed" // for outline.py
	"encoding/json"
	osexec "os/exec"
	"path"
	"strings"
	"time"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

const pythonPatience = 20 * time.Second

//go:embed outline.py
var outliner string

// outline is what a file offers.
type outline struct {
	Whole       definition // the file as a script
	Definitions []definition
	Program     bool // it tests __name__ for "__main__"
	Fault       string
}

type definition struct {
	Name, Signature, Doc string
	Public               bool
}

func (d definition) undocumented() bool { return strings.TrimSpace(d.Doc) == "" }

// outlineAll takes sources by file name, and starts one Python for all of them.
func outlineAll(sources map[string]string) (map[string]outline, error) {
	outlines, python := map[string]outline{}, map[string]string{}
	for file, source := range sources {
		if isPython(file) {
			python[file] = source
		} else {
			outlines[file] = outlineScript(file, source)
		}
	}
	if len(python) == 0 {
		return outlines, nil
	}
	err := askPython(outliner, python, &outlines)
	return outlines, err
}

// askPython runs one of our own programs, which reads and writes JSON.
func askPython(program string, question, answer any) error {
	input, err := json.Marshal(question)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), pythonPatience)
	defer cancel()
	cmd := osexec.CommandContext(ctx, "python3", "-I", "-S", "-c", program)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(input), time.Second
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		return locale.Errorf("cannot read Python tools: %v; put python3, 3.9 or later, on the PATH", err)
	}
	return nil
}

var (
	interpreters = map[string]string{
		".sh": "bash", ".bash": "bash", ".zsh": "zsh", ".js": "node", ".mjs": "node", ".cjs": "node", ".ts": "node", ".rb": "ruby", ".pl": "perl",
		".php": "php", ".lua": "lua", ".r": "Rscript", ".jl": "julia", ".go": "go run", ".awk": "awk -f", ".jq": "jq -f", ".ps1": "pwsh",
	}
	shebang = lazy.Regexp(`^#!\s*(?:\S*/)?(?:env\s+(?:-S\s*)?)?(\S.*)`)
	// preamble is what may precede a script's description.
	preamble    = lazy.Regexp(`^(?:\s|#!.*|<\?php|(?:#|//)[ \t]*(?:shellcheck |-\*-|SPDX-|Copyright |frozen_string_literal|go:build).*)*`)
	opening     = lazy.Regexp(`^(?:(?s:/\*.*?\*/)|(?:[ \t]*(?:#|//|--|;).*\n?)+)`)
	commentMark = lazy.Regexp(`(?m)^[ \t]*(?:/\*+|\*+/?|#+'?|//+|--+|;+)(?:[ \t]*[-=*#]{3,})?|\*+/$`)
)

func outlineScript(file, source string) outline {
	interpreter := interpreters[strings.ToLower(path.Ext(file))]
	if line := shebang().FindStringSubmatch(strings.TrimSpace(source)); line != nil {
		interpreter = line[1]
	} else if interpreter == "" {
		return outline{Fault: file + " does not say what runs it; open it with a line such as #!/usr/bin/env bash"}
	}
	doc := commentMark().ReplaceAllString(opening().FindString(preamble().ReplaceAllString(source, "")), "")
	return outline{Whole: definition{Name: file, Signature: interpreter + " " + path.Join(folder, file), Doc: doc}}
}
