package launch

import (
	"io/fs"
	"testing"
)

func TestAProgramsFaceIsToldFromItsCommandAndImports(t *testing.T) {
	files := map[string]string{
		"snake.py":      "#!/usr/bin/env python3\r\nimport sys, pygame\r\n",
		"main.py":       "from board import draw\n",
		"board.py":      "def draw():\n    import tkinter as tk\n",
		"app.py":        "from flask import Flask\n",
		"server.js":     "const express = require('express')\n",
		"game.go":       "import (\n\t\"github.com/hajimehoshi/ebiten/v2\"\n)\n",
		"game.c":        "#include <SDL2/SDL.h>\n",
		"quiz.py":       "import curses  # not pygame\nprint('a turtle in a flask')\nuser_mode = 'arcade'\nwords = [\n    \"turtle\",\n]\n",
		"test_board.py": "import pygame\n",
		"README.md":     "import pygame\n",
	}
	read := func(path string) (string, error) {
		if text, found := files[path]; found {
			return text, nil
		}
		return "", fs.ErrNotExist
	}
	for _, c := range []struct {
		command string
		others  []string
		face    Face
		clue    string
	}{
		{`python3 "snake.py"`, []string{"app.py"}, Window, "pygame"},
		{"python3 main.py", []string{"board.py"}, Window, "tkinter"},
		{"go run .", []string{"game.go"}, Window, "ebiten"},
		{"make && ./game", []string{"game.c"}, Window, "SDL2"},
		{"cd site && xdg-open index.html", nil, Window, "xdg-open"},
		{"python3 app.py", []string{"snake.py"}, Web, ""},
		{"npm start", []string{"server.js"}, Web, ""},
		{"python3 -m http.server 8000", nil, Web, ""},
		{"python3 quiz.py open it", []string{"test_board.py", "README.md", "gone.py"}, Terminal, ""},
	} {
		if face, clue := Guess(c.command, c.others, read); face != c.face || clue != c.clue {
			t.Errorf("%s gives %d and %q, want %d and %q", c.command, face, clue, c.face, c.clue)
		}
	}
}
