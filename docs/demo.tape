# Records docs/demo.gif. From the top of the repository:
#   go install . && vhs docs/demo.tape && gifsicle -b -O3 --lossy=10 docs/demo.gif
Output docs/demo.gif

Set Shell bash
Set FontFamily "DejaVu Sans Mono"
Set FontSize 14
Set LetterSpacing 0
Set Width 920
Set Height 560
Set Padding 14
Set Framerate 5
Set TypingSpeed 90ms
Set CursorBlink false
Set Theme { "background": "#16161c", "foreground": "#dcdce6", "cursor": "#a78bfa" }

Hide
Type@1ms "COLORTERM=truecolor taskboard demo --lang en --seed 1 --theme dark --show-keys"
Enter
Wait+Screen@60s /scripted/
Show

# A teammate dies, and its task is handed over.
Wait+Screen@60s /died/
Sleep 1.5s
Type "!"
Sleep 2s
Type "l"
Sleep 1s
Type "a"
Sleep 1.5s
Type "dune"
Sleep 700ms
Enter
Wait+Screen@60s /picks up/

# An agent asks, and is answered.
Wait+Screen@60s /asks you/
Sleep 1.5s
Type "!"
Sleep 2s
Enter
Sleep 500ms
Type "Both, please"
Sleep 700ms
Enter
Wait+Screen@60s /reads the answer/
Sleep 2.5s

Type "v"
Sleep 3s
Type "v"
Wait+Screen@60s /All done/
Sleep 5s
