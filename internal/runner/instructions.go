package runner

import (
	"fmt"
	"path/filepath"
	"strings"

	"taskboard/internal/runner/worktree"
)

// The strings in this file are prompts for a language model, so they are not localized. A client's sandbox may deny git
// and taskboard commands, so all feedback must be resolvable by editing files.

const (
	statusInstruction = `End your final message with one of these lines, and write nothing after it:
STATUS: done       (above it, a short account of what you did, for the tasks that follow)
STATUS: failed     (above it, the reason)
STATUS: question   (above it, only your question for the user; you will get the answer)`

	missingStatusFeedback = "Your last message did not end with a STATUS line. Finish the task if you have not, and give its status."
	rejectionFeedback     = "The user has reviewed your changes and rejected them. Change them as the latest note says."
)

// buildInstructions returns the final section of every prompt. It overrides project instructions that tell an agent to
// claim other tasks.
func (a *attempt) buildInstructions() string {
	sentences := []string{"This task has been claimed for you. Do only this one, and do not claim or complete tasks."}
	if a.worktree != nil {
		sentences = append(sentences, "You are in a git worktree of your own. Change files only here; your changes are committed and merged for you.",
			"Never use git stash, because the stash is shared with the user.")
	}
	if a.VerifyCommand != "" {
		sentences = append(sentences, fmt.Sprintf("Your work must pass `%s`, which is run for you when you finish.", a.VerifyCommand))
	}
	if a.client != nil {
		return strings.Join(sentences, " ") + "\n\n" + statusInstruction
	}
	return strings.Join(append(sentences, "It is completed when you exit successfully. End with a short account of what you did, for the tasks that follow."), " ")
}

func formatConflictFeedback(branch, root string, paths []string) string {
	return fmt.Sprintf(`Your changes conflict with newer work on %s, in these paths below %s:

- %s

Edit each file so that it keeps the intent of both sides, and remove the conflict markers. The first side is the branch's, and the second is yours.
A binary file, or a file that one side deleted, has no markers. A file whose name ends with ~ and a commit id clashed with a directory, and must be renamed or deleted. To take one side of any path, edit %s and replace the first word of its line with %s (yours) or %s.`,
		branch, root, strings.Join(paths, "\n- "), filepath.Join(root, worktree.ConflictsFileName), worktree.KeepTaskChoice, worktree.KeepBranchChoice)
}

func formatHookFeedback(root, message, output string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return fmt.Sprintf("The repository's commit hooks rejected your changes:\n\n%s\n\nFix the files. If a hook rejected the commit message, by default %q, write a valid one to %s.",
		wrapInCodeFence(output), subject, filepath.Join(root, worktree.MessageFileName))
}

func formatVerifyFeedback(command, failure, output string) string {
	return fmt.Sprintf("`%s` failed (%s) on your changes together with the latest work of other tasks, which is now in the working directory. Fix the cause. Its output ended with:\n\n%s",
		command, failure, wrapInCodeFence(output))
}

func formatRepeatedQuestionFeedback(answer string) string {
	return "The user has already answered that question:\n\n" + answer
}
