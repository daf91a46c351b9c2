module github.com/corogen/corogen/examples/heist

go 1.26.0

tool github.com/corogen/corogen/cmd/corogen

replace github.com/corogen/corogen => ../..

require (
	github.com/corogen/corogen v0.0.0
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/natefinch/atomic v1.0.1
	golang.org/x/image v0.45.0
)

require (
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/dave/dst v0.28.0 // indirect
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/fsnotify/fsnotify v1.10.1 // indirect
	github.com/go-text/typesetting v0.3.5 // indirect
	github.com/google/pprof v0.0.0-20261118010117-084b33a85f63 // indirect
	github.com/srwiley/rasterx v0.0.0-20220730225603-2ab79fcdd4ef // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.41.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)
