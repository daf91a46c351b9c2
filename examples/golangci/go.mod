module github.com/corogen/corogen/examples/golangci

go 1.26.0

replace github.com/corogen/corogen => ../..

require (
	github.com/corogen/corogen v0.0.0
	github.com/golangci/plugin-module-register v0.1.2
	golang.org/x/tools v0.53.0
)

require (
	github.com/dave/dst v0.28.0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)
