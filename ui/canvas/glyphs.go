package canvas

import "charm.land/lipgloss/v2"

// Glyphs is the set of characters used for borders, icons and other decoration.
type Glyphs struct {
	Border                                                       lipgloss.Border
	ReadyIcon, WaitingIcon, RunningIcon, DoneIcon, FailedIcon    string
	ReservedIcon, HeldIcon, CancelledIcon, MarkedIcon, Bullet    string
	HighPriorityIcon, LowPriorityIcon, CriticalPathIcon          string
	Cursor, ChangedMarker, ReplacedIcon                          string
	Branch, LastBranch, VerticalLine, HorizontalLine, DashedLine string
	Minus                                                        string
	Dot, Ellipsis, BlockedByArrow, UpArrow, DownArrow            string
	BarDone, BarRunning, BarRemaining                            string
	LiveIcon, PollingIcon, PlayingIcon, PausedIcon               string
}

var unicodeGlyphs = Glyphs{
	Border:    lipgloss.RoundedBorder(),
	ReadyIcon: "▸", WaitingIcon: "○", RunningIcon: "◐", DoneIcon: "✓", FailedIcon: "✗",
	ReservedIcon: "▹", HeldIcon: "‖", CancelledIcon: "⊘", MarkedIcon: "•", Bullet: "•",
	HighPriorityIcon: "▲", LowPriorityIcon: "▽", CriticalPathIcon: "◆",
	Cursor: "▌", ChangedMarker: "▎", ReplacedIcon: "→",
	Branch: "├", LastBranch: "╰", VerticalLine: "│", HorizontalLine: "─", DashedLine: "╌",
	Minus: "−", Dot: "·", Ellipsis: "…", BlockedByArrow: "←", UpArrow: "↑", DownArrow: "↓",
	BarDone: "━", BarRunning: "━", BarRemaining: "─",
	LiveIcon: "●", PollingIcon: "◌", PlayingIcon: "▸", PausedIcon: "‖",
}

var asciiGlyphs = Glyphs{
	Border:    lipgloss.ASCIIBorder(),
	ReadyIcon: ">", WaitingIcon: "o", RunningIcon: "*", DoneIcon: "x", FailedIcon: "-",
	ReservedIcon: "o", HeldIcon: "=", CancelledIcon: "/", MarkedIcon: "+", Bullet: "*",
	HighPriorityIcon: "^", LowPriorityIcon: "v", CriticalPathIcon: "*",
	Cursor: "#", ChangedMarker: "+", ReplacedIcon: ">",
	Branch: "|", LastBranch: "`", VerticalLine: "|", HorizontalLine: "-", DashedLine: ".",
	Minus: "-", Dot: "-", Ellipsis: "~", BlockedByArrow: "<", UpArrow: "^", DownArrow: "v",
	BarDone: "#", BarRunning: "=", BarRemaining: ".",
	LiveIcon: "*", PollingIcon: "o", PlayingIcon: ">", PausedIcon: "=",
}
