package client

import (
	"reflect"
	"testing"
)

func TestDecodeCommand(t *testing.T) {
	for command, expected := range map[string]Tool{
		`TOKEN=secret /usr/bin/make test`:              {Kind: CommandTool, Program: "make"},
		`cd web && npm test 2>&1 >/dev/null`:           {Kind: CommandTool, Program: "npm"},
		`echo x > "a b.txt"`:                           {Kind: CommandTool, Program: "echo", WrittenPaths: []string{"a b.txt"}},
		`"$SECRET" run`:                                {Kind: CommandTool},
		`echo "unterminated`:                           {Kind: CommandTool},
		`taskboard note 1 "a; rm b"`:                   {Kind: TaskboardTool, Program: "taskboard"},
		`cd .. && taskboard list --json | jq .`:        {Kind: TaskboardTool, Program: "taskboard"},
		`taskboard list && rm b`:                       {Kind: CommandTool, Program: "taskboard"},
		`taskboard note 1 "$(rm b)"`:                   {Kind: CommandTool, Program: "taskboard"},
		`taskboard list > plan.txt`:                    {Kind: CommandTool, Program: "taskboard", WrittenPaths: []string{"plan.txt"}},
		`id=$(taskboard claim --as='ada') && echo $id`: {Kind: TaskboardTool, Program: "taskboard", Claim: &Claim{Owner: "ada"}},
		`taskboard start 3 --as "$NAME"`:               {Kind: TaskboardTool, Program: "taskboard", Claim: &Claim{}},
	} {
		tool := Tool{Kind: CommandTool}
		if tool.decodeCommand(command); !reflect.DeepEqual(tool, expected) {
			t.Errorf("%s: got %+v, expected %+v", command, tool, expected)
		}
	}
}
