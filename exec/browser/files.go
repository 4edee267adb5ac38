package browser

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"unicode/utf8"
)

// filesHost serves the copy. Under file:// a page could load no module and no data, and on localhost a server may listen.
const filesHost = "files.localhost"

// FileAddress is where the browser finds a path of its copy, which may have a query.
func FileAddress(file url.URL) *url.URL {
	file.Scheme, file.Host, file.Path, file.RawPath = "http", filesHost, "/"+strings.TrimLeft(strings.TrimPrefix(file.Path, "./"), "/"), ""
	return &file
}

// fileReader runs in the sandbox, since only there does an overlay exist, and no link lead out.
// After a line with its folder, it answers a path with + or -, the content in base64, and a full stop.
func fileReader() string {
	return fmt.Sprintf(`pwd; while IFS= read -r file; do if [ -f "$file" ]; then printf +; head -c %d <"$file" | base64; else printf %%s -; fi; printf .; done`, maxBody+1)
}

// files reads the copy through fileReader.
type files struct {
	mu      sync.Mutex
	ask     io.Writer
	answers *bufio.Reader
	top     string // the copy's path in the sandbox
}

func newFiles(ask io.Writer, answers io.Reader) *files {
	return &files{ask: ask, answers: bufio.NewReader(answers)}
}

// greet must come before any read.
func (f *files) greet() error {
	line, err := f.answers.ReadString('\n')
	f.top = strings.TrimSuffix(line, "\n")
	return err
}

// read takes a clean path that starts with a slash.
func (f *files) read(name string) (content []byte, found bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if strings.ContainsAny(name, "\n\x00") {
		return nil, false
	}
	if _, err := fmt.Fprintf(f.ask, ".%s\n", name); err != nil {
		return nil, false
	}
	answer, err := f.answers.ReadBytes('.')
	if err != nil || answer[0] != '+' {
		return nil, false
	}
	content, err = base64.StdEncoding.AppendDecode(nil, answer[1:len(answer)-1])
	return content, err == nil
}

// serve answers as a static server would. The site's top may be any folder above the page, so it tries each, from the copy's top down.
func (f *files) serve(request *http.Request, folder string) *http.Response {
	response := &http.Response{StatusCode: http.StatusNotFound, Header: http.Header{}, Body: http.NoBody}
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		response.StatusCode = http.StatusMethodNotAllowed
		return response
	}
	name := path.Clean("/" + request.URL.Path)
	if strings.HasSuffix(request.URL.Path, "/") {
		name = path.Join(name, "index.html")
	}
	top := "/"
	for part := range strings.SplitSeq(strings.TrimSuffix(folder, "/"), "/") {
		top = path.Join(top, part)
		if content, found := f.read(path.Join(top, name)); found {
			response.StatusCode, response.Body = http.StatusOK, io.NopCloser(bytes.NewReader(content))
			response.Header.Set("Content-Type", typeOf(name, content))
			break
		}
	}
	return response
}

// typeOf leaves the encoding of a file that is not UTF-8 to the page.
func typeOf(name string, content []byte) string {
	kind := mime.TypeByExtension(path.Ext(name))
	if kind == "" {
		kind = http.DetectContentType(content)
	}
	if !utf8.Valid(content) {
		kind, _, _ = strings.Cut(kind, ";")
	}
	return kind
}
