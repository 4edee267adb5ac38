"""A curses game: arrows move @, l logs a line in a scrolling window, q quits."""
import curses
import locale

MOVES = {curses.KEY_UP: (-1, 0), curses.KEY_DOWN: (1, 0), curses.KEY_LEFT: (0, -1), curses.KEY_RIGHT: (0, 1)}


def play(screen):
    curses.curs_set(0)
    curses.use_default_colors()
    curses.init_pair(1, curses.COLOR_RED, -1)
    screen.idlok(True)
    y, x, log = 2, 2, 0
    while True:
        rows, cols = screen.getmaxyx()
        screen.erase()
        screen.box()
        screen.addstr(0, 2, f"贪吃蛇 {cols}x{rows}")
        screen.addstr(1, 1, "=" * (cols - 2))
        screen.addstr(y, x, "@", curses.color_pair(1))
        for row in range(4, rows - 1):
            screen.addstr(row, 1, f"{log + row} " + chr(ord("a") + (log + row) % 26) * 9 + "行")
        key = screen.getch()
        if key == ord("q"):
            return
        log += key == ord("l")
        dy, dx = MOVES.get(key, (0, 0))
        y, x = y + dy, x + dx


locale.setlocale(locale.LC_ALL, "")
curses.wrapper(play)
print("game over")
