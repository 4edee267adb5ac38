package breaks

func (m *maker) tells(f fault) bool { return f.rule < crashing }
