package settings

// Language returns the language that config.yaml names, or "". Unlike Load it waits for no
// keyring, so help and completion can ask. Broken settings are left for Load to report.
func Language() string {
	dirs, err := Locate()
	if err != nil {
		return ""
	}
	c, _ := readConfig(dirs.ConfigFile())
	return c.Language
}
