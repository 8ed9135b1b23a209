package i18n

// maxListedPaths is the number of paths that ListPaths names.
const maxListedPaths = 5

// ListPaths returns paths as a List truncated to maxListedPaths entries.
func ListPaths(paths []string) List {
	count := min(len(paths), maxListedPaths)
	return List{Names: paths[:count], OmittedCount: len(paths) - count}
}

// Reasons that a run cannot use worktrees.
var (
	ErrDetachedHead = entry{
		"no branch is checked out, so there is nothing to merge into. Run git switch -c NAME, or use --in-place",
		"当前没有检出分支，无法合并。请运行 git switch -c 分支名，或使用 --in-place",
	}.withArgs()
	ErrGitIdentityMissing = entry{
		"git has no identity for commits. Set user.name and user.email with git config, or use --in-place",
		"git 没有用于提交的身份信息。请用 git config 设置 user.name 和 user.email，或使用 --in-place",
	}.withArgs()
)

// ErrGitTooOld reports a git older than minVersion.
func ErrGitTooOld(minVersion string) Message {
	return entry{"worktrees need git %s or later. Upgrade git, or use --in-place", "使用工作树需要 git %s 或更高版本。请升级 git，或使用 --in-place"}.withArgs(minVersion)
}

// ErrBranchNameTaken reports that branch conflicts with the name prefix of the task branches.
func ErrBranchNameTaken(branch string) Message {
	return entry{
		"the branch %[1]s prevents git from creating branches under %[1]s/. Rename it: git branch -m %[1]s NEW-NAME",
		"分支 %[1]s 使 git 无法在 %[1]s/ 下创建分支。请重命名：git branch -m %[1]s 新名称",
	}.withArgs(branch)
}

// ErrCheckoutDirty reports uncommitted changes to tracked files.
func ErrCheckoutDirty(paths List) Message {
	return entry{
		"tasks would not see the uncommitted changes to %s. Commit them, or use --allow-dirty",
		"任务看不到 %s 中未提交的改动。请先提交，或使用 --allow-dirty",
	}.withArgs(paths)
}

// ErrWorktreeInUse reports that another run has locked the worktree in dir, which holds the task's changes.
func ErrWorktreeInUse(dir string) Message {
	return entry{"another run is still using the task's worktree in %s", "另一个 run 进程仍在使用该任务位于 %s 的工作树"}.withArgs(dir)
}

// ErrWorktreeCorrupt reports that git no longer recognizes dir as a worktree.
func ErrWorktreeCorrupt(dir string) Message {
	return entry{
		"%s is no longer a worktree of this repository. Copy what you need from it, then delete it",
		"%s 已不再是此仓库的工作树。请取出需要的内容，然后将其删除",
	}.withArgs(dir)
}

// ErrNestedRepositoryChanged reports changes in the nested repositories at paths, which cannot be committed and remain
// in worktreeDir.
func ErrNestedRepositoryChanged(paths List, worktreeDir string) Message {
	return entry{
		"changes in a submodule or nested repository (%s) cannot be merged. They are kept in %s",
		"子模块或嵌套仓库（%s）中的改动无法合并，已保留在 %s",
	}.withArgs(paths, worktreeDir)
}

// MergeWaitsForOperation reports that a merge is blocked by operation, such as a rebase, in the user's checkout.
func MergeWaitsForOperation(operation string) Message {
	return entry{"your checkout is in a git %s; finish or abort it", "你的工作区正在进行 git %s，请完成或中止它"}.withArgs(operation)
}

// MergeWaitsForFiles reports that a merge is blocked because it would overwrite the user's changes to paths.
func MergeWaitsForFiles(paths List) Message {
	return entry{"merging would overwrite your changes to %s; commit, stash or move them", "合并会覆盖你对 %s 的改动，请提交、储藏或移走它们"}.withArgs(paths)
}

// MergeRefused reports that a merge is blocked because git failed with output.
func MergeRefused(output string) Message {
	return entry{"git cannot merge: %s", "git 无法合并：%s"}.withArgs(output)
}

// ErrGeminiDirectoryUntrusted reports that Gemini CLI does not trust the checkout in dir.
func ErrGeminiDirectoryUntrusted(dir string) Message {
	return entry{
		"Gemini CLI does not trust %s, so it cannot work in its worktrees. Start gemini there once and trust the folder",
		"Gemini CLI 不信任 %s，因此无法在其工作树中运行。请在该目录启动一次 gemini 并信任它",
	}.withArgs(dir)
}

// ErrFlagRequiresWorktrees reports that flag is invalid with --in-place or outside a git repository.
func ErrFlagRequiresWorktrees(flag string) Message {
	return entry{"%s needs a git repository with a commit, and cannot be used with --in-place", "%s 需要已有提交的 git 仓库，且不能与 --in-place 同用"}.withArgs(flag)
}

// ErrStateDirRequired reports that there is no private directory for the worktrees.
var ErrStateDirRequired = entry{
	"there is no state directory for the worktrees. Set HOME or XDG_STATE_HOME, or use --in-place",
	"没有可存放工作树的状态目录。请设置 HOME 或 XDG_STATE_HOME，或使用 --in-place",
}.withArgs()

// ErrPrepareFailed reports that the prepare command ended with failure. lastLine is its final output line.
func ErrPrepareFailed(failure Message, lastLine string) Message {
	return entry{"the --prepare command failed: %s", "--prepare 命令失败：%s"}.withArgs(WithLastLine(failure, lastLine))
}

// RunMergesInto reports that the run uses worktrees and merges into branch.
func RunMergesInto(branch string) Message {
	return entry{"each task gets a worktree, and is merged into %s", "每个任务使用独立的工作树，完成后合并到 %s"}.withArgs(branch)
}

// WorkSavedOnBranch names the branch that holds the changes of an unsuccessful attempt.
func WorkSavedOnBranch(branch string) Message {
	return entry{"its work is on the branch %s; the next attempt continues from there", "改动已保存在分支 %s，下次尝试将从那里继续"}.withArgs(branch)
}

// IgnoredPathsNotMerged lists the ignored paths that a task created.
func IgnoredPathsNotMerged(paths List) Message {
	return entry{"new but ignored by git, so not merged: %s", "以下新文件被 git 忽略，未合并：%s"}.withArgs(paths)
}

// WarnWorkNotSaved reports that cause prevented saving the changes of task id, which remain in worktreeDir.
func WarnWorkNotSaved(id, worktreeDir string, cause error) Message {
	return entry{"cannot save the work of %s on a branch, so it stays in %s: %s", "无法将 %s 的改动保存到分支，已保留在 %s：%s"}.withArgs(TaskID(id), worktreeDir, cause)
}

// WarnStashEntryRemoved reports a stash entry that disappeared while the command for the task id ran.
func WarnStashEntryRemoved(id, commit string) Message {
	return entry{
		"a stash entry disappeared while %s ran. If you did not remove it, restore it: git stash store %s",
		"%s 运行期间有一个储藏条目消失。若不是你删除的，可这样恢复：git stash store %s",
	}.withArgs(TaskID(id), commit)
}
