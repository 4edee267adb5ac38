package secret

import (
	"path"
	"strings"
)

// IsFile reports whether a file usually holds secrets, judging by its path alone. The path is
// relative to the workspace, has slashes, and is no folder's. Letter case does not matter.
// Templates, test fixtures and installed packages hold none. Files that tools need,
// such as .npmrc, are not named here: their values are masked instead.
func IsFile(relativePath string) bool {
	folders, name := path.Split(strings.ToLower(relativePath))
	name = withoutBackupSuffix(name)
	isSettings := isEnv(name) || isLogin(name) || isInPrivateFolder(folders, name)
	if !isSettings && !isKey(name) && !isNamedForSecrets(name) {
		return false
	}
	for folder := range strings.SplitSeq(folders, "/") {
		// A suite's .env often opens real services, while its keys are made up.
		if isPublicFolder(folder) || !isSettings && isSampleFolder(folder) {
			return false
		}
	}
	return !isTemplate(name)
}

func withoutBackupSuffix(name string) string {
	switch extension := path.Ext(name); extension {
	case ".bak", ".backup", ".old", ".orig", ".save", ".swp":
		return strings.TrimSuffix(name, extension)
	}
	return strings.TrimSuffix(name, "~")
}

func isEnv(name string) bool {
	for _, stem := range [...]string{".env", ".envrc", ".dev.vars", ".secrets", ".secret"} {
		if rest, found := strings.CutPrefix(name, stem); found && (rest == "" || hasPrefix(rest, ".", "-", "_")) {
			return rest != ".baseline" // detect-secrets keeps only hashes there
		}
	}
	return strings.HasSuffix(name, ".env") && name != "go.env" || strings.HasSuffix(name, ".env.local")
}

// isLogin knows the files in which tools keep what they log in with.
func isLogin(name string) bool {
	switch name {
	case ".netrc", "_netrc", ".pypirc", ".git-credentials", ".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd",
		".s3cfg", ".boto", ".dockercfg", ".vault-token", ".vault_pass", ".vault-pass", ".vault_password", ".renviron", ".authinfo",
		".databrickscfg", "credentials.tfrc.json", "kaggle.json", "kubeconfig", "rclone.conf", "token.pickle",
		"local.settings.json", "keystore.properties", "key.properties":
		return true
	}
	return strings.HasSuffix(name, ".tfstate") || strings.Contains(name, ".tfstate.") || strings.HasSuffix(name, ".kubeconfig")
}

func isInPrivateFolder(folders, name string) bool {
	if !strings.Contains(folders, ".") {
		return false
	}
	switch path.Base(folders) {
	case ".aws", ".gem", ".cargo", ".bundle":
		return name == "credentials" || name == "credentials.toml"
	case ".kube":
		return name == "config"
	case ".docker":
		return name == "config.json"
	case ".ssh":
		return name != "config" && name != "known_hosts" && path.Ext(name) != ".pub"
	case ".env": // which may be a virtual environment
		return name != "pyvenv.cfg" && name != "lib64" && name != "cachedir.tag" && name != ".gitignore" && name != ".lock"
	}
	for folder := range strings.SplitSeq(folders, "/") {
		if folder == ".gnupg" || folder == ".secrets" || folder == ".envs" {
			return true
		}
	}
	return false
}

func isKey(name string) bool {
	switch extension := path.Ext(name); extension {
	case ".key", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".keytab", ".kdbx", ".ovpn":
		return name != "debug.keystore" && !strings.HasPrefix(name, "public")
	case ".pem":
		return !isCertificate(strings.TrimSuffix(name, extension))
	case "":
		return hasPrefix(name, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519") || hasSuffix(name, "_rsa", "_ed25519", "_ecdsa", "deploy_key")
	}
	return false
}

// isCertificate knows the PEM files without which a program trusts no server.
func isCertificate(stem string) bool {
	return stem == "ca" || hasSuffix(stem, "cacert", "cacerts", "-ca", "_ca", "ca-bundle", "global-bundle", "chain", "public", "pubkey")
}

// isNamedForSecrets knows data files, such as credentials.json, but no code, such as credentials.py.
func isNamedForSecrets(name string) bool {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch extension {
	case ".secret", ".secrets", ".token", ".credentials":
		return true
	case "": // a program may have such a name as token
		return stem == "credentials"
	case ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".csv", ".txt", ".tfvars":
	default:
		return false
	}
	stem = strings.TrimLeft(strings.ReplaceAll(strings.ReplaceAll(stem, "-", "_"), ".", "_"), "_")
	for _, stage := range [...]string{"_local", "_dev", "_development", "_prod", "_production", "_staging", "_auto"} {
		stem = strings.TrimSuffix(stem, stage)
	}
	last := stem[strings.LastIndexByte(stem, '_')+1:]
	switch last {
	case "secrets", "credentials", "creds", "accesskeys", "rootkey", "apikey", "apikeys":
		return !hasSuffix(stem, "external_secrets", "sealed_secrets")
	case "secret", "password", "token":
		return extension == ".txt" || last == stem && (extension == ".json" || extension == ".tfvars")
	}
	if extension == ".json" {
		if hasPrefix(stem, "client_secret", "service_account", "serviceaccount") || strings.Contains(stem, "firebase_adminsdk") ||
			stem == "key" || hasSuffix(stem, "service_account", "account_key", "sa_key", "gcp_key") {
			return last != "schema"
		}
	}
	return hasSuffix(stem, "api_key", "api_keys", "private_key", "secret_key", "access_key", "access_keys")
}

func isTemplate(name string) bool {
	stem := strings.TrimSuffix(name, ".env")
	if stem == "" {
		return false
	}
	switch stem[strings.LastIndexAny(stem, ".-_")+1:] {
	case "example", "sample", "template", "dist", "tmpl", "tpl":
		return true
	}
	return hasPrefix(name, "example_", "example-", "sample_", "sample-", "example.secrets.", "sample.secrets.") && !isKey(name)
}

// isPublicFolder knows installed packages and test data.
func isPublicFolder(name string) bool {
	switch name {
	case "node_modules", "site-packages", "dist-packages", "vendor", "testdata", "test_data", "test-data", "fixtures", "__fixtures__", "fixture":
		return true
	}
	return false
}

// isSampleFolder knows where a file named for a secret is made up, or is only about one.
func isSampleFolder(name string) bool {
	switch name {
	case "test", "tests", "__tests__", "spec", "templates", "locales", "i18n", "workflows":
		return true
	}
	return false
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
