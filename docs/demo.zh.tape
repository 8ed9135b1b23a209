# Records docs/demo.zh.gif. From the top of the repository:
#   go install . && vhs docs/demo.zh.tape && gifsicle -b -O3 --lossy=10 docs/demo.zh.gif
# It needs the font Noto Sans Mono CJK SC.
Output docs/demo.zh.gif

Set Shell bash
Set FontFamily "DejaVu Sans Mono, Noto Sans Mono CJK SC"
Set FontSize 14
Set LetterSpacing 0
Set Width 960
Set Height 560
Set Padding 14
Set Framerate 5
Set CursorBlink false
Set Theme { "background": "#16161c", "foreground": "#dcdce6", "cursor": "#a78bfa" }

Hide
Type@1ms "COLORTERM=truecolor taskboard demo --lang zh --theme dark --show-keys"
Enter
Wait+Screen@60s /钩.?子/
Sleep 500ms
Show

# The demo presses the keys itself.
Wait+Screen@120s /全.?部.?完.?成/
Sleep 4s

Hide
Type "q"
Sleep 1s
