package inbox

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"taskboard/internal/agent"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

type roster struct {
	Members []struct {
		Name      string `json:"name"`
		Role      string `json:"role"`
		AgentType string `json:"agentType"`
		Status    string `json:"status"`
	} `json:"members"`
}

func readRoster(dir string, idleTimeout time.Duration) (members []member) {
	parsed, age := readRosterWithRetry(dir)
	for _, m := range parsed.Members {
		entry := member{Name: m.Name, Role: cmp.Or(m.Role, m.AgentType)}
		switch m.Status {
		case "working":
			entry.State = agent.Working
		case "shutdown":
			entry.State = agent.Exited
		case "idle":
			entry.State = agent.Idle
			// A live teammate would have written "shutdown" after idleTimeout, so this one has died.
			if idleTimeout > 0 && age > idleTimeout+idleTimeout/4 {
				entry.State = agent.Exited
			}
		}
		if entry.Name != "" {
			members = append(members, entry)
		}
	}
	return members
}

// readRosterWithRetry retries while the roster is malformed and recently modified, because agents do not write it
// atomically.
func readRosterWithRetry(dir string) (parsed roster, age time.Duration) {
	for {
		info, err := os.Lstat(filepath.Join(dir, rosterFileName))
		if err != nil {
			return roster{}, 0
		}
		raw, _ := safefile.ReadFile(dir, rosterFileName, maxFileSize)
		text, _ := format.Encoding{}.Decode(nil, raw)
		age = time.Since(info.ModTime())
		if json.Unmarshal(text, &parsed) == nil || age.Abs() > recentWriteWindow {
			return parsed, age
		}
		time.Sleep(time.Millisecond)
	}
}
