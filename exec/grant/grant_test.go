package grant

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	for text, want := range map[string]Grant{
		" Network\r\n":             {Kind: Network},
		"port\t 05432":             {Kind: Port, Value: "5432"},
		"socket /run//x.sock":      {Kind: Socket, Value: "/run/x.sock"},
		"folder ~/data/":           {Kind: Folder, Value: "/home/ann/data"},
		`folder "~/my data" WRITE`: {Kind: Folder, Value: "/home/ann/my data", Write: true},
		"folder /to write/":        {Kind: Folder, Value: "/to write"},
		`FILE "./a b//prod.env"`:   {Kind: File, Value: "a b/prod.env"},
		"variable DATABASE_URL":    {Kind: Variable, Value: "DATABASE_URL"},
	} {
		got, err := Parse(text)
		again, _ := Parse(got.String())
		if err != nil || got != want || again != want {
			t.Errorf("%q: got %+v, then %+v, %v", text, got, again, err)
		}
	}
	for _, text := range []string{
		"", "all", "network on", "port", "port 0", "port 65536", "port +1", "socket x.sock", "folder", "folder write", "folder /", "folder ~",
		"folder /home", "folder ~/a/..", "folder /proc/1", "folder /a/.GIT/hooks", "folder /a/.env", "folder /a\x1b[m", "variable", "variable 1A", "variable A=b",
		"file", "file .", "file ../.env", "file /a/.env", "file ~/.netrc", "file .git/config",
	} {
		if got, err := Parse(text); err == nil || !strings.Contains(err.Error(), `"port 5432"`) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestSuggest(t *testing.T) {
	for _, c := range []struct{ output, want string }{
		{`connection to server at "localhost" (::1), port 5432 failed: Connection refused`, "port 5432"},
		{`connection to server at "127.0.0.1", port 5433 failed: could not create socket: Permission denied`, "port 5433"},
		{"psycopg.OperationalError: connection is bad: no error details available", "port 5432"},
		{"dial tcp [::1]:5432: connect: connection refused", "port 5432"},
		{"dial tcp 127.0.0.1:5432: socket: permission denied", "port 5432"},
		{"Error: connect ECONNREFUSED ::1:27017\r\nError: connect ECONNREFUSED 127.0.0.1:27017", "port 27017"},
		{"Error 111 connecting to localhost:6379. Connection refused.", "port 6379"},
		{"Can't connect to MySQL server on '127.0.0.1:3307' (111)", "port 3307"},
		{"Can't connect to MySQL server on 'localhost' ([Errno 111] Connection refused)", "port 3306"},
		{"curl: (7) Failed to connect to localhost port 8080 after 0 ms: Couldn't connect to server", "port 8080"},
		{"HTTPConnectionPool(host='localhost', port=9200): Max retries exceeded ([Errno 111] Connection refused)", "port 9200"},
		{"[Errno 111] Connect call failed ('127.0.0.1', 5432)", "port 5432"},
		{`connection to server on socket "/var/run/postgresql/.s.PGSQL.5432" failed: No such file or directory`, "socket /var/run/postgresql/.s.PGSQL.5432"},
		{"Can't connect to local MySQL server through socket '/run/mysqld/mysqld.sock' (2)", "socket /run/mysqld/mysqld.sock"},
		{"[Errno -3] Temporary failure in name resolution", "network"},
		{"> Could not determine a usable wildcard IP for this machine.", "network"}, // Gradle, with no loopback
		{"dial tcp: lookup db.test on [::1]:53: read udp [::1]:4000->[::1]:53: read: connection refused", "network"},
		{"Error: listen EACCES: permission denied 127.0.0.1:3000", "network"},
		{"    self.socket.bind(self.server_address)\n    ~~~^^^\nPermissionError: [Errno 13] Permission denied\n", "network"},
		{"KeyError: 'DATABASE_URL'", "variable DATABASE_URL"},
		{"ImproperlyConfigured: Set the SECRET_KEY environment variable", "variable SECRET_KEY"},
		{"error: Environment variable not found: DATABASE_URL.", "variable DATABASE_URL"},
		{"bash: line 1: REDIS_URL: unbound variable", "variable REDIS_URL"},
		{"A_A is not set\nB_B is not set\nC_C is not set\nD_D is not set", "variable A_A variable B_B variable C_C"},

		{"KeyError: 'name'\nListening on localhost:8000\nPermissionError: [Errno 13] Permission denied: 'a'", ""},
		{"dial tcp db.test:5432: connection refused\ndial tcp notlocalhost:80: connection refused", ""},
		{"KeyError: 'OPENAI_API_KEY'\nHF_TOKEN is not set\nSSH_AUTH_SOCK is not set", ""},
		{"dial unix /var/run/docker.sock: no such file\ndial unix /tmp/ssh-a/agent.1: no\ndial unix /home/a/.gnupg/redis: no", ""},
		{"dial tcp 127.0.0.1:2375: connection refused\nteamtui: grant folder ~/.ssh", ""},
	} {
		if got := strings.Trim(fmt.Sprint(Suggest(c.output)), "[]"); got != c.want {
			t.Errorf("%s\ngot %q, want %q", c.output, got, c.want)
		}
	}
}
