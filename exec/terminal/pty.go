package terminal

import (
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// maxDrain exceeds what a pty can hold, so only a process that outlives the command is cut short.
const maxDrain = 128 << 10

// ptyPair keeps the command's end open too, so that a command may close and reopen its terminal.
type ptyPair struct{ master, tty *os.File }

func openPty() (*ptyPair, error) {
	blocking, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer blocking.Close()
	// Deadlines and Close interrupt only a file that was non-blocking when Go first saw it.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		_ = tty.Close()
		return nil, err
	}
	err = unix.SetNonblock(fd, true)
	pair := &ptyPair{master: os.NewFile(uintptr(fd), blocking.Name()), tty: tty}
	if err == nil {
		err = eraseWholeLetters(int(tty.Fd()))
	}
	if err != nil {
		pair.close()
		return nil, err
	}
	return pair, nil
}

// eraseWholeLetters makes Backspace at a plain prompt remove a letter, not its last byte.
func eraseWholeLetters(fd int) error {
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(fd, setTermios, settings)
}

// control runs f unless the pty is closed. File.Fd would make the file blocking again.
func (p *ptyPair) control(f func(fd int)) {
	if conn, err := p.master.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { f(int(fd)) })
	}
}

func (p *ptyPair) resize(cols, rows int) {
	p.control(func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

// drain hands over the output that is already written, and waits for no more.
func (p *ptyPair) drain(buffer []byte, use func([]byte)) {
	p.control(func(fd int) {
		for total := 0; total < maxDrain; {
			n, _ := unix.Read(fd, buffer)
			if n <= 0 {
				return
			}
			use(buffer[:n])
			total += n
		}
	})
}

func (p *ptyPair) close() {
	_ = p.master.Close()
	_ = p.tty.Close()
}
