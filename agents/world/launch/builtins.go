package launch

// The built-in worlds. To remove one, delete its folder, its team and its line.
