package store

import (
	"fmt"
	"path/filepath"
	"testing"

	"taskboard/model"
	"taskboard/store/format"
)

func TestMarkerFilesDetermineFormat(t *testing.T) {
	for _, c := range []struct {
		siblingDir     string
		files          fileSet
		expectedFormat *format.Format
	}{
		{".team", nil, format.Numbered},
		{".mailboxes", nil, nil},
		{".mailboxes", fileSet{".lock": ""}, format.Hex},
		{"src", fileSet{".lock": ""}, format.Hex},
		{"src", fileSet{".lock": "", ".highwatermark": "2"}, format.List},
		{".team", formatFixtures[2].loadFiles(t), format.Hex},
	} {
		dir := filepath.Join(t.TempDir(), format.TaskDirName)
		fileSet{}.writeTo(t, filepath.Join(dir, "..", c.siblingDir))
		if c.files != nil {
			c.files.writeTo(t, dir)
		}
		assertEqual(t, fmt.Sprint(c.siblingDir, c.files), loadSnapshot(t, dir).Format, c.expectedFormat)
	}
}

func TestFormatDetectionPrefersAgentFiles(t *testing.T) {
	for expectedFormat, agentFiles := range map[*format.Format]fileSet{format.Hex: {".lock": ""}, format.Timestamp: formatFixtures[1].loadFiles(t)} {
		st := Open(filepath.Join(t.TempDir(), format.TaskDirName), Options{})
		mustApply(t, st, model.Sequence{model.Create{Subject: "A"}, model.Create{Subject: "B"}})
		assertEqual(t, "mismatched format count without agent files", len(st.cache.MismatchedFormatIDs()), 0)
		agentFiles.writeTo(t, st.Dir())
		mustApply(t, st, model.Create{Subject: "C"})
		assertEqual(t, "format", loadSnapshot(t, st.Dir()).Format, expectedFormat)
		assertEqual(t, "mismatched format IDs", fmt.Sprint(st.cache.MismatchedFormatIDs()), "[1 2]")
	}
}
