package workspace

// watcher is never made: macOS reports changes late, and kqueue needs every file open.
type watcher struct{}

func newWatcher() *watcher { return nil }

func (*watcher) add(string) (*watch, int) { return nil, 0 }

func (*watcher) drain() {}
