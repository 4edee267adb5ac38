package secret

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// Each file holds the value Canary_v1, which no rule knows.
var privateFiles = map[string]string{
	".env":               "# keys\nexport STRIPE_KEY=Canary_v1 # live\n",
	".env.old":           "# API_TOKEN = 'Canary_v1'\n",
	".env.multi":         "SECRET=\"first line\nCanary_v1\nlast\"\n",
	".npmrc":             "//registry.example/:_authToken=Canary_v1\n",
	".yarnrc":            "_authToken \"Canary_v1\"\n",
	"local.ini":          "[db]\nPassword : Canary_v1\n",
	"minified.json":      `{"a":1,"auth":{"user":"ann","apiKey":"Canary_v1"},"b":2}`,
	"list.json":          "{\n  \"api_keys\": [\n    \"Other_v22\",\n    \"Canary_v1\"\n  ]\n}\n",
	"nested.json":        `{"text": "{\"token\": \"Canary_v1\"}"}`,
	"kaggle.json":        `{"username":"ann","key":"Canary_v1"}`,
	"block.yaml":         "db:\n  password: >-\n    Canary_v1\n  host: localhost\n",
	"map.yaml":           "secrets:\n  stripe: Canary_v1\n",
	"noted.yaml":         "tokens: # ours\n- Canary_v1\n",
	"flow.yaml":          "db: {user: ann, pass: Canary_v1}\n",
	"pods.yaml":          "env:\n  - name: DB_PASSWORD\n    value: Canary_v1\n",
	"local.toml":         "tokens = [\"Other_v22\", \"Canary_v1\"]\n",
	"text.toml":          "secret = \"\"\"\nCanary_v1\"\"\"\n",
	".netrc":             "machine example.com\nlogin ann password\nCanary_v1\n",
	".pgpass":            "localhost:5432:db:ann:Canary_v1\n",
	"me_accessKeys.csv":  "Access key ID,Secret access key\nAKIAEXAMPLE,Canary_v1\n",
	"users.csv":          "sep=;\nname;Password\nann;\"Canary_v1\"\n",
	"settings.csv":       "name,value\nregion,north\napi_key,Canary_v1\n",
	"settings.xml":       "<server><password>Canary_v1</password></server>\n",
	"NuGet.Config":       `<add key="ClearTextPassword" value="Canary_v1" />`,
	"local_settings.py":  "DATABASES = {'default': {'PASSWORD': 'Canary_v1'}}\n",
	"wp-config.php":      "define( 'DB_PASSWORD', 'Canary_v1' );\n",
	"notes.md":           "The API key: Canary_v1\n",
	".aliases":           "alias db='mysqldump -h localhost -u ann -pCanary_v1 shop'\n",
	"deploy.sh":          "sshpass -p 'Canary_v1' ssh localhost\n",
	".cache_rc":          "redis-cli -h localhost -a Canary_v1 ping\n",
	"fetch.sh":           "curl -s -u \"ann:Canary_v1\" localhost\n",
	"master.key":         "Canary_v1\n",
	"/r/.git/config":     "[remote \"origin\"]\n\turl = https://ann:Canary_v1@example.com/r.git\n",
	"/other/.git/config": "[http]\n\textraheader = AUTHORIZATION: basic Canary_v1\n",
}

func TestAValueIsLearnedHoweverItsFileIsSaved(t *testing.T) {
	for name, text := range privateFiles {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for how, content := range map[string]string{
			"plainly": text, "with a BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "as UTF-16": utf16, "with no mark": utf16[2:],
			"in capitals": strings.ReplaceAll(strings.ToUpper(text), "CANARY_V1", "Canary_v1"),
		} {
			v := New(nil)
			v.Learn(name, []byte(content))
			if got := shape(v, "ann got Canary_v1 from localhost"); got != "ann got * from localhost" {
				t.Errorf("%s, saved %s: %s", name, how, got)
			}
		}
	}
}

func TestOrdinaryValuesShredNothing(t *testing.T) {
	const workflow = "permissions:\n  id-token: write\nsecrets: inherit\nsteps:\n  - with:\n      key: node-modules-v2\n      token: ${{ secrets.GITHUB_TOKEN }}\n" +
		"      cache-key: Linux-X64-deps\n      persist-credentials: false\n      restore-keys: |\n        Linux-deps-\n"
	const dotenv = "USE_TOKEN=true\nSECRET=changeme\nAPI_KEY=${OTHER_KEY}\nTOKEN_URL=https://example.com/oauth\nMAX_TOKENS=4096\npassword=password\n" +
		"KEY_FILE=./certs/tls.key\nDB_NAME=shop_development\nAWS_REGION=us-east-1\nPORT=3000\nSMTP_PASSWORD=\nNEXT=value\n"
	v := New(nil)
	v.Learn(".github/workflows/ci.yml", []byte(workflow))
	v.Learn(".env", []byte(dotenv))
	v.Learn(".env.test", []byte("DB_PASSWORD=postgres\nJWT_SECRET=test-secret\nTOKEN=GITHUB_TOKEN\n"))
	v.Learn("dist/app.js", []byte("token = lexer.nextToken2()\nconst a = {key: 'ArrowDown1'}\n"))
	v.Learn("data/orders.csv", []byte("customer_key,total\nCUST-00001,3\n"))
	v.Learn("notes.txt", []byte("the token expires tomorrow\n"))
	staysWhole(t, v, workflow, dotenv, "image: postgres", "use test-secret", "env.GITHUB_TOKEN", "lexer.nextToken2() ArrowDown1 CUST-00001", "the token expires tomorrow")
}

func TestAShortValueIsMaskedBesideItsKey(t *testing.T) {
	v := New(nil)
	v.Learn(".env", []byte("DB_PASSWORD=hunter2\nURL=postgres://ann:admin@db\nLICENSEE=ACME_Corp\nHOOK=https://example.com/h/"+madeUp(24)))
	v.Learn("users.csv", []byte("name,password\nbob,sunny\n"))
	hasShapes(t, v, map[string]string{
		".env:1:DB_PASSWORD=hunter2\n": ".env:1:DB_PASSWORD=*\n", `{'db_password': 'hunter2'}`: `{'db_password': '*'}`, "bob,sunny": "bob,*",
		"postgres://ann:admin@db": "postgres://ann:*@db", "LICENSEE=ACME_Corp": "LICENSEE=*", "POST /h/" + madeUp(24): "POST /h/*",
	})
	staysWhole(t, v, "hunter2 is sunny for an admin of ACME_Corp", "DB_PASSWORD=hunter22")
}

func TestAValueIsKnownAsProgramsSpellIt(t *testing.T) {
	v := New(nil)
	v.Learn("local.json", []byte(`{"password": "a\"b/c d&\u00e9x"}`))
	hasShapes(t, v, map[string]string{`a\"b/c d&\u00e9x`: "*", `a"b/c d&éx`: "*", `a\"b/c d&éx`: "*", "a%22b%2Fc+d%26%C3%A9x": "*"})
}

func TestLearnFilesSeesChangesAndNeverSkipsASecretFile(t *testing.T) {
	dir, v := t.TempDir(), New(nil)
	paths := []string{"pipe.env", "gone.env"}
	for i := range 2 * mostFiles {
		paths = append(paths, fmt.Sprintf("build/%d.json", i))
	}
	paths = append(paths, "a/b/c/.env", "a/b/c/.npmrc")
	if err := os.MkdirAll(filepath.Join(dir, "a/b/c"), 0o700); err != nil || syscall.Mkfifo(filepath.Join(dir, "pipe.env"), 0o600) != nil {
		t.Fatal("cannot make the files", err)
	}
	now := time.Now()
	for i, name := range []string{"a/b/c/.env", "a/b/c/.env", "a/b/c/.npmrc"} {
		value, path := fmt.Sprint("Canary_v", i), filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("TOKEN="+value), 0o600); err != nil || os.Chtimes(path, now, now) != nil {
			t.Fatal("cannot write", name, err)
		}
		v.LearnFiles(dir, paths)
		hasShapes(t, v, map[string]string{value: "*"})
	}
}

func BenchmarkLearnFilesAgainAmong100000(b *testing.B) {
	dir, v, long := b.TempDir(), New(nil), time.Now().Add(-time.Hour)
	paths := make([]string, 100_000)
	for i := range paths {
		if paths[i] = fmt.Sprintf("part%d.json", i); i < mostFiles {
			path := filepath.Join(dir, paths[i])
			if err := os.WriteFile(path, []byte(`{"a": 1}`), 0o600); err != nil || os.Chtimes(path, long, long) != nil {
				b.Fatal("cannot write", path, err)
			}
		}
	}
	v.LearnFiles(dir, paths)
	for b.Loop() {
		v.LearnFiles(dir, paths)
	}
}
