// Package launch tells, before a program starts, where it is likely to show itself.
// It goes by the command and by what the code imports, so it can be wrong: refuse nothing on its word.
package launch

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

// Face is where a program shows itself.
type Face int

// The faces.
const (
	Terminal Face = iota
	Window
	Web
)

// Only so much is read, since imports stand at the top.
const (
	mostFiles = 64
	headBytes = 8 << 10
)

var (
	// imports matches a line that brings in a library, in the usual languages. Go's are told by the host in their path.
	imports = lazy.Regexp(`(?m)^[ \t]*(?:(?:import|from|use|using|require)\b|#[ \t]*include\b|(?:const|let|var)\b[^\n]*\brequire\(|(?:\w+ )?"\w+\.\w+/)[^\n#]*`)
	toolkit = lazy.Regexp(`\b(?:pygame|pgzrun|(?:custom)?tkinter|turtle|PyQt\d|PySide\d|wx|kivy|pyglet|arcade|dearpygui|` +
		`swing|javafx|fyne|ebiten|gioui|raylib|SDL\d?|GLFW|SFML|gtk\d?|QApplication|eframe|iced|bevy|macroquad|winit|electron)\b`)
	framework = lazy.Regexp(`\b(?:flask|django|fastapi|uvicorn|gunicorn|bottle|streamlit|gradio|http\.server|wsgiref|` +
		`express|fastify|koa|gin-gonic|axum|actix_web|sinatra)\b`)
	opener = lazy.Regexp(`(?m)(?:^|[;&|])\s*(xdg-open|open|firefox|chromium|google-chrome|(?:npx )?electron)\s`)
	// readsKeys is a library for full-screen programs or prompts.
	readsKeys   = lazy.Regexp(`\b(?:n?curses|termios|textual|urwid|prompt_toolkit|questionary|inquirer|blessed|readline|bubbletea|tcell|tview|crossterm|ratatui|dialoguer)\b`)
	serveScript = lazy.Regexp(`\b(?:runserver|serve|http-server|vite|run dev)\b`)
)

// Guess returns the face of a command and, for a window, the name that shows it.
// It reads the files that the command names, and then the others that are given.
func Guess(command string, others []string, read func(path string) (string, error)) (_ Face, clue string) {
	if match := opener().FindStringSubmatch(command); match != nil {
		return Window, match[1]
	}
	if framework().MatchString(command) || serveScript().MatchString(command) {
		return Web, ""
	}
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|", r) })
	files := slices.DeleteFunc(slices.Concat(words, others), func(path string) bool { return !project.IsSource(path) || script.IsTest(path) })
	for _, path := range files[:min(len(files), mostFiles)] {
		code, _ := read(path) // one that cannot be read tells nothing
		imported := importsOf(code)
		if clue = toolkit().FindString(imported); clue != "" {
			return Window, clue
		}
		if framework().MatchString(imported) {
			return Web, ""
		}
	}
	return Terminal, ""
}

func importsOf(code string) string {
	return strings.Join(imports().FindAllString(code[:min(len(code), headBytes)], -1), "\n")
}

// IsInteractive reports whether a file is part of a program that opens a window or waits for keys.
func IsInteractive(path, code string) bool {
	if !project.IsCode(path) || script.IsTest(path) {
		return false
	}
	prompts := []string{" input(", "(input(", "=input(", "\ninput(", ".cmdloop(", "fmt.Scan", "Scanner(System.in", "Scanner(os.Stdin", "read -p", "read -rp"}
	imported := importsOf(code)
	return toolkit().MatchString(imported) || readsKeys().MatchString(imported) || slices.ContainsFunc(prompts, func(prompt string) bool { return strings.Contains(code, prompt) })
}

// IsProgram reports whether a command seems to start something other than a page or its server.
func IsProgram(command string) bool {
	return command != "" && !strings.Contains(command, ".htm") && !framework().MatchString(command) && !serveScript().MatchString(command)
}

// HasDisplay reports whether a window that is opened here can be seen.
func HasDisplay() bool {
	isAtMac := runtime.GOOS == "darwin" && os.Getenv("SSH_CONNECTION") == ""
	return isAtMac || cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) != ""
}
