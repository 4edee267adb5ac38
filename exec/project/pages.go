package project

import (
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
)

func hasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}

// IsHTML reports a file that a browser may be able to open as it is.
func IsHTML(file string) bool { return hasExtension(file, ".html", ".htm") }

// IsPage reports HTML, a template or a component, unless it belongs to the tests.
func IsPage(file string) bool {
	isTemplate := hasExtension(file, ".ejs", ".hbs", ".erb", ".gohtml", ".njk", ".pug", ".twig", ".cshtml", ".jsx", ".tsx", ".vue", ".svelte", ".astro")
	return (IsHTML(file) || isTemplate) && !script.IsTest(file)
}

// IsScriptOrStyle reports a file that a page may load, and that may load others.
func IsScriptOrStyle(file string) bool {
	return hasExtension(file, ".js", ".mjs", ".ts", ".css", ".scss")
}

// IsAsset reports any file that a page may load.
func IsAsset(file string) bool {
	isData := hasExtension(file, ".json", ".csv", ".wasm", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".woff2")
	return (IsScriptOrStyle(file) || isData) && !script.IsTest(file)
}
