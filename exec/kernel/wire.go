package kernel

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"teamtui/exec/display"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	delimiter  = "<IDS|MSG>"
	maxMessage = 16 << 20
)

var (
	errTooLarge = errors.New("it sent a message of more than 16 MB")
	errGarbled  = errors.New("it sent a message that is not signed Jupyter")
)

// connect returns a listener for the kernel to inherit, with a connection already waiting at it.
// The socket's name is gone by then, so nobody else can dial it, and the kernel needs no right
// to open sockets.
func connect() (listener *os.File, conn net.Conn, err error) {
	dir, err := os.MkdirTemp("/tmp", "teamtui-") // TMPDIR may be too long for a socket's name
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	address := &net.UnixAddr{Net: "unix", Name: filepath.Join(dir, "kernel")}
	listening, err := net.ListenUnix("unix", address)
	if err != nil {
		return nil, nil, err
	}
	defer listening.Close()
	if conn, err = net.Dial("unix", address.Name); err != nil {
		return nil, nil, err
	}
	if listener, err = listening.File(); err != nil {
		conn.Close()
	}
	return listener, conn, err
}

// boundedConn refuses a large message at its frames' headers, since zmq4 allocates whatever they announce.
type boundedConn struct {
	net.Conn
	reader  *bufio.Reader
	left    uint64 // of the greeting or the current frame
	message uint64
}

func (c *boundedConn) Read(p []byte) (int, error) {
	if c.left == 0 {
		if err := c.admitFrame(); err != nil {
			return 0, err
		}
	}
	n, err := c.reader.Read(p[:min(uint64(len(p)), c.left)])
	c.left -= uint64(n)
	return n, err
}

func (c *boundedConn) admitFrame() error {
	const moreFlag, longFlag, frameCost = 1, 2, 64
	head, err := c.reader.Peek(2)
	if err != nil {
		return err
	}
	size := uint64(head[1])
	if head[0]&longFlag != 0 {
		if head, err = c.reader.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(head[1:])
	}
	if c.message += min(size, maxMessage) + frameCost; c.message > maxMessage {
		return errTooLarge
	}
	if head[0]&moreFlag == 0 {
		c.message = 0
	}
	c.left = uint64(len(head)) + size
	return nil
}

// channel carries signed Jupyter messages.
type channel struct {
	conn    *zmq4.Conn
	key     string
	sending sync.Mutex
}

func openChannel(conn net.Conn, kind zmq4.SocketType, key string) (*channel, error) {
	const greeting = 64
	bounded := &boundedConn{Conn: conn, reader: bufio.NewReader(conn), left: greeting}
	opened, err := zmq4.Open(bounded, null.Security(), kind, zmq4.SocketIdentity("teamtui"), false, nil)
	if err == nil && kind == zmq4.Sub {
		err = opened.SendMsg(zmq4.NewMsg([]byte{1})) // subscribes to everything
	}
	return &channel{conn: opened, key: key}, err
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

type message struct {
	header, parent header
	content        content
}

// content has the fields of every message that a cell causes.
type content struct {
	State string `json:"execution_state"`

	Name, Text string
	Data       struct {
		Text string `json:"text/plain"`
		HTML string `json:"text/html"`
		PNG  []byte `json:"image/png"`

		Caption string `json:"text/x-caption"` // from captions.py
	}
	Ename, Evalue string
	Traceback     []string

	// These come in launch.py's cell_report.
	Failed             bool
	Memory             int64
	Changed, Variables []display.Variable
	Losses             []display.Loss
}

func (c *channel) sign(parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(c.key))
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// execute asks for code to be run. Only a counted cell enters the history.
func (c *channel) execute(id, code string, counted bool) error {
	head, headErr := json.Marshal(header{id, "execute_request", "teamtui", "teamtui", time.Now().UTC().Format(time.RFC3339), "5.3"})
	body, err := json.Marshal(map[string]any{"code": code, "silent": false, "store_history": counted, "allow_stdin": false, "stop_on_error": false})
	if err := errors.Join(headErr, err); err != nil {
		return err
	}
	parts := [][]byte{head, []byte("{}"), []byte("{}"), body}
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.conn.SendMsg(zmq4.NewMsgFrom(append([][]byte{[]byte(delimiter), c.sign(parts)}, parts...)...))
}

func (c *channel) receive() (m message, err error) {
	raw, err := c.conn.RecvMsg()
	if err != nil {
		return m, err
	}
	at := slices.IndexFunc(raw.Frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(raw.Frames) < at+6 {
		return m, errGarbled
	}
	signature, parts := raw.Frames[at+1], raw.Frames[at+2:at+6]
	if !hmac.Equal(signature, c.sign(parts)) || json.Unmarshal(parts[0], &m.header) != nil || json.Unmarshal(parts[1], &m.parent) != nil {
		return m, errGarbled
	}
	_ = json.Unmarshal(parts[3], &m.content) // a cell can display data of any shape; what fits is kept
	return m, nil
}
