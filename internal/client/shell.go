package client

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommandSize is the size in bytes above which a shell command is not parsed. It bounds the parser's recursion.
const maxCommandSize = 64 << 10

// isAuxiliaryProgram reports whether program only prepares or filters another program's input and output.
func isAuxiliaryProgram(program string) bool {
	return slices.Contains([]string{"cd", "echo", "printf", "export", "true", "cat", "head", "tail", "grep", "jq", "wc"}, program)
}

// decodeCommand sets Program, WrittenPaths and Claim from command, a shell script. It changes Kind to TaskboardTool if
// command runs taskboard, writes no file, and runs no other program except auxiliary ones.
func (t *Tool) decodeCommand(command string) {
	if len(command) > maxCommandSize {
		return
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return
	}
	runsTaskboard, hasOtherEffect := false, false
	for node := range syntax.Preorder(script) {
		switch node := node.(type) {
		case *syntax.Redirect:
			isWrite := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}, node.Op)
			if target := getLiteral(node.Word); isWrite && !strings.HasPrefix(target, "/dev/") {
				hasOtherEffect = true
				if target != "" {
					t.WrittenPaths = append(t.WrittenPaths, target)
				}
			}
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				continue
			}
			program := strings.TrimSuffix(path.Base(getLiteral(node.Args[0])), ".exe")
			if program != "." && (t.Program == "" || isAuxiliaryProgram(t.Program) && !isAuxiliaryProgram(program) || t.Program == "cd") {
				t.Program = program
			}
			if program == ServerName {
				runsTaskboard = true
				t.decodeTaskboardArgs(node.Args[1:])
			} else if !isAuxiliaryProgram(program) {
				hasOtherEffect = true
			}
		}
	}
	if runsTaskboard && !hasOtherEffect {
		t.Kind = TaskboardTool
	}
}

// decodeTaskboardArgs sets Claim if words are the arguments of a command that starts a task.
func (t *Tool) decodeTaskboardArgs(words []*syntax.Word) {
	var args []string
	for _, word := range words {
		args = append(args, strings.SplitN(getLiteral(word), "=", 2)...)
	}
	if !slices.Contains(args, "claim") && !slices.Contains(args, "start") {
		return
	}
	t.Claim = &Claim{}
	if index := slices.Index(args, "--as"); index >= 0 && index+1 < len(args) {
		t.Claim.Owner = args[index+1]
	}
}

// getLiteral returns word without its quotes, or "" if it contains an expansion.
func getLiteral(word *syntax.Word) string {
	var literal strings.Builder
	for node := range syntax.Preorder(word) {
		switch node := node.(type) {
		case *syntax.Word, *syntax.DblQuoted:
		case *syntax.Lit:
			literal.WriteString(node.Value)
		case *syntax.SglQuoted:
			literal.WriteString(node.Value)
		default:
			return ""
		}
	}
	return literal.String()
}
