package window

import (
	"fmt"
	"os"
	osexec "os/exec"
	"runtime/debug"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
)

// undoModes switches off all that the screen switches on.
const undoModes = "\x1b[?2026l" + "\x1b[<1u" + ansi.ResetModifyOtherKeys + ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr +
	ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.ResetModeUnicodeCore + ansi.ResetStyle +
	ansi.ResetForegroundColor + ansi.ResetBackgroundColor + ansi.ResetModeAltScreenSaveCursor + ansi.SetModeTextCursorEnable + restoreTitle

// watcher waits for a crash report's first line, or for the program to be killed. It leaves alone
// the modes of a shell that has taken the terminal over already, as such a shell has signals on.
const watcher = `IFS= read -r cause <&3
printf %s "$1"
case $(stty -a) in *-isig*) stty icanon echo isig iexten opost icrnl ixon;; esac
printf '%s\n' "$2" "$cause"
exec cat <&3 >/dev/null`

// Guard saves the window's title, and has the terminal restored and lastWords printed if the program
// dies before release is called.
//
// No recover reaches every goroutine, or a fatal error of the runtime. So the runtime copies its crash
// report to a small shell process. Their socket holds only a few words, which keeps the dying program
// waiting until the terminal is restored: the rest of the report is then readable, and the user's shell
// finds its own modes.
func Guard(lastWords string) (release func()) {
	fmt.Print(saveTitle)
	started := make(chan func(), 1)
	go func() {
		stop, err := watch(lastWords)
		if err != nil {
			stop = func() {} // the screen is of more use unguarded than not at all
		}
		started <- stop
	}()
	return func() {
		(<-started)()
		fmt.Print(restoreTitle)
	}
}

func watch(lastWords string) (stop func(), err error) {
	ours, theirs, err := narrowSocket()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	defer theirs.Close()
	if err := debug.SetCrashOutput(ours, debug.CrashOptions{}); err != nil {
		return nil, err
	}
	cmd := osexec.Command("/bin/sh", "-c", watcher, "teamtui-guard", undoModes, lastWords)
	cmd.Stdin, cmd.Stdout, cmd.ExtraFiles, cmd.Dir = os.Stdin, os.Stdout, []*os.File{theirs}, "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of Ctrl-C and Ctrl-Z
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill() // it has nothing left to do, however it ends
		_ = cmd.Wait()
	}, nil
}

func narrowSocket() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	for _, end := range ends {
		unix.CloseOnExec(end)
		// With a buffer of the usual size the terminal is still restored, only later.
		_ = unix.SetsockoptInt(end, unix.SOL_SOCKET, unix.SO_SNDBUF, 1)
		_ = unix.SetsockoptInt(end, unix.SOL_SOCKET, unix.SO_RCVBUF, 1)
	}
	return os.NewFile(uintptr(ends[0]), "crash report"), os.NewFile(uintptr(ends[1]), "crash report"), nil
}
