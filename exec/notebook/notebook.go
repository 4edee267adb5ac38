// Package notebook writes a session's cells and plots into the workspace. Each file appears whole
// or not at all. None is written through a link, and none replaces somebody else's work.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/exec/display"
	"teamtui/exec/kernel"
	"teamtui/exec/patch"
)

// Cell holds either Markdown, or Code and its outputs.
type Cell struct {
	Markdown, Code string
	Outputs        []display.Output
}

type object = map[string]any

// stamp is how a notebook's metadata says who wrote which sources.
type stamp struct {
	Owner  string `json:"owner"`
	Digest string `json:"digest"`
}

// Save writes the cells in nbformat 4.5 and returns the path in dir: analysis.ipynb, or
// analysis-2.ipynb and so on if that is another owner's or somebody has edited its cells.
func Save(dir, owner string, cells []Cell) (string, error) {
	content, err := encode(owner, withFonts(cells))
	if err != nil {
		return "", err
	}
	folder, err := openFolder(dir)
	if err != nil {
		return "", fmt.Errorf("save the notebook: %w", err)
	}
	defer folder.Close()
	isOwn := func(existing []byte) bool { return isUnedited(existing, owner) }
	name := folder.choose("analysis", ".ipynb", isOwn)
	if err := folder.write(name, content); err != nil {
		return "", fmt.Errorf("save the notebook: %w", err)
	}
	return name, nil
}

// withFonts adds the kernel's font setting where a rerun may need it to draw the same labels.
func withFonts(cells []Cell) []Cell {
	var draws, needsFont bool
	note := func(text string) {
		needsFont = needsFont || strings.ContainsFunc(text, func(r rune) bool {
			return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
		})
	}
	for _, cell := range cells {
		note(cell.Markdown + cell.Code)
		for _, out := range cell.Outputs {
			note(out.Text)
			draws = draws || len(out.PNG) > 0
		}
	}
	firstCode := slices.IndexFunc(cells, func(cell Cell) bool { return cell.Code != "" })
	if !draws || !needsFont || firstCode < 0 {
		return cells
	}
	return slices.Insert(slices.Clone(cells), firstCode, Cell{Code: strings.TrimSpace(kernel.FontSetup)})
}

func encode(owner string, cells []Cell) ([]byte, error) {
	encoded, sources, count := []object{}, []string{}, 0
	for i, cell := range cells {
		kind, source := "markdown", strings.ToValidUTF8(cmp.Or(cell.Code, cell.Markdown), "\uFFFD")
		if source == "" {
			continue
		}
		entry := object{"id": fmt.Sprint("cell-", i+1), "metadata": object{}, "source": lines(source)}
		if cell.Code != "" {
			kind, count = "code", count+1
			outputs := []object{}
			for _, out := range cell.Outputs {
				outputs = append(outputs, encodeOutput(out, count))
			}
			entry["execution_count"], entry["outputs"] = count, outputs
		}
		entry["cell_type"] = kind
		encoded, sources = append(encoded, entry), append(sources, kind, source)
	}
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(object{"nbformat": 4, "nbformat_minor": 5, "cells": encoded, "metadata": object{
		"kernelspec":    object{"name": "python3", "display_name": "Python 3", "language": "python"},
		"language_info": object{"name": "python"},
		"teamtui":       stamp{owner, digest(sources)},
	}})
	return content.Bytes(), err
}

func encodeOutput(out display.Output, count int) object {
	switch out.Kind {
	case display.Stream:
		return object{"output_type": "stream", "name": cmp.Or(out.Name, "stdout"), "text": lines(out.Text)}
	case display.Error:
		_, value, _ := strings.Cut(out.Text, "\n"+out.Name+": ")
		return object{"output_type": "error", "ename": out.Name, "evalue": value, "traceback": strings.Split(out.Text, "\n")}
	}
	data := object{"text/plain": lines(out.Text)}
	if out.HTML != "" {
		data["text/html"] = lines(out.HTML)
	}
	if len(out.PNG) > 0 {
		data["image/png"] = out.PNG
	}
	if out.Kind == display.Value {
		return object{"output_type": "execute_result", "execution_count": count, "data": data, "metadata": object{}}
	}
	return object{"output_type": "display_data", "data": data, "metadata": object{}}
}

func lines(text string) []string { return slices.AppendSeq([]string{}, strings.Lines(text)) }

func digest(sources []string) string { return patch.Hash(fmt.Sprintf("%q", sources)) }

// multiline is a text that nbformat stores either whole or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(raw []byte) error {
	var parts []string
	if json.Unmarshal(raw, &parts) != nil {
		return json.Unmarshal(raw, (*string)(m))
	}
	*m = multiline(strings.Join(parts, ""))
	return nil
}

func isUnedited(content []byte, owner string) bool {
	var saved struct {
		Metadata struct{ Teamtui stamp }
		Cells    []struct {
			Kind   string `json:"cell_type"`
			Source multiline
		}
	}
	if json.Unmarshal(content, &saved) != nil {
		return false
	}
	var sources []string
	for _, cell := range saved.Cells {
		// Running the last cell in Jupyter adds an empty one.
		if cell.Source != "" {
			sources = append(sources, cell.Kind, string(cell.Source))
		}
	}
	return saved.Metadata.Teamtui == stamp{owner, digest(sources)}
}
