package secret

import (
	"fmt"
	"strings"
	"testing"
)

func TestIsFile(t *testing.T) {
	const hidden = `.env .ENV.Local api/.env.production .env.bak .env~ .env-prod prod.env deploy/Staging.ENV .envrc .envrc.local .dev.vars tests/.env
		.env/production .envs/.local/.django credentials.json config/Credentials.yml google-credentials.json secrets.yaml secrets.prod.yml
		.streamlit/secrets.toml client_secret_12-ab.apps.googleusercontent.com.json service-account.json serviceAccountKey.json
		shop-firebase-adminsdk-x1.json kaggle.json me_accessKeys.csv rootkey.csv terraform.tfstate terraform.tfstate.backup secrets.auto.tfvars
		.aws/credentials .kube/config .docker/config.json .ssh/work id_rsa id_ed25519_work tls.key example.com.key config/master.key privkey.pem
		store.p12 .netrc .pypirc .git-credentials .pgpass token.json db_password.txt openai_api_key.txt`
	const readable = `.env.example .env.local.sample example.env go.env env.py .environment.md .env/pyvenv.cfg .env/bin/activate .npmrc .yarnrc.yml pip.conf
		credentials.py secrets.go secrets/store.go token.rs tokens.json design-token.json package.json bin/token id_rsa.pub .ssh/config ca.pem fullchain.pem
		tests/fixtures/server.key testdata/cert.pem test/certs/a.key fixtures/.env node_modules/x/.env node_modules/x/test.key
		.venv/lib/site-packages/certifi/cacert.pem chart/templates/secrets.yaml locales/en/credentials.json secrets.example.toml .secrets.baseline`
	for want, paths := range map[bool]string{true: hidden, false: readable} {
		for path := range strings.FieldsSeq(paths) {
			if IsFile(path) != want {
				t.Errorf("IsFile(%q) is %v", path, !want)
			}
		}
	}
}

func BenchmarkIsFileOn100000Names(b *testing.B) {
	var paths []string
	for i := range 100_000 {
		paths = append(paths, fmt.Sprintf("packages/p%d/src/Part%d%s", i/100, i, []string{".js", ".go", ".json", ".py"}[i%4]))
	}
	for b.Loop() {
		for _, path := range paths {
			IsFile(path)
		}
	}
}
