package pane

import "teamtui/ui/scroll"

// Searchable is a pane whose text can be searched.
type Searchable interface {
	// Views lists those to search, if any, and says which of them is shown.
	Views() (views []*scroll.View, shown int)
}

// Views is the history.
func (f *feed) Views() ([]*scroll.View, int) { return []*scroll.View{&f.view}, 0 }

// Views is the page.
func (p *Page) Views() ([]*scroll.View, int) { return []*scroll.View{&p.View}, 0 }

// Views is the output of the finished commands, unless a terminal covers that.
func (r *Runs) Views() ([]*scroll.View, int) {
	if r.showsOneTerminal() {
		return nil, 0
	}
	return []*scroll.View{&r.view}, 0
}

// Views is the gate shown or, in the diff view, each of its files. MoveInFiles shows another.
func (g *Gates) Views() (views []*scroll.View, shown int) {
	page := g.page()
	if !g.ShowsFiles() {
		return []*scroll.View{&page.whole}, 0
	}
	for _, file := range page.files {
		views = append(views, &file.diff)
	}
	return views, page.menu.Selected
}
