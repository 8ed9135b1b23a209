package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"taskboard/internal/client"
	"taskboard/internal/i18n"
)

// These markers delimit the instructions, so that a later setup can update or remove them.
const (
	blockStartMarker = "<!-- taskboard:start -->"
	blockEndMarker   = "<!-- taskboard:end -->"
)

// configureInstructions writes the instructions to the instruction file of c if ShowsServerInstructions is false.
// Otherwise, and for a removal, it deletes an existing copy unless another configured client needs that file.
func (s *changeSet) configureInstructions(c client.Client) error {
	if !s.Remove && !c.Settings.ShowsServerInstructions {
		return s.editFile(c.Settings.InstructionFiles[0], s.writeInstructions)
	}
	for _, name := range s.listInstructionFiles(c) {
		if file, err := s.project.readFile(name); err != nil || !strings.Contains(file.contents, blockStartMarker) || s.needsInstructions(name) {
			continue
		}
		if err := s.editFile(name, s.removeInstructions); err != nil {
			return err
		}
	}
	return nil
}

// needsInstructions reports whether the file name is the only source of instructions for a client that remains
// configured after the request.
func (s *changeSet) needsInstructions(name string) bool {
	return slices.ContainsFunc(client.List(), func(c client.Client) bool {
		if c.Settings.ShowsServerInstructions || c.Settings.InstructionFiles[0] != name {
			return false
		}
		if slices.ContainsFunc(s.Clients, func(requestedClient client.Client) bool { return requestedClient.Name == c.Name }) {
			return !s.Remove
		}
		file, _ := s.project.readFile(s.project.findServerFile(c))
		return strings.Contains(file.contents, quoteString(client.ServerName))
	})
}

func (s *changeSet) listInstructionFiles(c client.Client) []string {
	if !c.Settings.HasInstructionFileSetting {
		return c.Settings.InstructionFiles
	}
	file, _ := s.project.readFile(s.project.findServerFile(c))
	settings, err := parseJSON(file.textWithoutBOM(), file.detectNewline())
	if err != nil {
		return c.Settings.InstructionFiles
	}
	configuredNames := cmp.Or(findMember(settings.root, "context", "fileName"), findMember(settings.root, "contextFileName"))
	return slices.Concat(listStrings(configuredNames), c.Settings.InstructionFiles)
}

func (s *changeSet) writeInstructions(change *Change) error {
	start, end, err := findBlock(change.text)
	if err != nil {
		return err
	}
	newline := change.detectNewline()
	block := strings.ReplaceAll(blockStartMarker+"\n## Tasks\n\n"+strings.TrimSpace(s.Instructions)+"\n"+blockEndMarker, "\n", newline)
	if start < 0 {
		change.setText(appendParagraph(change.text, newline, block), i18n.InstructionsAdded)
	} else {
		change.setText(change.text[:start]+block+change.text[end:], i18n.InstructionsUpdated)
	}
	return nil
}

func (s *changeSet) removeInstructions(change *Change) error {
	start, end, err := findBlock(change.text)
	if err != nil || start < 0 {
		return err
	}
	message := i18n.DuplicateInstructionsRemoved
	if s.Remove {
		message = i18n.InstructionsRemoved
	}
	change.setText(cutParagraph(change.text, change.detectNewline(), start, end), message)
	return nil
}

// findBlock returns the byte range of the instructions block in markdown, or a negative start. A marker is recognized
// only as a top-level HTML block on its own line, not in a code span, a code block, a quotation or a list.
func findBlock(markdown string) (start, end int, err error) {
	start = -1
	errUnterminated := i18n.ErrUnterminatedBlock(blockStartMarker, blockEndMarker).Err()
	for node := parser.New().Parse([]byte(markdown)).FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindHTMLBlock {
			continue
		}
		line, _, _ := strings.Cut(markdown[node.Pos():], "\n")
		switch line = strings.TrimRight(line, " \t\r"); {
		case line == blockStartMarker && start >= 0:
			return -1, 0, errUnterminated
		case line == blockStartMarker:
			start = node.Pos()
		case line == blockEndMarker && start >= 0:
			return start, node.Pos() + len(line), nil
		}
	}
	if start >= 0 {
		return -1, 0, errUnterminated
	}
	return -1, 0, nil
}
